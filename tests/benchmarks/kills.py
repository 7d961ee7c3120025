"""kill -9 at random moments, and a suspend: nothing is lost, and all comes back by itself."""

import base64
import itertools
import random
import re
import statistics
import subprocess
import sys
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import numpy as np
import psutil

from tests.benchmarks.report import table
from tests.benchmarks.setting import closed_desk
from tests.rig.processes import orphans, playing, roles
from tests.rig.sound import silence, spoken
from tests.rig.witness import WITNESSED, Witness
from yuu_shell.problem import Problem
from yuu_shell.terminal.instance import Address

VICTIMS = ["shell", "host", "renderer", "dictation", "sidecar", "model server"]
SIGNS_OF_LIFE = {
    "shell": ["canvas.drawn", "dictation.connected", "sidecar.ready"],
    "host": ["canvas.drawn", "dictation.connected"],
    "renderer": ["canvas.drawn|dictation.connected"],
    "dictation": ["dictation.connected"],
    "sidecar": ["sidecar.ready"],
    "model server": ["sidecar.ready"],
}
LATEST_KILL = 1.2
"""Seconds after the last one was recovered from. The work goes on throughout."""
AGAIN = 0.15
"""The share of victims that are killed once more, while they start."""
PATIENCE = 90
QUESTIONS = ["What is two and two?", "Is ice cold?", "What is the capital of France?", "Is the sea blue?"]


class Broken(Exception):
    pass


def add_arguments(parser):
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1, help="fixes the work, the victims and the delays")
    parser.add_argument("--suspend", type=float, default=40, metavar="SECONDS", help="in dictation, and in a call")


def run(options):
    with closed_desk(command=WITNESSED) as desk:
        desk.configure('[agent]\nmodel = "SmolLM2-360M"\nwindow = 1024')
        for question in QUESTIONS:
            spoken(question)
        desk.start().do("snapshot.save")
        trial = Trial(desk, random.Random(options.seed), options.count)
        try:
            trial.kill_all()
            for work in ("dictation", "calls") if options.suspend else ():
                trial.suspend(work, options.suspend)
        except (Broken, AssertionError, Problem) as error:
            log = (desk.home / "yuu.log").read_text(errors="replace")
            log = re.sub(r"(?m)^\[\d{4}/.*\n", "", log)[-3000:]  # Without Chromium's own remarks.
            sys.exit(f"Seed {options.seed}, {trial.step}: {error}\n\nThe end of yuu.log:\n{log}")
    table(
        ["Killed", "Kills", "Back in, median", "Worst"],
        [
            [victim, trial.kills[victim], f"{statistics.median(times):.1f} s", f"{max(times):.1f} s"]
            for victim, times in sorted(trial.recoveries.items())
        ],
    )
    print(f"{options.count} kills with seed {options.seed}: nothing lost, and no process orphaned.")


