"""The local model's speed in the real window, quiet and during dictation, against its bare server."""

import statistics
import threading
from collections import defaultdict
from contextlib import contextmanager

from tests.benchmarks.bare_server import MODEL, bare_server
from tests.benchmarks.report import table
from tests.benchmarks.setting import closed_desk
from yuu_shell.sidecar.profiles import Exchange, prompt

RUNS = 5
SPEECH = "I keep talking while the model works, about the trip, the trains, the rooms and what it will all cost us."


def thought(number):
    """About 400 tokens, of which no start is ever cached."""
    stock = " ".join(f"Shelf {number}{n} holds {n * 7 + number} jars." for n in range(32))
    return f"{number}. {stock} Now write a story of 150 words about the keeper of this pantry."


def run(_):
    runs = defaultdict(list)
    with closed_desk() as desk, bare_server() as bare:
        desk.configure(f'[agent]\nmodel = "{MODEL.name}"')
        desk.start()

        def ask(number):
            card = desk.json("ask", "--to", "new", thought(number))["conversation"]
            desk.do("entity.delete", ids=[card])
            return desk.events("sidecar.done")[-1]

        for number in range(RUNS):
            runs["Yuu"].append(ask(number))
            messages = prompt("canvas_orchestrator", [Exchange(thought(number))])
            runs["Bare server"].append(bare.ask(messages, runs["Yuu"][-1]["reply_tokens"]))
        with _dictating(desk):
            runs["Yuu, during dictation"] = [ask(RUNS + number) for number in range(RUNS)]

    speeds = {
        name: [statistics.median(map(speed, done)) for speed in (_reading, _writing)] for name, done in runs.items()
    }
    rows = [
        [name, *(f"{ours:.0f} ({ours / theirs:.0%})" for ours, theirs in zip(both, speeds["Bare server"], strict=True))]
        for name, both in speeds.items()
    ]
    table(["Tokens a second", "Reading", "Writing"], rows)


@contextmanager
def _dictating(desk):
    enough = threading.Event()

    def talk():
        while not enough.is_set():
            desk.speak(SPEECH)

    desk.listen()
    voice = threading.Thread(target=talk)
    voice.start()
    desk.until(lambda: desk.events("dictation.partial"))
    try:
        yield
    finally:
        enough.set()
        voice.join()


def _reading(done):
    return (done["prompt_tokens"] - done["cached_tokens"]) / done["first_token_seconds"]


def _writing(done):
    return (done["reply_tokens"] - 1) / (done["total_seconds"] - done["first_token_seconds"])
