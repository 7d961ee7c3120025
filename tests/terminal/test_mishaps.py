"""A full or read-only disk, damaged files, a clock that jumps, two starts at once and a taken port."""

import base64
import json
import subprocess
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import pytest
import watchfiles

from tests.rig.disks import small_disk
from tests.rig.program import YUU, Program, usual_ports_taken
from yuu_shell.terminal.instance import post

LONG = "More than the room that is left in a file's last block. " * 200


@pytest.fixture
def disk(tmp_path):
    with small_disk(tmp_path / "disk") as small:
        yield small


@pytest.fixture
def cramped(disk, model, tmp_path):
    with Program(disk.outside / "home", [*disk.enter, *YUU], YUU_HOME=str(disk.inside / "home")) as program:
        program.output = tmp_path / "output"
        program.use(model)
        yield program


def error_of(app, command, **arguments):
    lines = []
    post(app.address, json.dumps({"type": "do", "command": command, "arguments": arguments}).encode(), lines.append)
    return lines[-1].get("error", "")


def texts(scene):
    return [text for e in scene["entities"] for text in [e["text"], *(turn["text"] for turn in e["turns"])] if text]


def test_on_a_full_disk_each_writer_says_so_and_what_was_taken_outlasts_a_quit(cramped, disk, model):
    app = cramped.start("--headless")
    app.do("memory.save", text="Remember this")
    app.do("snapshot.save", name="Before")
    changes = watchfiles.watch(app.home, rust_timeout=200, yield_on_timeout=True)
    assert any((app.home / "workspace.reserve").exists() for _ in changes)
    saved = {name: (app.home / name).read_bytes() for name in ("agent-memory.txt", "config.toml")}
    disk.fill()

    app.do("entity.create", text=LONG)
    assert app.request(type="ask", text="Hello")[-1]["result"]["reply"] == "You said: Hello"
    assert "cannot save" in str(app.status()["notices"])
    refusals = [
        error_of(app, "memory.save", text="Another"),
        error_of(app, "canvas.add", name="a.bin", data=base64.b64encode(bytes(50_000)).decode()),
        error_of(app, "canvas.export", path=str(disk.inside / "a.canvas")),
        error_of(app, "events.save"),
        error_of(app, "model.use", backend="openai", model="other", base_url=model.url),
    ]
    assert [error for error in refusals if "No space left" not in error and "disk is full" not in error] == []
    assert saved == {name: (app.home / name).read_bytes() for name in saved}
    assert [file.name for file in disk.outside.rglob("*.new")] == []

    before = app.scene()
    app.quit()
    disk.fill()
    assert "Make room" in app.run("--headless").stderr
    disk.make_room()
    assert app.json("scene") == before
    assert [snapshot["name"] for snapshot in app.json("do", "snapshot.list")] == ["Before"]


def test_a_read_only_state_folder_is_named_and_left_as_it_is(cramped, disk):
    cramped.json("do", "entity.create", '{"text": "Kept"}')
    disk.remount("ro")

    for arguments in (["--headless"], ["ask", "Hello"]):
        refused = cramped.run(*arguments)
        assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
        assert "Read-only file system. Make it a writable folder" in refused.stderr
    disk.remount("rw")
    assert texts(cramped.json("scene")) == ["Kept"]


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: bytes(len(data))])
def test_with_every_state_file_cut_or_zeroed_yuu_opens_says_so_and_keeps_them(yuu, model, damage):
    app = yuu.start("--headless")
    app.do("entity.create", text="Kept")
    app.do("snapshot.save")
    app.do("model.use", backend="openai", model="fake", base_url=model.url, key="a-key")
    app.quit()
    for name in ("window.json", "servers.json", "copilot-sign-in.json", "running.json", "sessions/yuu-a.json"):
        (app.home / name).parent.mkdir(exist_ok=True)
        (app.home / name).write_text('{"port": 1, "place": [10, 10]}')
    state = [file for file in app.home.rglob("*") if file.is_file() and file.suffix not in (".toml", ".journal")]
    for file in state:
        file.write_bytes(damage(file.read_bytes()))

    asked = yuu.run("ask", "Hello")

    assert asked.stdout == "You said: Hello\n"
    assert "rebuilt from its journal" in asked.stderr
    assert "canvas.db was damaged" in asked.stderr
    assert {"canvas.db", "workspace.zmap"} < {file.name for file in app.home.glob("*-damaged-*/*")}
    assert "Kept" in texts(yuu.json("scene"))


def test_a_clock_that_jumps_either_way_stops_nothing_and_the_last_conversation_stays_the_last(yuu, model, tmp_path):
    (offset := tmp_path / "offset").write_text("+0")
    library = next(Path("/usr/lib").glob("**/faketime/libfaketimeMT.so.1"))
    yuu.environment |= {"LD_PRELOAD": str(library), "FAKETIME_TIMESTAMP_FILE": str(offset), "FAKETIME_NO_CACHE": "1"}
    app = Program(yuu.home, **yuu.environment, FAKETIME_DONT_FAKE_MONOTONIC="1")
    with app.start("--headless"):
        for jump in ("+400d", "-400d"):
            (fresh := tmp_path / "fresh").write_text(jump)
            fresh.replace(offset)
            started = app.request(type="ask", text=f"Hello at {jump}", to="new")[-1]["result"]["conversation"]
            app.do("camera.fit")
            assert app.request(type="ask", text="Why?")[-1]["result"]["conversation"] == started
        times = [event["time"] for event in app.events("thought.sent")]
        assert times[0] - times[-1] > 799 * 86_400


def test_of_two_starts_at_once_after_a_kill_one_runs_and_gets_past_its_taken_ports(yuu):
    (yuu.home / "running.lock").touch()
    (yuu.home / "running.json").write_text('{"port": 1, "secret": "old"}')
    with usual_ports_taken() as (yuu.command, port), ThreadPoolExecutor(2) as terminals:
        starts = [terminals.submit(yuu.run, "--headless") for _ in range(2)]
        try:
            second = next(as_completed(starts, 60)).result()
            with urllib.request.urlopen(second.stdout.strip()) as page:
                assert b"<title>Yuu" in page.read()
        finally:
            yuu.run("quit")

    assert (second.returncode, second.stderr) == (0, "Yuu is already running.\n")
    assert f":{port}/" not in second.stdout
    assert [start.result().returncode for start in starts] == [0, 0]


def test_onnxruntime_is_told_not_to_report_to_its_makers_before_it_loads():
    """Its library must still know the variable's name, which an upgrade could change."""
    script = """if True:
        import os, sys
        os.environ["ORT_DISABLE_TELEMETRY"] = "0"
        sys.addaudithook(lambda event, details: event == "import" and details[0] == "onnxruntime"
            and print(os.environ["ORT_DISABLE_TELEMETRY"]))
        import yuu_shell.runtimes.meaning
        print(sys.modules["onnxruntime.capi.onnxruntime_pybind11_state"].__file__)"""
    value, library = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()

    assert value == "1"
    assert Path(library).read_bytes().count(b"ORT_DISABLE_TELEMETRY")
