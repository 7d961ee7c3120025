"""The loopback origin that serves the dictation page and answers its call."""

import asyncio
from collections.abc import Callable

from aiohttp import web

from yuu_shell import folders, loopback, ports
from yuu_shell.dictation.messages import Configure, Hush, Names, Owing, ServiceSaid, Serving, Share, Speak, Told
from yuu_shell.dictation.models import Models
from yuu_shell.dictation.session import Session
from yuu_shell.dictation.speaker import LANGUAGES
from yuu_shell.dictation.tunnel import Tunnel
from yuu_shell.dictation.voice import Voice

_MAX_OFFER = 64 << 10
_MAX_SESSIONS = 16
_FROM_THE_CANVAS = ("canvas/dom.js", "canvas/styles/base.css")
_PACE, _SLOW_PACE = 0.35, 1.2


class Service:
    def __init__(self, say: Callable[[ServiceSaid], None]) -> None:
        self._say = say
        loop = asyncio.get_running_loop()
        self._models = Models(say, lambda text: loop.call_soon_threadsafe(self._remark, text))
        self._sharing, self._hindrance = False, ""
        self._tunnel = Tunnel()
        self._sessions: dict[str, Session] = {}

    async def start(self, port: int, canvas_port: int = 0) -> web.AppRunner:
        application = loopback.guarded_application(_MAX_OFFER, microphone_path="/", canvas_port=canvas_port)
        application.add_routes([*loopback.page_routes(folders.WEB / "dictation"), web.post("/offer", self._offer)])
        application.add_routes([web.get("/languages", _languages), *(_shared(name) for name in _FROM_THE_CANVAS)])
        runner = await loopback.prepare(application)
        assert runner.server
        await self._tunnel.serve(listener := ports.listen(port), runner.server)
        self._say(Serving(listener.getsockname()[1]))
        return runner

    def obey(self, message: Told) -> None:
        match message:
            case Share(on):
                self._sharing = on
            case Names(id, names) if session := self._sessions.get(id):
                session.speaker.sees(names)
            case Speak(id) | Owing(id) | Hush(id) if (session := self._sessions.get(id)) and session.call:
                session.call.obey(message)
            case Configure(settings, _, load_now):
                self._models.configure(settings, load_now)
                for session in self._sessions.values():
                    session.speaker.configure(settings)

    def _voice(self) -> Voice:
        return Voice(self._models.settings, self._say)

    def _pace(self) -> float:
        return _SLOW_PACE if self._sharing or self._models.settings.base_url else _PACE

    def _remark(self, text: str) -> None:
        self._hindrance = text
        for session in self._sessions.values():
            session.hinder(text)

    async def _offer(self, request: web.Request) -> web.Response:
        if len(self._sessions) >= _MAX_SESSIONS:
            raise web.HTTPTooManyRequests(text=f"{_MAX_SESSIONS} dictation pages are open. Close one.")
        offer, session = await request.read(), Session(self._models, self._pace, self._voice)
        try:
            answer = await session.answer(offer.decode())
        except Exception as error:
            raise web.HTTPBadRequest(text="That is not an offer of one audio track.") from error
        self._models.prepare()
        session.hinder(self._hindrance)
        self._sessions[session.id] = session
        running = session.start()
        running.add_done_callback(lambda _: self._sessions.pop(session.id))
        self._tunnel.admit(answer, running)
        return web.Response(text=answer, content_type="application/sdp")


async def _languages(_: web.Request) -> web.Response:
    return web.json_response(LANGUAGES)


def _shared(name: str) -> web.RouteDef:
    [route] = (route for route in loopback.page_routes(folders.WEB / "canvas") if f"canvas{route.path}" == name)
    return web.get(f"/{name}", route.handler)
