"""How the clients of hosted models use HTTP."""

from collections.abc import AsyncIterator
from typing import Any

import httpx2

from yuu_shell.problem import Problem
from yuu_shell.settings import on_this_machine

MAX_LINE, MAX_RESPONSE = 16 << 20, 256 << 20
TIMEOUT = httpx2.Timeout(None, connect=10)
"""A reply watches for silence itself."""


def options(address: str) -> dict[str, Any]:
    return {"trust_env": not on_this_machine(address), "event_hooks": {"response": [_bound]}}


async def _bound(response: httpx2.Response) -> None:
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    response.stream = _Bounded(response.stream)


class _Bounded(httpx2.AsyncByteStream):
    """The clients would hold a line, or a tool's arguments, of any length."""

    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        line = whole = 0
        async for piece in self._stream:
            line, whole = 0 if b"\n" in piece else line + len(piece), whole + len(piece)
            if line > MAX_LINE or whole > MAX_RESPONSE:
                raise Problem(
                    f"The server's answer passed the limit of {MAX_LINE >> 20} MB in a line or {MAX_RESPONSE >> 20} MB "
                    "in all. Retry, or check the model and the address in Settings."
                )
            yield piece

    async def aclose(self) -> None:
        await self._stream.aclose()
