"""A remote transcription model, which hears the same words in everything."""

import email
import io
import json
import threading
import wave
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        form = email.message_from_bytes(f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode() + body)
        fields = {p.get_param("name", header="content-disposition"): p.get_payload(decode=True) for p in form.walk()}
        with wave.open(io.BytesIO(fields["file"])) as sound:
            seconds = sound.getnframes() / sound.getframerate()
        asked = SimpleNamespace(fields=fields, seconds=seconds, authorization=self.headers["Authorization"])
        self.server.requests.append(asked)
        self.send_response(self.server.status if self.path == "/v1/audio/transcriptions" else 404)
        self.end_headers()
        self.wfile.write(json.dumps({"text": self.server.text, "language": self.server.language}).encode())

    def log_message(self, *_):
        pass


@contextmanager
def speech_server():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.requests, server.status, server.text, server.language = [], 200, "Heard from afar.", "en"
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield server
        finally:
            server.shutdown()
