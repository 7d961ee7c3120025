"""Yuu as a script sees it: a command, a home folder, and perhaps a running app."""

import asyncio
import json
import os
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import aiohttp
import psutil
import watchfiles

from yuu_shell.terminal.instance import Address, post

YUU = [str(Path(sys.executable).with_name("yuu"))]


@contextmanager
def usual_ports_taken():
    """A command whose usual ports are taken, and that port. The real ones come and go with other tests."""
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        port = squatter.getsockname()[1]
        script = f"from yuu_shell import cli, folders; folders.DICTATION_PORT = folders.CANVAS_PORT = {port}"
        yield [sys.executable, "-c", f"{script}; raise SystemExit(cli.main())"], port


class Program:
    def __init__(self, home, command=YUU, **environment):
        self.home, self.command = Path(home), command
        self.prefix = "dev-" if "--dev" in command else ""
        self.home.mkdir(parents=True, exist_ok=True)
        inherited = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
        self.environment = {**inherited, "YUU_HOME": str(home), "LC_ALL": "C.UTF-8", **environment}
        self.process, self.output = None, self.home.with_suffix(".output")
        self._changed = threading.Event()
        self._watcher = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process:
            self.process.terminate()
            self.wait_for_exit()

    def configure(self, toml):
        """Unless it says otherwise, with one speech model: loading two would double the time of every test."""
        toml += "" if "[speech]" in toml else '\n[speech]\nmodel = "openai/whisper-base"\n'
        (self.home / f"{self.prefix}config.toml").write_text(toml)

    def use(self, model, more=""):
        self.configure(f'[agent]\nbackend = "openai"\nmodel = "fake"\nbase_url = "{model.url}"\n{more}')

    def run(self, *arguments, **options):
        command = [*self.command, *map(str, arguments)]
        options = {"capture_output": True, "text": True, "cwd": self.home, **options}
        return subprocess.run(command, env=self.environment, **options)

    def json(self, *arguments):
        finished = self.run(*arguments, "--json")
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)

    def start(self, *arguments, ready=True):
        self.spawn(*arguments)
        return self.attach(ready)

    def spawn(self, *arguments):
        (self.home / f"{self.prefix}running.json").unlink(missing_ok=True)
        with self.output.open("w") as output:
            self.process = subprocess.Popen(
                [*self.command, *arguments], env=self.environment, cwd=self.home, stdout=output, stderr=output
            )

    @contextmanager
    def restarting(self):
        yield
        self._watcher.join()
        self.attach(ready=True)

    @contextmanager
    def stalled(self):
        shell = psutil.Process(self.process.pid)
        shell.suspend()
        try:
            yield
        finally:
            shell.resume()

    def attach(self, ready):
        address = self.home / f"{self.prefix}running.json"
        for _ in watchfiles.watch(self.home, watch_filter=None, step=1, rust_timeout=200, yield_on_timeout=True):
            assert self.process.poll() is None, self.output.read_text()
            if address.exists():
                break
        self.address = Address(**json.loads(address.read_text()))
        self._watcher = threading.Thread(target=asyncio.run, args=[self._watch()], daemon=True)
        self._watcher.start()
        if ready:
            self.until(lambda: self.status()["ready"], timeout=280)
        return self

    def wait_for_exit(self):
        process, self.process = self.process, None
        code = process.wait(30)
        if self._watcher:
            self._watcher.join()
        return code

    def quit(self):
        assert self.run("quit").returncode == 0
        assert self.wait_for_exit() == 0

    def kill(self):
        self.process.kill()
        self.wait_for_exit()

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def request(self, **body):
        lines = []
        post(self.address, json.dumps(body).encode(), lines.append)
        assert not any("error" in line for line in lines), lines
        return lines

    def do(self, command, **arguments):
        return self.request(type="do", command=command, arguments=arguments)[-1]["result"]

    def status(self):
        return self.request(type="status")[0]["result"]

    def scene(self):
        return self.request(type="readscene")[0]["result"]

    def events(self, *types):
        return [line["event"] for line in self.request(type="readevents") if line["event"]["type"] in types]

    def entities(self, kind):
        return [entity for entity in self.scene()["entities"] if entity["kind"] == kind]

    def entity(self, id):
        return next((entity for entity in self.scene()["entities"] if entity["id"] == id), None)

    def scratchpad(self):
        return self.entity("scratchpad")["text"]

    def until(self, condition, timeout=60):
        """Looks again each time that the app tells its pages of a change."""
        deadline = time.monotonic() + timeout
        while True:
            self._changed.clear()
            if value := condition():
                return value
            assert self._changed.wait(deadline - time.monotonic()), f"Never came true. {self.evidence()}"

    def answered(self, turns=1):
        """The conversation that has had that many thoughts, once none of them is being worked on."""

        def found():
            for card in self.entities("conversation"):
                states = [turn["state"] for turn in card["turns"] if turn["role"] == "user"]
                if len(states) == turns and not {"waiting", "working"} & set(states):
                    return card
            return None

        return self.until(found, timeout=120)

    def faults(self):
        """The log from its first uncaught error on, whether a page's or Python's."""
        log = self.home / f"{self.prefix}yuu.log"
        first = re.search(r"^.*(Uncaught|Traceback)(.*\n?){1,60}", log.read_text() if log.exists() else "", re.M)
        return first[0] if first else ""

    def evidence(self):
        events = [line["event"] for line in self.request(type="readevents")][-12:]
        log = (self.home / f"{self.prefix}yuu.log").read_text()[-3000:]
        return f"\n{self.status()}\n{str(self.scene())[:3000]}\n{str(events)[:3000]}\n{log}"

    async def _watch(self):
        url = f"ws://127.0.0.1:{self.address.port}/socket"
        with suppress(aiohttp.ClientError):
            async with (
                aiohttp.ClientSession() as client,
                client.ws_connect(url, protocols=[self.address.secret], max_msg_size=0) as socket,
            ):
                async for _ in socket:
                    self._changed.set()
        self._changed.set()
