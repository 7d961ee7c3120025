"""llama.cpp's server as it comes, with the smallest local model and Yuu's numbers of threads."""

import subprocess
import sys
import time
from contextlib import contextmanager

import httpx2

from yuu_shell import threads
from yuu_shell.runtimes import chat

MODEL = chat.RANKED[-1]
_SERVE = """import os, sys, xllamacpp
options = xllamacpp.CommonParams()
options.model.path, options.hostnames, options.port, options.verbosity = sys.argv[1], ["127.0.0.1"], 0, 1
options.cpuparams.n_threads, options.cpuparams_batch.n_threads = map(int, sys.argv[2:])
server = xllamacpp.Server(options)
print(server.listening_address, flush=True)
sys.stdin.read()
os._exit(0)"""


class BareServer:
    def __init__(self, http):
        self._http, self.url = http, str(http.base_url).rstrip("/")

    def count(self, text):
        return len(self._http.post("/tokenize", json={"content": text}).json()["tokens"])

    def count_prompt(self, messages):
        return self.count(self._http.post("/apply-template", json={"messages": _wire(messages)}).json()["prompt"])

    def ask(self, messages, longest):
        """Its own count and clock, in the words of Yuu's `sidecar.done` event."""
        began = time.perf_counter()
        body = {"messages": _wire(messages), "max_tokens": longest}
        timings = self._http.post("/v1/chat/completions", json=body).json()["timings"]
        total = time.perf_counter() - began
        return {
            "prompt_tokens": timings["prompt_n"],
            "cached_tokens": 0,
            "reply_tokens": timings["predicted_n"],
            "first_token_seconds": total - timings["predicted_ms"] / 1000,
            "total_seconds": total,
        }


@contextmanager
def bare_server():
    arguments = MODEL.install(lambda _: None), threads.for_generation(), threads.for_prefill()
    command = [sys.executable, "-c", _SERVE, *map(str, arguments)]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process,
        httpx2.Client(base_url=process.stdout.readline().strip(), trust_env=False, timeout=300) as http,
    ):
        yield BareServer(http)


def _wire(messages):
    return [{"role": message.role, "content": message.content} for message in messages]
