"""What is known of the one who speaks: their language, and the names that they may say."""

import locale
from collections.abc import Sequence

from faster_whisper.tokenizer import _LANGUAGE_CODES

from yuu_shell.dictation.audio import frames_in
from yuu_shell.dictation.recogniser import Job, Words
from yuu_shell.dictation.segmenter import Utterance
from yuu_shell.dictation.vocabulary import Vocabulary
from yuu_shell.problem import Problem
from yuu_shell.settings import SpeechSettings

LANGUAGES: tuple[str, ...] = _LANGUAGE_CODES
_WHISPER_CALLS = {"nb": "no", "jv": "jw", "fil": "tl"}
# On less speech than this, Whisper is often sure of the wrong language.
_ENOUGH_TO_TELL = frames_in(1.5)


def check_language(settings: SpeechSettings) -> None:
    if settings.language not in ("auto", *LANGUAGES):
        raise Problem(
            f'Whisper has no language "{settings.language}". '
            'Set `language` under [speech] to "auto" or a code such as "en".'
        )


class Speaker:
    def __init__(self, settings: SpeechSettings) -> None:
        self._settings = settings
        self.choose("")
        self.sees([])

    def configure(self, settings: SpeechSettings) -> None:
        before, self._settings = self._settings, settings
        if settings.language != before.language:
            self.choose(self._chosen)
        self.sees(self._seen)

    def choose(self, language: str) -> None:
        """With "auto", the locale's language holds until another is clearly spoken."""
        self._chosen = language
        language = language or self._settings.language
        self._fixed = language in LANGUAGES
        self.language = self._home = language if self._fixed else _locale_language()

    def sees(self, names: Sequence[str]) -> None:
        self._seen = list(names)
        self._vocabulary = Vocabulary([*self._settings.vocabulary, *names])

    def goes_by_the_last(self, utterance: Utterance) -> bool:
        return not self._fixed and utterance.voiced < _ENOUGH_TO_TELL

    def job(self, utterance: Utterance, final: bool = True) -> Job:
        may_switch = not self._fixed and not self.goes_by_the_last(utterance)
        return Job(utterance.samples, self.language, may_switch, final, self._vocabulary, self._home)

    def said(self, words: Words) -> str:
        if words.text and not self._fixed:
            self.language = words.language
        return words.text


def _locale_language() -> str:
    code = (locale.getlocale()[0] or "").partition("_")[0].lower()
    code = _WHISPER_CALLS.get(code) or locale.normalize(code).partition("_")[0]
    return code if code in LANGUAGES else "en"
