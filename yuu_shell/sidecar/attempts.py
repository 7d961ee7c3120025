"""The one layer of retry. A turn that has begun to stream, or has run a tool, is never repeated."""

import asyncio
import re
from collections.abc import Callable

from yuu_shell.sidecar.backends.backend import Backend, Feature, Request
from yuu_shell.sidecar.faults import Fault, TooLong
from yuu_shell.sidecar.history import History
from yuu_shell.sidecar.reply import Reply

PAUSES = (0.25, 1.0)
LONGEST_WAIT = 30.0
_NAMED: dict[Feature, str] = {
    "schema": r"schema|response_format|text\.format|output_config|structured output|grammar",
    "pictures": r"image|vision|multi-?modal",
    "tools": r"not support (tool|function)|tool(s| use| calling) (is|are) not supported|enable-auto-tool-choice",
}


async def answer(backend: Backend, history: History, reply: Reply, retrying: Callable[[str, float], None]) -> None:
    await history.fit()
    pauses = iter(PAUSES)
    left_out: dict[Feature, Fault] = {}
    while True:
        request = history.request().without(*left_out)
        try:
            await backend.reply(request, reply)
            history.keep()
            break
        except TooLong:
            if reply.begun or not await history.shrink():
                raise
        except Fault as fault:
            if reply.begun:
                raise
            if feature := _rejected(request, fault):
                left_out[feature] = fault
                retrying(str(fault), 0)
            elif fault.wait is not None and fault.wait <= LONGEST_WAIT and (pause := next(pauses, 0)):
                retrying(str(fault), fault.wait or pause)
                await asyncio.sleep(fault.wait or pause)
                if backend.closed:
                    raise
            else:
                raise
    for feature, rejection in left_out.items():
        # One picture that is too large does not show that the model is blind.
        if re.search(r"support|multi-?modal|enable-auto", rejection.said, re.IGNORECASE):
            backend.lacks(feature)


def _rejected(request: Request, fault: Fault) -> Feature | None:
    """The part of the request that the server would not take. Servers word that in every way."""
    if fault.status not in (400, 404, 415, 422, 500, 501):
        return None
    for feature, pattern in _NAMED.items():
        if request.uses(feature) and re.search(pattern, fault.said, re.IGNORECASE):
            return feature
    return "schema" if request.uses("schema") and fault.status in (400, 422) else None
