"""The loopback origin that serves the dictation page and answers its call."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from aiohttp import web

from yuu_shell import folders, loopback, ports
from yuu_shell.dictation.audio import RATE, Samples
from yuu_shell.dictation.messages import Loaded, ServiceSaid, Serving, Share, Told
from yuu_shell.dictation.recogniser import WORKERS, Recogniser, load_recogniser
from yuu_shell.dictation.session import Session
from yuu_shell.problem import Problem
from yuu_shell.settings import SpeechSettings

_MAX_OFFER = 64 << 10
_MAX_SESSIONS = 16


class Service:
    def __init__(self, say: Callable[[ServiceSaid], None]) -> None:
        self._say = say
        self._settings = SpeechSettings()
        self._loading: asyncio.Task[None] | None = None
        self._sharing = False
        self._loaded = asyncio.Event()
        self._recogniser: Recogniser
        self._workers = ThreadPoolExecutor(WORKERS)
        self._sessions: dict[str, asyncio.Task[None]] = {}

    async def start(self, port: int) -> web.AppRunner:
        application = loopback.guarded_application(_MAX_OFFER, microphone_path="/")
        application.add_routes([*loopback.page_routes(folders.WEB / "dictation"), web.post("/offer", self._offer)])
        runner = await loopback.serve(application, listener := ports.listen(port))
        self._say(Serving(listener.getsockname()[1]))
        return runner

    def obey(self, message: Told) -> None:
        if isinstance(message, Share):
            self._sharing = message.on
            return
        self._settings = message.speech
        if self._loading:
            self._loading.cancel()
        if self._loading or message.load_now:
            self._loading = asyncio.create_task(self._load())

    async def _load(self) -> None:
        try:
            recogniser = await asyncio.to_thread(load_recogniser, self._settings, self._say)
        except Problem as problem:
            self._say(Loaded(str(problem)))
            return
        # The first decode allocates its buffers. Let that not be the user's.
        await asyncio.to_thread(recogniser.transcribe, np.zeros(RATE // 10, np.float32), False)
        self._recogniser = recogniser
        self._loaded.set()
        self._say(Loaded())

    async def _decode(self, samples: Samples, final: bool) -> str:
        """Speech that comes before the model waits for it."""
        self._loading = self._loading or asyncio.create_task(self._load())
        await self._loaded.wait()
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._workers, self._recogniser.transcribe, samples, final)

    async def _offer(self, request: web.Request) -> web.Response:
        if len(self._sessions) >= _MAX_SESSIONS:
            raise web.HTTPTooManyRequests(text=f"{_MAX_SESSIONS} dictation pages are open. Close one.")
        offer, session = await request.read(), Session(self._decode, lambda: self._sharing)
        try:
            answer = await session.answer(offer.decode())
        except Exception as error:
            raise web.HTTPBadRequest(text="That is not an offer of one audio track.") from error
        self._sessions[session.id] = asyncio.create_task(session.run())
        self._sessions[session.id].add_done_callback(lambda _: self._sessions.pop(session.id))
        return web.Response(text=answer, content_type="application/sdp")
