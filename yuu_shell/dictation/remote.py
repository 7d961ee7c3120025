"""Speech to text on a server that has OpenAI's transcription API."""

import io
import wave

import httpx2
import msgspec

from yuu_shell.credentials import key_in
from yuu_shell.dictation.audio import RATE, Samples
from yuu_shell.dictation.recogniser import Job, Words
from yuu_shell.dictation.repeats import is_stuck, without_repeats
from yuu_shell.dictation.speaker import LANGUAGES
from yuu_shell.problem import Problem
from yuu_shell.scene.text import shorten
from yuu_shell.settings import SpeechSettings, on_this_machine

_PATIENCE = 30
_NO_SPEECH = 0.6
_REMEDIES = {
    401: "Set `api_key_env` under [speech] to a variable that holds its key.",
    404: "Check `model` and `base_url` under [speech]; the address usually ends in /v1.",
}


class _Segment(msgspec.Struct):
    no_speech_prob: float | None = None


class _Answer(msgspec.Struct):
    text: str
    language: str | None = None
    segments: list[_Segment] | None = None


class Remote:
    def __init__(self, settings: SpeechSettings) -> None:
        self._server = settings.server
        key = key_in(settings.api_key_env) if settings.api_key_env else ""
        self._client = httpx2.Client(
            base_url=settings.base_url,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx2.Timeout(_PATIENCE, connect=5),
            trust_env=not on_this_machine(settings.base_url),
        )

    def transcribe(self, job: Job) -> Words:
        # Only Whisper's servers have the longer form, which names the language and doubts a cough.
        form = {"model": self._server.model}
        form["response_format"] = "verbose_json" if "whisper" in form["model"].lower() else "json"
        if job.language and not job.may_switch:
            form["language"] = job.language
        recording = _wav(job.samples)
        answer = self._ask(recording, form)
        if answer.segments and all((segment.no_speech_prob or 0) > _NO_SPEECH for segment in answer.segments):
            return Words("", job.language)
        text = without_repeats(answer.text) if is_stuck(answer.text, len(job.samples) / RATE) else answer.text
        if job.final:
            text = job.vocabulary.correct(text, lambda hint: self._ask(recording, form | {"prompt": hint}).text)
        told = answer.language if answer.language in LANGUAGES else ""
        return Words(" ".join(text.split()), (told or "") if job.may_switch else job.language)

    def _ask(self, recording: bytes, form: dict[str, str]) -> _Answer:
        server = f"The speech server at {self._server.host}"
        try:
            files = {"file": ("speech.wav", recording, "audio/wav")}
            response = self._client.post("audio/transcriptions", data=form, files=files)
            if not response.is_success:
                remedy = _REMEDIES.get(response.status_code, "Check that server.")
                raise Problem(f"{server} answered {response.status_code} ({shorten(response.text, 160)}). {remedy}")
            return msgspec.json.decode(response.content, type=_Answer)
        except httpx2.HTTPError as error:
            raise Problem(f"{server} does not answer. Start it, or change `base_url` under [speech].") from error
        except msgspec.DecodeError as error:
            raise Problem(f"{server} did not answer with a transcript. {_REMEDIES[404]}") from error


def _wav(samples: Samples) -> bytes:
    with wave.open(buffer := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
    return buffer.getvalue()
