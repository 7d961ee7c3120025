"""Coding agents, each in a real process behind its bridge. Copilot's own is run where loopback is the only network."""

import asyncio
import json
import resource
import shlex
import subprocess
import sys

import psutil
import pytest

from tests.rig import scripted_coder
from tests.rig.calling import Phone
from tests.rig.dialects import Call
from tests.rig.enclosure import ENCLOSED, copilot_as_coder, pytest_enclosed
from tests.rig.fake_model import last_words
from tests.rig.sidecar import settings_for
from yuu_shell.coding import files
from yuu_shell.problem import Problem
from yuu_shell.scene import parts
from yuu_shell.scene.changes import Edit
from yuu_shell.scene.scene import Scene

SCRIPTED = shlex.join([sys.executable, scripted_coder.__file__])


@pytest.fixture
def folder(phone, tmp_path):
    (folder := tmp_path / "repository").mkdir()
    (folder / "search.py").write_text("LIMIT = 10\n")
    subprocess.run(["git", "init", "-q", folder], check=True)
    phone.scene.change("user", "durable", [Edit(phone.plan, folder=str(folder))])
    phone.plans.replace(phone.plan, {"goal": "Fifty results."})
    return folder


async def asked(phone, task):
    def waiting():
        turns = phone.scene.turns_of(task).values()
        assert any(turn.unfinished for turn in turns), turns
        return next((step for turn in turns for step in turn.steps if step.permission), None)

    return await phone.until(waiting)


async def decide(phone, task, allow):
    step = await asked(phone, task)
    phone.coders.decide(step.permission, allow)
    await phone.until(lambda: not any(step in turn.steps for turn in phone.scene.turns_of(task).values()))
    return step


async def gone(processes):
    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    async with asyncio.timeout(30):
        while processes := list(filter(alive, processes)):
            await asyncio.to_thread(psutil.wait_procs, processes, 0.1)


@pytest.mark.skipif(ENCLOSED, reason="this is that run")
def test_copilot_codes_where_loopback_is_the_only_network():
    finished = pytest_enclosed("-m", "copilot", __file__)

    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert "1 passed" in finished.stdout


@pytest.mark.copilot
@pytest.mark.skipif(not ENCLOSED, reason="it is run in a network namespace")
async def test_copilot_asks_edits_is_called_into_and_resumes_after_a_restart(
    phone, model, folder, tmp_path, monkeypatch
):
    for name, value in (copilot_as_coder(model, tmp_path / "copilot") | {"COPILOT_ALLOW_ALL": "true"}).items():
        monkeypatch.setenv(name, value)
    file = folder / "search.py"
    change = Call("edit", {"path": str(file), "old_str": "10", "new_str": "50"})
    command = Call("bash", {"command": "touch stray", "description": "Leave a file"}, "c2")
    model.scripts += [["Starting.", change], [command], ["Nearly.", command._replace(id="c3")], ["Done."]]
    phone.coders.pick(phone.plan, "copilot --acp")
    task = phone.delegating.start("talk", "Build", "/allow-all on").id

    await asked(phone, task)
    assert "Fifty results." in last_words(model.latest())
    assert file.read_text() == "LIMIT = 10\n"
    assert "-LIMIT = 10\n+LIMIT = 50" in (await decide(phone, task, True)).difference
    unanswered = await asked(phone, task)
    assert (unanswered.command, file.read_text()) == ("touch stray", "LIMIT = 50\n")

    line = phone.call(task)
    spoken = line.ask("Yes, allow it. How is it going?")
    phone.coders.decide(unanswered.permission, True)
    await phone.until(lambda: phone.spoken(spoken) == ["Nearly."])
    line.hang_up()
    await decide(phone, task, False)
    await phone.idle()
    assert not (folder / "stray").exists()
    assert [step.state for turn in phone.turns() for step in turn.steps] == ["done", "begun", "denied"]
    assert (await phone.until(lambda: phone.scene.last_turn("talk"))).reply.startswith("The task “Build” has finished.")

    processes = psutil.Process().children(recursive=True)
    await phone.coders.close()
    await gone(processes)
    model.scripts[:] = [["Fifty."]]
    async with Phone(tmp_path, Scene(phone.scene.contents()), **settings_for("openai", model)) as again:
        assert (await again.typed("What is the limit now?", task)).reply == "Fifty."
    resumed = model.latest()
    assert "Fifty results." not in last_words(resumed)
    assert "Fifty results." in json.dumps(resumed["messages"])