class Trial:
    def __init__(self, desk, chance, count):
        self.desk, self.chance, self.left = desk, chance, count
        self.witness = Witness(desk)
        self.hands = Hands(desk, self.witness)
        self.kills, self.recoveries, self.known, self.step = defaultdict(int), defaultdict(list), set(), "the start"

    def kill_all(self):
        """Each kind of work in turn goes on through a kill of each victim."""
        for work in itertools.cycle(["edits", "dictation", "saves", "calls"]):
            with self.working(work):
                for victim in self.chance.sample(VICTIMS, len(VICTIMS)):
                    if self.left:
                        self.kill_and_recover(victim, work)
            if not self.left:
                return

    def suspend(self, work, seconds):
        with self.working(work):
            self.step = f"a suspend of {seconds:g} s during {work}"
            self.watch(2)
            stopped = roles(self.desk)
            try:
                for process in stopped:
                    with suppress(psutil.NoSuchProcess):
                        process.suspend()
                time.sleep(seconds)
            finally:
                for process in stopped:
                    with suppress(psutil.NoSuchProcess):
                        process.resume()
            self.check()

    @contextmanager
    def working(self, work):
        """Afterwards, that work must still succeed, and a thought must be answered."""
        with self.hands.busy(work):
            yield
            self.step += ", at the end of that work"
            began, heard = time.time(), {"dictation": "dictation.final", "calls": "dictation.asked"}.get(work)
            self.wait("Nothing more was heard", lambda: not heard or self.happened(heard, began))
        self.hands.tidy()
        self.wait("A turn never ended", lambda: not self.desk.status()["active_requests"])
        self.witness.start_afresh()
        self.desk.request(type="ask", text="Say yes.", to="new")
        self.check()

    def kill_and_recover(self, victim, work):
        delay, again, second_delay = (self.chance.random() for _ in range(3))
        self.watch(delay * LATEST_KILL)
        began = self.kill(victim, self.chance.choice([0, -1]), f"during {work}")
        if again < AGAIN and self.left:
            self.wait("It was not started again", lambda: len(playing(self.desk, victim)) > (victim == "renderer"))
            time.sleep(second_delay)
            began = self.kill(victim, -1, f"as it restarted during {work}")
        if victim == "shell":
            self.desk.attach(ready=False)
        for signs in SIGNS_OF_LIFE[victim]:
            self.wait(f"No {signs} came", lambda signs=signs: self.happened(signs, began))
        self.wait("Yuu was not ready again", lambda: self.desk.status()["ready"])
        self.recoveries[victim].append(time.time() - began)
        self.check()

    def kill(self, victim, which, when):
        self.left -= 1
        self.kills[victim] += 1
        self.step = f"kill {sum(self.kills.values())}, of the {victim}, {when}"
        print(time.strftime("%H:%M:%S"), self.step, file=sys.stderr)
        self.known |= roles(self.desk).keys()
        if not (candidates := playing(self.desk, victim)):
            raise Broken("It was not running")
        process, began = candidates[which], time.time()
        if victim == "shell":
            self.desk.kill()
            self.desk.address = Address(0, "")  # The old port may become another program's.
            self.desk.spawn()
        else:
            process.kill()
            self.wait("It did not end", lambda: process not in roles(self.desk))
        return began

    def check(self):
        desk = self.desk
        if lost := self.witness.missing():
            raise Broken(f"Lost: {', '.join(lost)}")
        if fault := desk.faults():
            raise Broken(f"An error was not caught:\n{fault}")
        assert desk.evaluate("document.querySelector('#gone').hidden"), "The page has lost the shell"
        self.wait("Dictation did not resume", lambda: desk.status()["dictation"] in ("off", "listening"))
        self.wait(lambda: f"Orphaned: {orphans(desk, self.known)}", lambda: not orphans(desk, self.known))
        self.known = {process for process in self.known if process.is_running()}
        counts = {victim: len(playing(desk, victim)) for victim in ("renderer", "model server")}
        assert counts == {"renderer": 2, "model server": 1}, counts

    def happened(self, types, since):
        return any(event["time"] > since for event in self.desk.events(*types.split("|")))

    def watch(self, seconds):
        end = time.monotonic() + seconds
        self.witness.look()
        while (left := end - time.monotonic()) > 0:
            time.sleep(min(left, 0.1))
            self.witness.look()

    def wait(self, complaint, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if self.desk.process.poll() is not None:
                raise Broken(f"The shell ended: {self.desk.output.read_text()}")
            if time.monotonic() > deadline:
                raise Broken(f"{complaint() if callable(complaint) else complaint}. {self.desk.evidence()}")
            time.sleep(0.1)


class Hands:
    """A user who works on, whatever happens."""

    def __init__(self, desk, witness):
        self.desk, self.witness, self.numbers = desk, witness, itertools.count(1000)

    @contextmanager
    def busy(self, work):
        def repeat():
            while not done.wait(0.05):
                with suppress(Problem, subprocess.CalledProcessError):
                    getattr(self, work)(next(self.numbers))

        done = threading.Event()
        with ThreadPoolExecutor(1) as hands:
            working = hands.submit(repeat)
            try:
                yield
            finally:
                done.set()
            working.result()

    def edits(self, number):
        """Out of view, so that the model is not kept busy reading them."""
        id = self.desk.do("entity.create", text=f"Note {number}", x=5000, y=number * 100)
        self.witness.entities.add(id)
        self.desk.type(f" Say {number}.")
        self.send()
        time.sleep(0.2)

    def saves(self, number):
        desk, witness, data = self.desk, self.witness, b"\x89File %d" % number * 1000
        witness.memories.append(f"Memory {number}")
        desk.do("memory.save", text=witness.memories[-1])
        witness.saved_memory = len(witness.memories) - 1
        added = desk.do("canvas.add", name="a.bin", data=base64.b64encode(data).decode(), x=5000, y=number * 100)
        witness.entities.update(added["entities"])
        witness.files.add(data)
        witness.snapshots.add(desk.do("snapshot.save", name=f"Snapshot {number}"))

    def dictation(self, number):
        if self.desk.status()["dictation"] == "off":
            self.desk.do("dictation.toggle")
        self.say(number, 0.4)
        if number % 2:
            self.send()

    def calls(self, number):
        if not self.desk.status()["call"]:
            # It is refused while dictation restarts.
            with suppress(AssertionError):
                self.desk.do("call.start")
        # The turn of someone who always speaks again before their words are read never ends, so some pauses are long.
        self.say(number, 1.5 if number % 4 else 6)

    def say(self, number, pause):
        self.desk.microphone.play(np.concatenate([spoken(QUESTIONS[number % len(QUESTIONS)]), silence(pause)]))

    def send(self):
        if not self.desk.status()["active_requests"] and self.desk.scratchpad():
            self.desk.press("Return")

    def tidy(self):
        status = self.desk.status()
        if status["call"]:
            self.desk.do("call.end")
        if status["dictation"] != "off":
            self.desk.do("dictation.toggle")
