"""Tests a connection or signs in, in a process of its own: its imports would hold up the sidecar's streams."""

import asyncio
import tempfile
from collections.abc import Callable
from typing import IO

import msgspec

from yuu_shell.children import Child, python_module
from yuu_shell.credentials import Credential
from yuu_shell.folders import Home
from yuu_shell.parent import Parent
from yuu_shell.problem import Problem
from yuu_shell.settings import AgentSettings
from yuu_shell.sidecar.messages import Listed


class Errand(msgspec.Struct, frozen=True):
    dev: bool
    agent: AgentSettings
    key: str = ""
    sign_in: bool = False


class Visit(msgspec.Struct, frozen=True, tag=True):
    address: str


class Outcome(msgspec.Struct, frozen=True, tag=True):
    models: list[Listed] = []
    error: str = ""


async def run_errand(errand: Errand, log: IO[bytes], visit: Callable[[str], None] = lambda _: None) -> list[Listed]:
    """In the shell. Gives the models on offer. Cancelling it ends the process."""
    outcome: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()

    def hear(said: Visit | Outcome) -> None:
        visit(said.address) if isinstance(said, Visit) else outcome.set_result(said)

    with tempfile.TemporaryDirectory(prefix="yuu-", ignore_cleanup_errors=True) as scratch:
        decoder = msgspec.json.Decoder(Visit | Outcome)
        child = Child(python_module(__name__), decoder, hear, log, {"TMPDIR": scratch})
        await child.run(lambda: child.send(errand))
    if not outcome.done():
        raise Problem("That failed inside Yuu. yuu.log has the details.")
    if outcome.result().error:
        raise Problem(outcome.result().error)
    return outcome.result().models


async def _main(shell: Parent[Errand]) -> None:
    from yuu_shell.sidecar.backends.choice import check

    errand = await shell.next()
    home = Home.find(errand.dev)
    try:
        if errand.sign_in:
            from yuu_shell.sidecar.backends.copilot_sign_in import sign_in

            Credential(home, errand.agent).save(await sign_in(lambda address: shell.say(Visit(address))))
        shell.say(Outcome(await check(errand.agent, home, errand.key)))
    except Problem as problem:
        shell.say(Outcome(error=str(problem)))


if __name__ == "__main__":
    parent = Parent(msgspec.json.Decoder(Errand))
    parent.run(_main(parent))
