"""How well some words fit each conversation: by meaning once the embeddings are loaded, and by shared words always."""

import asyncio
import functools
import tomllib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from yuu_shell.background import in_background, joined
from yuu_shell.notices import Notices
from yuu_shell.orchestrator.wording import subject_words
from yuu_shell.problem import Problem
from yuu_shell.runtimes.downloads import Progress
from yuu_shell.scene.search import fold

if TYPE_CHECKING:
    from yuu_shell.runtimes.meaning import Meaning, Vector

LEANING = Path(__file__).with_name("leaning.toml")
"""A measure of a meaning that is near 1 for a follow-up, and near -1 for a new subject."""
_PASSAGE = 600
_SPARE = 200
"""How many topics stay known besides those in view. Every turn makes a new one, of about 14 kB."""
_SHARED_WORDS = 0.25
"""What it adds to have every word of the thought's subject."""


class Topic(NamedTuple):
    """What a conversation is called, and some of what was said in it."""

    title: str
    exchanges: tuple[tuple[str, str], ...]


class Relevance:
    def __init__(self, notices: Notices, changed: Callable[[], None]) -> None:
        self._notices, self._changed = notices, changed
        self._meaning: Meaning | None = None
        self._vectors: dict[Topic, Vector] = {}
        self._words: dict[Topic, tuple[set[str], set[str]]] = {}
        self._loading: asyncio.Task[None] | None = None
        self._learning: asyncio.Task[None] | None = None
        self._wanted: Sequence[Topic] = ()

    @property
    def loading(self) -> bool:
        return bool(self._loading and not self._loading.done())

    def load(self) -> asyncio.Task[None]:
        if not self._loading or (self._loading.done() and not self._meaning):
            self._loading = asyncio.create_task(self._load())
            self._loading.add_done_callback(lambda _: self._changed())
        return self._loading

    def learn(self, topics: Sequence[Topic]) -> None:
        """In the background. Until then, they go by shared words."""
        self._wanted, wanted = topics, set(topics)
        for known in (self._vectors, self._words):
            for stale in [topic for topic in known if topic not in wanted][:-_SPARE]:
                del known[stale]
        if self._meaning and not self._learning and any(topic not in self._vectors for topic in topics):
            self._learning = asyncio.create_task(self._learn(self._meaning))

    async def know(self, topics: Sequence[Topic]) -> None:
        if topics:
            await joined(self._loading or self.load())
            self.learn(topics)
        if self._learning:
            await joined(self._learning)

    def nearness(self, text: str, topic: Topic) -> list[float] | None:
        """To each of its passages, once they are known."""
        vectors = self._vectors.get(topic)
        return None if vectors is None else (vectors @ self._meaning_of(text)).tolist()

    def words(self, topic: Topic) -> tuple[set[str], set[str]]:
        """Those of its title, and all."""
        if topic not in self._words:
            said = " ".join(text[: 8 * _PASSAGE] for exchange in topic.exchanges for text in exchange)
            self._words[topic] = subject_words(fold(topic.title)), subject_words(fold(f"{topic.title} {said}"))
        return self._words[topic]

    def leaning(self, text: str) -> float:
        return float(self._meaning_of(text) @ self._weights + self._offset) if self._meaning else 0

    async def _load(self) -> None:
        loop = asyncio.get_running_loop()

        def report(step: Progress) -> None:
            loop.call_soon_threadsafe(self._notices.progress, "routing", step)

        def load() -> tuple[Meaning, list[float], float]:
            from yuu_shell.runtimes.meaning import Meaning

            leaning = tomllib.loads(LEANING.read_text("utf-8"))
            return Meaning(report), leaning["weights"], leaning["offset"]

        try:
            self._meaning, self._weights, self._offset = await in_background(load)
        except Problem as problem:
            self._notices.error(
                "routing", f"{problem} Until then, thoughts go by shared words.", retry="routing.reload"
            )
            return
        self._meaning_of = functools.lru_cache(16)(self._meaning.of)
        self._notices.clear("routing")
        self.learn(self._wanted)

    async def _learn(self, meaning: Meaning) -> None:
        def read(topics: list[Topic]) -> dict[Topic, Vector]:
            return {topic: meaning.together(_passages(topic)) for topic in topics}

        try:
            while unknown := [topic for topic in self._wanted if topic not in self._vectors][:16]:
                self._vectors.update(await in_background(functools.partial(read, unknown)))
        finally:
            self._learning = None
            self._changed()


class Fit(NamedTuple):
    relevance: Relevance
    topics: dict[str, Topic]
    all_titles: Callable[[], Iterable[str]]

    def about(self, text: str, english: bool) -> dict[str, float]:
        words, scores = subject_words(text), {}
        for id, topic in self.topics.items():
            shared = len(words & self.relevance.words(topic)[1]) / max(len(words), 2)
            near = self.relevance.nearness(text, topic) if english else None
            scores[id] = shared if near is None else max(near) + _SHARED_WORDS * shared
        return scores

    def called(self, name: str) -> dict[str, float]:
        """A word of its title names it, however the recogniser has split that word."""
        words, scores = subject_words(name), {}
        for id, topic in self.topics.items():
            in_title, anywhere = self.relevance.words(topic)
            joined = any(len(word) > 4 and word in name.replace(" ", "") for word in in_title)
            shared = (len(words & in_title) + joined / 2 + len(words & anywhere) / 2) / len(words)
            near = self.relevance.nearness(name, topic)
            scores[id] = shared * 0.6 + (max(near[:2]) if near else 0)
        return scores

    def is_a_title(self, name: str) -> bool:
        words = subject_words(name)
        return any(words & subject_words(fold(title)) for title in self.all_titles())

    def leaning(self, text: str) -> float:
        return self.relevance.leaning(text)


def _passages(topic: Topic) -> list[str]:
    """Its title, the whole, and each exchange under the title."""
    said = [f"{thought[:_PASSAGE]} {reply[:_PASSAGE]}" for thought, reply in topic.exchanges]
    return [topic.title, *dict.fromkeys([f"{topic.title}. {' '.join(said)}", *(f"{topic.title}. {s}" for s in said)])]