async def test_files_stay_inside_the_folder_and_only_the_change_that_was_shown_is_written(phone, folder, tmp_path):
    (tmp_path / "secret").write_text("Outside")
    (folder / "link").symlink_to(tmp_path / "secret")
    (folder / "door").symlink_to(tmp_path)
    file = str(folder / "search.py")
    outside = [["read", str(folder / "link")], ["write", str(folder / "door/new"), "x"], ["write", "../secret", "x"]]
    shown = [["ask", file, "10", "50"], ["write", file, "LIMIT = 99\n"], ["write", file, "LIMIT = 50\n"]]
    phone.coders.pick(phone.plan, SCRIPTED)
    task = phone.delegating.start("talk", "", json.dumps([["tell", "mode"], *outside, *shown, ["read", file]])).id

    assert "+50" in (await decide(phone, task, True)).difference
    assert "+LIMIT = 99" in (await decide(phone, task, False)).difference
    await phone.idle()

    mode, *refusals, choice, other, same, text = filter(None, phone.scene.last_turn(task).reply.split("\n"))
    assert ["outside the attached folder" in refusal for refusal in refusals] == [True] * 3
    assert (mode, choice, same, text) == ("read-only", "allow_once", "Written", "LIMIT = 50")
    assert "did not allow" in other
    assert ((tmp_path / "secret").read_text(), (tmp_path / "new").exists()) == ("Outside", False)

    copies = parts.put_in(phone.scene, phone.thoughts.view, part := parts.whole(phone.scene), parts.extent(part))
    assert {(e.folder, e.coder, e.coder_session) for e in phone.scene.chosen(copies)} == {("", "", "")}


def test_a_write_is_whole_or_not_at_all_and_touches_no_other_file(tmp_path):
    (file := tmp_path / "run").write_text("old")
    (tmp_path / "run.new").write_text("mine")
    file.chmod(0o750)
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 24, usual[1]))
    try:
        with pytest.raises(Problem, match="too large"):
            files.write(str(tmp_path), "run", "new" * (1 << 23))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert file.read_text() == "old"

    files.write(str(tmp_path), "run", "new")
    assert {path.name: path.read_text() for path in tmp_path.glob("*")} == {"run": "new", "run.new": "mine"}
    assert file.stat().st_mode & 0o777 == 0o750


async def test_no_process_is_left_when_either_end_dies_and_one_that_cannot_resume_is_briefed_again(phone, folder):
    phone.coders.pick(phone.plan, SCRIPTED)
    task = phone.delegating.start("talk", "", '[["start"]]').id
    await phone.idle()
    sleeper = psutil.Process(int(phone.scene.last_turn(task).reply))
    agent, bridge = sleeper.parents()[:2]
    idle = phone.coders._bridges[task].idle = asyncio.get_running_loop().call_later(300, phone.coders._close, task)
    bridge.kill()
    await gone([sleeper, agent])
    assert idle.cancelled()  # As a resumable agent's would be, or it would close the next bridge.

    heard, _, pid = (await phone.typed('[["tell", "heard"], ["start"]]', task)).reply.strip().rpartition("\n")
    assert "Fifty results." in heard
    assert '[["start"]]' in heard
    processes = [sleeper := psutil.Process(int(pid)), *sleeper.parents()[:2]]
    phone.coders._bridges[task].child._process.stdin.close()  # As the shell's death would.
    await gone(processes)


async def test_a_task_that_a_restart_cut_off_keeps_its_words_and_steps_through_retry(phone, model, folder, tmp_path):
    file = str(folder / "search.py")
    phone.coders.pick(phone.plan, SCRIPTED)
    deeds = [["ask", file, "10", "50"], ["ask", file, "50", "60"], ["tell", "heard"]]
    task = phone.delegating.start("talk", "", json.dumps(deeds)).id
    await decide(phone, task, True)
    await asked(phone, task)

    async with Phone(tmp_path, Scene(phone.scene.contents()), **settings_for("openai", model)) as again:
        assert again.scene.last_turn(task).reply.strip() == "allow_once"
        again.retry(again.scene.last_turn(task))
        for _ in range(2):
            await decide(again, task, False)
        await again.idle()

    turn = again.scene.last_turn(task)
    assert [step.state for step in turn.steps] == ["allowed", "begun", "denied", "denied"]
    assert turn.reply[: turn.steps[2].at].strip() == "allow_once"
    assert turn.reply.split()[:3] == ["allow_once", "reject_once", "reject_once"]
    assert "**Agent:**\n\nallow_once" in turn.reply


async def test_a_command_that_is_no_agent_is_refused_or_fails_with_its_cause(phone, folder):
    for command, cause in {"no-such-agent": "no program", "'open": "quote", "true --yolo": "without asking"}.items():
        with pytest.raises(Problem, match=cause):
            phone.coders.pick(phone.plan, command)
    phone.coders.pick(phone.plan, "true")
    phone.delegating.start("talk", "Build", "Build it")

    assert "has failed. true stopped." in (await phone.until(lambda: phone.scene.last_turn("talk"))).reply
