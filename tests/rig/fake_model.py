"""A remote model, which is the one thing that the tests fake."""

import json
import queue
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.rig.dialects import DIALECTS, Call

CUT, REFUSE, RUN_OUT = object(), object(), object()
"""In a script: here the connection ends, the model refuses, or it reaches its limit of tokens."""


def last_words(body):
    content = (body.get("messages") or body["input"])[-1].get("content") or "nothing"
    return content if isinstance(content, str) else content[-1].get("text", "nothing")


def _echo(body):
    return ["You said: ", last_words(body).splitlines()[-1]]


class FakeModel:
    """Answers each request from the next script, or else with "You said: " and the last line that it was sent.

    A script is a list of texts to stream, tools to call and events to wait for. Or it is a status and a message to
    fail with, which the client is told not to retry, unless a third item gives other headers.
    """

    def __init__(self, port=0):
        self.scripts = []
        self.choose = lambda _: None
        """Given a request, it may give a script that goes ahead of those."""
        self.requests = queue.Queue()
        self.visits = 0
        self.only_responses = False
        self.key = None
        """If set, the list of models is refused without it."""
        self._closing = []
        self._server = ThreadingHTTPServer(("127.0.0.1", port), self._handler())
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def gate(self):
        self._closing.append(threading.Event())
        return self._closing[-1]

    def next_request(self):
        return self.requests.get(timeout=30)

    def latest(self):
        """The last request so far. Those before it are dropped."""
        return [self.next_request() for _ in range(max(1, self.requests.qsize()))][-1]

    def close(self):
        for gate in self._closing:
            gate.set()
        self._server.shutdown()
        self._server.server_close()

    def _handler(model):
        class Handler(BaseHTTPRequestHandler):
            def log_message(self, *_):
                pass

            def setup(self):
                model.visits += 1
                super().setup()

            def do_GET(self):
                if model.key and self.headers["Authorization"] != f"Bearer {model.key}":
                    return self._fail(401, "Incorrect API key provided")
                self._begin(200, "application/json")
                listed = [{"id": "fake", "max_model_len": 16_000}, {"id": "fake-large"}]
                self.wfile.write(json.dumps({"data": listed}).encode())
                return None

            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                api = self.path.rpartition("/")[2]
                if model.only_responses and api == "completions":
                    return self._fail(404, "This model is only supported in v1/responses.")
                script = model.choose(body)
                if script is None:
                    script = model.scripts.pop(0) if model.scripts else _echo(body)
                model.requests.put({**body, "headers": self.headers, "path": self.path})
                return self._fail(*script) if isinstance(script, tuple) else self._play(script, DIALECTS[api])

            def _play(self, script, dialect):
                self._begin(200, "text/event-stream")
                wire = dialect(self._send)
                for step in script:
                    if step is CUT:
                        return
                    if isinstance(step, str):
                        wire.text(step)
                    elif isinstance(step, Call):
                        wire.call(step)
                    elif step not in (REFUSE, RUN_OUT):
                        step.wait()
                wire.end("refused" if REFUSE in script else "length" if RUN_OUT in script else "whole")

            def _fail(self, status, message, headers=None):
                self._begin(status, "application/json", {"x-should-retry": "false"} if headers is None else headers)
                self.wfile.write(json.dumps({"error": {"message": message}}).encode())

            def _begin(self, status, kind, headers=None):
                self.send_response(status)
                for name, value in {"Content-Type": kind, **(headers or {})}.items():
                    self.send_header(name, value)
                self.end_headers()

            def _send(self, data):
                event = f"event: {data['type']}\n" if "type" in data else ""
                self.wfile.write(f"{event}data: {data if isinstance(data, str) else json.dumps(data)}\n\n".encode())

        return Handler
