"""The loopback origin that serves the dictation page and answers its call."""

import asyncio
import secrets
from collections.abc import Callable

from aiohttp import web

from yuu_shell import folders, loopback, ports
from yuu_shell.dictation.connection import Connection
from yuu_shell.dictation.messages import (
    Configure,
    Connected,
    Hush,
    Inherit,
    Names,
    Owing,
    Request,
    ServiceSaid,
    Serving,
    Share,
    Speak,
    Status,
    Told,
)
from yuu_shell.dictation.models import Models
from yuu_shell.dictation.session import Session
from yuu_shell.dictation.speaker import LANGUAGES
from yuu_shell.dictation.tunnel import Tunnel
from yuu_shell.dictation.voice import Voice
from yuu_shell.scene.text import SPACED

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
        self._pages: dict[str, tuple[Connection, Session, asyncio.Task[str]]] = {}
        """Each page's connection and session, and the words that it leaves. Only it and its shell know the id."""

    async def start(self, port: int, canvas_port: int = 0) -> web.AppRunner:
        application = loopback.guarded_application(_MAX_OFFER, microphone_path="/", canvas_port=canvas_port)
        application.add_routes([*loopback.page_routes(folders.WEB / "dictation"), web.post("/offer", self._offer)])
        application.add_routes([web.get("/writing", _writing), *(_shared(name) for name in _FROM_THE_CANVAS)])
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
        gone = [id for id, (connection, *_) in self._pages.items() if connection.ended.is_set()]
        if len(self._pages) - len(gone) >= _MAX_SESSIONS:
            raise web.HTTPTooManyRequests(text=f"{_MAX_SESSIONS} dictation pages are open. Close one.")
        for id in gone[:-_MAX_SESSIONS]:
            self._pages.pop(id)[-1].cancel()
        offer, connection, id = await request.read(), Connection(), secrets.token_hex(16)
        try:
            answer = await connection.answer(offer.decode())
        except Exception as error:
            raise web.HTTPBadRequest(text="That is not an offer of one audio track.") from error
        self._models.prepare()
        session = Session(self._models, self._pace, self._voice, connection.outlet, connection.send)
        self._pages[id] = connection, session, asyncio.create_task(self._serve(id, connection, session))
        self._tunnel.admit(answer, connection.ended)
        return web.Response(text=answer, content_type="application/sdp")

    async def _serve(self, id: str, connection: Connection, session: Session) -> str:
        session.transcriber.reporting.add_done_callback(lambda _: connection.ended.set())

        def opened() -> None:
            self._sessions[id] = session
            connection.send(Connected(id))
            connection.send(Status("off"))
            session.hinder(self._hindrance)

        def obey(request: Request) -> None:
            if not isinstance(request, Inherit):
                session.obey(request)
            elif request.session != id and request.session in self._pages:
                earlier, its_session, words = self._pages.pop(request.session)
                # A page that has crashed is otherwise missed only after half a minute.
                earlier.ended.set()
                its_session.bequeath(session)
                session.transcriber.inherit(words)

        await connection.carry(opened, obey, session.hear)
        self._sessions.pop(id, None)
        session.end_call()
        return await session.transcriber.leave()


async def _writing(_: web.Request) -> web.Response:
    return web.json_response({"languages": LANGUAGES, "spaced": SPACED.pattern})


def _shared(name: str) -> web.RouteDef:
    [route] = (route for route in loopback.page_routes(folders.WEB / "canvas") if f"canvas{route.path}" == name)
    return web.get(f"/{name}", route.handler)
