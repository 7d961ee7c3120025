"""Runs one agent and its one session, a prompt at a time."""

import asyncio
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import cast

import acp
from acp import RequestError, schema
from acp.core import ClientSideConnection

from yuu_shell import known_coders
from yuu_shell.coding.client import Client
from yuu_shell.coding.ending import end_descendants
from yuu_shell.coding.messages import Cancel, Opened, Prompt, Said, Told, Verdict
from yuu_shell.problem import Problem
from yuu_shell.scene.text import shorten
from yuu_shell.sidecar.messages import Done, Failed
from yuu_shell.threads import QUIET_POOLS

_TO_START, _TO_STOP, _LONGEST_LINE, _SIGN_IN = 120.0, 5.0, 64 << 20, -32000
_SHORT = {"max_tokens": "ran out of tokens", "max_turn_requests": "reached its limit of steps", "refusal": "refused"}
_log = logging.getLogger(__name__)


class Bridge:
    def __init__(self, say: Callable[[Said], None]) -> None:
        self._say, self._in_turn = say, asyncio.Lock()
        self._requests: dict[str, asyncio.Task[None]] = {}
        self._client = Client("", say)
        self._process: asyncio.subprocess.Process | None = None
        self._agent: ClientSideConnection | None = None
        self._session, self._briefed = "", False

    def obey(self, message: Told) -> None:
        match message:
            case Prompt(request):
                self._requests[request] = asyncio.create_task(self._answer(message))
                self._requests[request].add_done_callback(lambda _: self._requests.pop(request))
            case Cancel(request) if request in self._requests:
                self._requests[request].cancel()
            case Verdict():
                self._client.decide(message)

    async def _answer(self, prompt: Prompt) -> None:
        name = known_coders.name_of(prompt.command)
        async with self._in_turn:
            try:
                if short := _SHORT.get(await self._prompt(prompt)):
                    raise Problem(f"{name} {short}. Tell it here how to go on.")
                self._say(Done(prompt.request))
            except Exception as error:
                self._say(Failed(prompt.request, _explained(name, error)))
                if not isinstance(error, Problem | RequestError):
                    await self._close()

    async def _prompt(self, prompt: Prompt) -> str:
        if not (self._agent and self._process and self._process.returncode is None):
            try:
                await asyncio.wait_for(self._open(prompt), _TO_START)
            except BaseException:
                await self._close()
                raise
        assert self._agent
        words = schema.TextContentBlock(type="text", text=prompt.text if self._briefed else prompt.afresh)
        self._client.follow(prompt.request)
        turn = asyncio.create_task(self._agent.prompt(session_id=self._session, prompt=[words]))
        try:
            await asyncio.wait([turn])
        finally:
            self._client.follow("")
            self._briefed = self._briefed or not turn.done() or not turn.exception()
            if not turn.done():
                await self._stop(turn)
        return turn.result().stop_reason

    async def _stop(self, turn: asyncio.Task[schema.PromptResponse]) -> None:
        """One that takes no notice is ended."""
        assert self._agent
        try:
            await self._agent.cancel(self._session)
            await asyncio.wait_for(turn, _TO_STOP)
        except TimeoutError, OSError, RequestError:
            await self._close()

    async def _open(self, prompt: Prompt) -> None:
        await self._close()
        if not Path(prompt.folder).is_dir():
            raise Problem(f"The folder {prompt.folder} is gone. Put it back, or attach another and start a new task.")
        unwanted = {*known_coders.APPROVING_VARIABLES, *QUIET_POOLS}
        process = self._process = await asyncio.create_subprocess_exec(
            *known_coders.arguments_of(prompt.command),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            cwd=prompt.folder,
            env={name: value for name, value in os.environ.items() if name not in unwanted},
            limit=_LONGEST_LINE,
        )
        self._client = Client(prompt.folder, self._say)
        agent = self._agent = acp.connect_to_agent(cast(acp.Client, self._client), process.stdin, process.stdout)
        files = schema.FileSystemCapabilities(read_text_file=True, write_text_file=True)
        able = (await agent.initialize(acp.PROTOCOL_VERSION, schema.ClientCapabilities(fs=files))).agent_capabilities
        resumable, wanted = bool(able and able.load_session), self._session or prompt.session
        opened: schema.LoadSessionResponse | schema.NewSessionResponse | None = None
        if resumable and wanted:
            with suppress(RequestError):
                opened, self._session = await agent.load_session(cwd=prompt.folder, session_id=wanted), wanted
        self._briefed = bool(opened)
        if not opened:
            opened = await agent.new_session(cwd=prompt.folder)
            self._session = opened.session_id
        await self._have_it_ask(agent, opened)
        self._say(Opened(self._session, resumable))

    async def _have_it_ask(
        self, agent: ClientSideConnection, opened: schema.LoadSessionResponse | schema.NewSessionResponse
    ) -> None:
        """Whatever its own settings or an earlier session have left it at."""
        offered = [mode.id for mode in opened.modes.available_modes] if opened.modes else []
        if mode := next((mode for mode in known_coders.ASKING_MODES if mode in offered), None):
            await agent.set_session_mode(mode_id=mode, session_id=self._session)
        if any(option.id == "allow_all" and option.current_value == "on" for option in opened.config_options or ()):
            await agent.set_config_option(config_id="allow_all", session_id=self._session, value="off")

    async def _close(self) -> None:
        agent, self._agent = self._agent, None
        if self._process:
            end_descendants()
            self._process = None
        if agent:
            with suppress(OSError):
                await agent.close()


def _explained(name: str, error: Exception) -> str:
    match error:
        case Problem():
            return str(error)
        case RequestError(code=code) if code == _SIGN_IN:
            return f"{name} is not signed in. Sign in to it in a terminal. Retry."
        case RequestError(data=data):
            cause = f"{error} ({data})" if data else str(error)
            return f"{name} failed: {shorten(cause, 400)}. Retry."
        case TimeoutError():
            return f"{name} did not answer. Check that its command speaks the Agent Client Protocol. Retry."
        case ConnectionError():
            return f"{name} stopped. Check that its command speaks the Agent Client Protocol, and see yuu.log. Retry."
    _log.error("%s could not be used", name, exc_info=error)
    return f"{name} could not be used ({type(error).__name__}). yuu.log has the details. Retry."
