"""The DevTools protocol over a pair of pipes: JSON messages, each ended by a zero byte."""

import asyncio
import itertools
import json
import logging
import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import IO, Any

Fields = dict[str, Any]
LONGEST_MESSAGE = 64 << 20


class Refused(Exception):
    """The browser would not do it, or is gone. A page can change under any call, so that is seldom a fault."""


def messages_in(chunks: Iterable[bytes], longest: int = LONGEST_MESSAGE) -> Iterator[bytes]:
    """One that is too long is left out."""
    held = bytearray()
    for chunk in chunks:
        *ends, rest = chunk.split(b"\0")
        for end in ends:
            if len(held) + len(end) <= longest:
                yield bytes(held + end)
            held.clear()
        held += rest if len(held) <= longest else b""


class DevTools:
    def __init__(self, to_browser: IO[bytes], from_browser: IO[bytes], hear: Callable[[str, str, Fields], None]):
        """`hear` gets each event's session, name and parameters."""
        self._hear, self._loop = hear, asyncio.get_running_loop()
        self._numbers = itertools.count(1)
        self._waiting: dict[int, tuple[str, asyncio.Future[Fields]]] = {}
        self._outgoing: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.gone = asyncio.Event()
        threading.Thread(target=self._write, args=[to_browser], daemon=True).start()
        threading.Thread(target=self._read, args=[from_browser], daemon=True).start()

    def tell(self, method: str, session: str = "", /, **parameters: object) -> int:
        """Without waiting for the answer."""
        number = next(self._numbers)
        message = {"id": number, "method": method, "params": parameters} | ({"sessionId": session} if session else {})
        self._outgoing.put(json.dumps(message).encode() + b"\0")
        return number

    async def call(self, method: str, session: str = "", /, **parameters: object) -> Fields:
        if self.gone.is_set():
            raise Refused("The browser is gone")
        number, answer = self.tell(method, session, **parameters), self._loop.create_future()
        self._waiting[number] = session, answer
        try:
            result: Fields = await answer
            return result
        finally:
            del self._waiting[number]

    def close(self) -> None:
        self._outgoing.put(b"")

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while message := self._outgoing.get():
                pipe.write(message)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        # The loop may have closed by then.
        with suppress(RuntimeError):
            with suppress(OSError), pipe:
                for message in messages_in(iter(lambda: pipe.read(1 << 20), b"")):
                    # A page's strings can hold half a surrogate pair, which msgspec refuses.
                    with suppress(ValueError):
                        self._loop.call_soon_threadsafe(self._take, json.loads(message.decode(errors="replace")))
            self._loop.call_soon_threadsafe(self._end)

    def _take(self, message: Fields) -> None:
        if "method" in message:
            if message["method"] == "Target.detachedFromTarget":
                self._give_up(message["params"]["sessionId"])
            self._hear(message.get("sessionId", ""), message["method"], message.get("params", {}))
        elif (waiting := self._waiting.get(message.get("id", 0))) and not waiting[1].done():
            if "error" in message:
                waiting[1].set_exception(Refused(message["error"].get("message", "")))
            else:
                waiting[1].set_result(message["result"])
        elif "error" in message:
            logging.getLogger(__name__).debug("The browser refused a message: %s", message["error"])

    def _end(self) -> None:
        self.gone.set()
        self.close()
        self._give_up(None)

    def _give_up(self, only: str | None) -> None:
        for session, answer in self._waiting.values():
            if only in (None, session) and not answer.done():
                answer.set_exception(Refused("The page is gone"))
