"""Runs a script from peers/ in a virtual environment of its own, on the rig's sound server."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.rig.screen import running
from yuu_shell import folders, threads

_SCRIPTS = Path(__file__).with_name("peers")
# The newest that it allows. uv downloads one that the machine lacks.
_PYTHONS = {"realtime_stt_recorder": "3.12"}
_NO_REPORTING = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_OFFLINE": "1"}


class Peer:
    """Each way, a message is a line of JSON."""

    def __init__(self, process, log):
        self._process, self._log = process, log

    def tell(self, message):
        print(json.dumps(message), file=self._process.stdin, flush=True)

    def answer(self):
        line = self._process.stdout.readline()
        assert line, f"The peer has ended: see {self._log}"
        return json.loads(line)


@contextmanager
def python_peer(name, microphone, **settings):
    """Enters once peers/NAME.py, which gets `settings` as its first message, has answered that it is ready."""
    folder = _installed(name)
    # PortAudio reaches the server through ALSA's pulse plugin. CTranslate2 takes its thread count from OpenMP's.
    environment = os.environ | _NO_REPORTING | {"PULSE_SERVER": microphone.server, "JACK_NO_START_SERVER": "1"}
    environment["OMP_NUM_THREADS"] = str(threads.cores())
    command, pipes = (folder / "bin/python", "-I", _SCRIPTS / f"{name}.py"), subprocess.PIPE
    with (
        (folder / "last.log").open("w") as log,
        running(*command, env=environment, cwd=folder, stdin=pipes, stdout=pipes, stderr=log, text=True) as process,
    ):
        peer = Peer(process, log.name)
        peer.tell(settings)
        peer.answer()
        yield peer


def _installed(name):
    folder, pins = folders.downloads() / "benchmark-peers" / name, _SCRIPTS / f"{name}.txt"
    stamp = folder / "installed.txt"
    if not stamp.exists() or stamp.read_text() != pins.read_text():
        print(f"Installing a peer into {folder} (once)", file=sys.stderr)
        uv = sys.executable, "-m", "uv", "--quiet"
        subprocess.run([*uv, "venv", "--clear", "--python", _PYTHONS.get(name, sys.executable), folder], check=True)
        subprocess.run([*uv, "pip", "install", "--compile-bytecode", "--python", folder, "-r", pins], check=True)
        stamp.write_text(pins.read_text())
    return folder
