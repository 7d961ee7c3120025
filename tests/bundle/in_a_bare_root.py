"""The download, where there is no Python, no font and no network. build_scripts/check_package sets that up."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import psutil
import pytest

from tests.rig.desk import Desk
from tests.rig.enclosure import ENCLOSED
from tests.rig.files import pdf
from tests.rig.main_job import do_the_main_job
from tests.rig.sites import Sites
from tests.rig.sound import spoken, write_wav
from yuu_shell import __version__, folders

ROOT = Path(__file__).parents[2]
BARE = ROOT / "build/package/bare"
BUNDLE, MODELS, USER = "/mnt/my programs/yuu", "/media/my models", 1000


def run(*command, **options):
    return subprocess.run([str(part) for part in command], check=True, **options)


def inside(path):
    return BARE / str(path).lstrip("/")


def as_user(*command, **variables):
    # A user's own Python set-up must make no difference.
    own = {"HOME": "/home", "PATH": "/usr/bin", "PYTHONHOME": "/nowhere", "PYTHONPATH": "/nowhere", **variables}
    return ["chroot", f"--userspec={USER}:{USER}", BARE, "env", "-i", *(f"{k}={v}" for k, v in own.items()), *command]


@pytest.fixture(scope="module", autouse=True)
def bare_root(microphone):
    assert ENCLOSED, "Run this through build_scripts/check_package"
    assert not list(BARE.glob("usr/bin/python*"))
    with ExitStack() as undo:

        def mount(target, *how):
            inside(target).mkdir(exist_ok=True)
            run("mount", *how, inside(target))
            undo.callback(run, "umount", "--lazy", inside(target))

        unpacked = Path(undo.enter_context(tempfile.TemporaryDirectory()))
        unpacked.chmod(0o755)
        run("tar", "-xf", ROOT / f"dist/yuu-{__version__}-linux-x86_64.tar.zst", "-C", unpacked)
        mount(Path(BUNDLE).parent, "--bind", "-o", "ro", unpacked)
        mount(MODELS, "--bind", "-o", "ro", folders.downloads())
        for fresh in ("/home", "/tmp", "/dev/shm"):
            mount(fresh, "-t", "tmpfs", "tmpfs")
        mount("/proc", "-t", "proc", "proc")
        mount("/sys", "-t", "sysfs", "-o", "ro", "sysfs")
        sound = Path(microphone.server.removeprefix("unix:")).parent
        sound.chmod(0o755)
        mount("/tmp/sound", "--bind", sound)
        yield


def test_every_module_and_all_that_it_imports_is_there():
    script = Path(__file__).with_name("import_all.py").read_text()
    count = run(*as_user(f"{BUNDLE}/python/bin/python3", "-c", script), stdout=subprocess.PIPE).stdout

    assert int(count) == len(list((ROOT / "yuu_shell").rglob("*.py")))


def test_it_carries_its_licences_and_installs_itself_in_the_menu():
    listed = inside(f"{BUNDLE}/licences/README.md").read_text()
    for name in ("piper", "python/av-", "python/xllamacpp-", "python/python-3", "host/cefpython3-", "host/gtk2-"):
        assert name in listed

    run(*as_user(f"{BUNDLE}/yuu", "install"))
    run("desktop-file-validate", inside("/home/.local/share/applications/yuu.desktop"), inside(f"{BUNDLE}/yuu.desktop"))
    assert __version__ in run(*as_user("/home/.local/bin/yuu", "--version"), capture_output=True, text=True).stdout


@pytest.fixture
def log_shown():
    """The root's home is gone by the time that anyone could look."""
    yield
    for file in (inside("/home/state.output"), inside("/home/state/yuu.log")):
        print(file.read_text() if file.exists() else "")


def test_the_main_job_through_the_window(screen, microphone, log_shown):
    variables = {"DISPLAY": screen.display, "PULSE_SERVER": "unix:/tmp/sound/socket", "YUU_HOME": "/home/state"}
    command = as_user(f"{BUNDLE}/yuu", "--models", MODELS, **variables)
    with Desk(inside("/home/state"), screen, microphone, command) as desk:
        shutil.chown(desk.home, USER, USER)
        do_the_main_job(desk)
        screen.picture().save(BARE.with_name("main-job.png"))

        shell = psutil.Process(desk.status()["pids"]["shell"])
        assert shell.uids().effective == USER != os.getuid()
        # Every program that Yuu starts for the user inherits these.
        added = set(shell.environ()) - {*variables, "HOME", "PATH", "PYTHONHOME", "PYTHONPATH", "PWD"}
        assert added == {"SSL_CERT_FILE"}

        # This root has no browser, and no `pactl` to list devices with.
        checks = [c for c in desk.json("doctor")["checks"] if c["name"] not in ("microphone", "speaker", "browser")]
        assert [check for check in checks if check["state"] != "ok"] == []

        with closing(Sites()) as sites:
            page = desk.do("web.open", address=f"{sites.url}/")
            desk.until(lambda: "twenty kilograms" in desk.entity(page)["text"])

        desk.press("ctrl+shift+c")
        desk.until(lambda: desk.status()["call"] and desk.events("dictation.status")[-1]["state"] == "listening")
        with microphone.speaker() as speaker:
            desk.speak("What is the capital of Italy?")
            speaker.until_sound()
        screen.picture().save(BARE.with_name("call.png"))
        assert not desk.faults(), desk.faults()


def test_it_transcribes_a_file():
    write_wav(inside("/tmp/a memo.wav"), spoken("Remember the milk."))
    command = as_user(f"{BUNDLE}/yuu", "--models", MODELS, "transcribe", "/tmp/a memo.wav", YUU_HOME="/home/state")
    assert "milk" in run(*command, stdout=subprocess.PIPE, text=True).stdout


def test_it_draws_an_svg_reads_a_pdf_and_sets_maths():
    """The first two start a file of the package as a program, and the third reads a table that is not Python."""
    inside("/tmp/wide.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 10"/>')
    inside("/tmp/lease.pdf").write_bytes(pdf("The rent is due on Monday"))
    yuu = as_user(f"{BUNDLE}/yuu", "--json", YUU_HOME="/home/files")
    run(*yuu, "import", "/tmp/wide.svg", "/tmp/lease.pdf")
    cards = {card["title"]: card for card in json.loads(run(*yuu, "scene", stdout=subprocess.PIPE).stdout)["entities"]}

    assert cards["wide.svg"]["width"] == 4 * cards["wide.svg"]["height"]
    assert cards["lease.pdf"]["text"] == "The rent is due on Monday"

    script = r"from yuu_shell.rendering.markdown import render; print(ascii(render(r'$\pi^2$')))"
    html = run(*as_user(f"{BUNDLE}/python/bin/python3", "-c", script), stdout=subprocess.PIPE, text=True).stdout
    assert r"<var>\u03c0</var><sup>2</sup>" in html
