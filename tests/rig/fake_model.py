"""A remote model, which is the one thing that the tests fake."""

import json
import queue
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CUT = object()
"""In a script: the connection ends here."""


class FakeModel:
    """Answers each request from the next script, or else with "You said: " and the last line that it was sent.

    A script is a list of texts to stream and events to wait for, or a status and a message to fail with.
    """

    def __init__(self):
        self.scripts = []
        self.requests = queue.Queue()
        self.visits = 0
        self._closing = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def gate(self):
        self._closing.append(threading.Event())
        return self._closing[-1]

    def next_request(self):
        return self.requests.get(timeout=30)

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

            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                echo = ["You said: ", body["messages"][-1]["content"].splitlines()[-1]]
                script = model.scripts.pop(0) if model.scripts else echo
                model.requests.put({**body, "headers": self.headers})
                if isinstance(script, tuple):
                    self._begin(script[0], "application/json")
                    self.wfile.write(json.dumps({"error": {"message": script[1]}}).encode())
                    return
                self._begin(200, "text/event-stream")
                for step in script:
                    if step is CUT:
                        return
                    self._chunk({"content": step}) if isinstance(step, str) else step.wait()
                self._chunk({}, "stop")
                self.wfile.write(b"data: [DONE]\n\n")

            def _begin(self, status, kind):
                self.send_response(status)
                self.send_header("Content-Type", kind)
                self.end_headers()

            def _chunk(self, delta, ending=None):
                chunk = {"choices": [{"index": 0, "delta": delta, "finish_reason": ending}]}
                self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

        return Handler
