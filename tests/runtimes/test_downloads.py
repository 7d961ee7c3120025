import hashlib
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from tests.rig.program import Program
from tests.rig.sound import VOICE_RATE, spoken, write_wav
from yuu_shell.problem import Problem
from yuu_shell.runtimes import chat
from yuu_shell.runtimes.downloads import HubModel

WEIGHTS = random.Random(1).randbytes(3 << 20)


class Interrupted(Exception):
    pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Serves the same weights for any model but those in `refused`."""

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_GET(self):
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            server.starts.append(start)
            server.asked.append((self.path, self.headers.get("Authorization")))
            refused = any(name in self.path for name in server.refused)
            self.send_response(403 if refused else 206 if start else 200)
            self.send_header("Content-Length", 0 if refused else len(WEIGHTS) - start)
            self.end_headers()
            self.wfile.write(b"" if refused else WEIGHTS[start : server.cut_at])

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.starts, server.refused, server.handle_error = [], set(), lambda *_: None
        server.cut_at, server.asked = None, []
        template = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def speech(tmp_path):
    return write_wav(tmp_path / "memo.wav", spoken("Take the early train."), VOICE_RATE)


def model(name, digest=None):
    digest = digest or hashlib.sha256(WEIGHTS).hexdigest()
    return chat.ChatModel(name, HubModel(f"maker/{name}", "1" * 40, "weights.gguf", len(WEIGHTS), digest))


def test_a_download_shows_progress_and_happens_once_however_many_want_it(hub):
    steps = []
    with ThreadPoolExecutor(4) as starts:
        files = set(starts.map(lambda _: model("a").install(steps.append), range(8)))

    assert [file.read_bytes() for file in files] == [WEIGHTS]
    assert hub.starts == [0]
    assert any(step.total == len(WEIGHTS) for step in steps)


def test_an_interrupted_download_resumes(hub, monkeypatch):
    def interrupt(_, done):
        if done > 1 << 20:
            raise Interrupted

    with monkeypatch.context() as patch:
        patch.setattr("yuu_shell.runtimes.downloads.Meter.show", interrupt)
        with pytest.raises(Interrupted):
            model("a").install(print)
    assert not model("a").installed()

    assert model("a").install(print).read_bytes() == WEIGHTS
    assert hub.starts[1] > 1 << 20


def test_a_download_that_the_network_cuts_halfway_says_so_and_goes_on_from_there(hub, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    hub.cut_at = len(WEIGHTS) // 2
    with pytest.raises(Problem, match="Check the network"):
        model("a").install(print)
    assert not model("a").installed()

    hub.cut_at = None
    assert model("a").install(print).read_bytes() == WEIGHTS
    assert hub.starts[-1] == len(WEIGHTS) // 2


def test_a_file_that_is_not_the_pinned_one_is_discarded(hub):
    with pytest.raises(Problem, match="arrived damaged"):
        model("a", digest="0" * 64).install(print)
    assert not model("a").installed()


def test_a_stand_in_says_so_needs_no_network_later_and_gives_way_to_the_better_model(hub, monkeypatch):
    monkeypatch.setattr(chat, "RANKED", (model("best"), model("lesser")))
    hub.refused.add("best")
    first = chat.choose("", print)
    hub.starts.clear()

    assert first.label == chat.choose("", print).label == "lesser (stand-in for best)"
    assert hub.starts == []

    hub.refused.clear()
    first.better.install(print)
    assert chat.choose("", print).label == "best"


@pytest.mark.parametrize(
    ("memory", "cores", "best"), [(4, 2, "SmolLM2-360M"), (7.6, 4, "Qwen3.5-2B"), (15.4, 8, "Qwen3-4B")]
)
def test_a_machine_gets_the_best_model_that_fits_it(memory, cores, best):
    assert chat.fitting(memory, cores)[0].name == best


def test_looking_up_a_speech_model_sends_its_name_and_no_token(speech, hub, tmp_path):
    hub.refused.add("maker")
    with Program(tmp_path / "home", HF_ENDPOINT=f"http://127.0.0.1:{hub.server_port}", HF_TOKEN="hf_theirs") as yuu:
        yuu.configure('[speech]\nmodel = "maker/whisper"')
        finished = yuu.run("transcribe", speech)

    assert (finished.returncode, hub.asked) == (1, [("/api/models/maker/whisper?blobs=true", None)])
