"""The canvas's loopback server: the page for anyone, the user's data for whoever has this run's secret."""

import asyncio
import functools
import logging
import secrets
import zipfile
from collections.abc import AsyncIterator, Callable
from importlib import resources

import msgspec
from aiohttp import WSMsgType, web

from yuu_shell import folders, loopback
from yuu_shell.background import in_background
from yuu_shell.browsing.cards import WebCards
from yuu_shell.browsing.serving import serve_cards
from yuu_shell.problem import Problem
from yuu_shell.store.catalog import Catalog
from yuu_shell.user_files import MAX_FILE
from yuu_shell.window.page import Canvas, Page
from yuu_shell.window.pages import Pages

# A file comes in base64.
_MAX_REQUEST = MAX_FILE * 4 // 3 + (1 << 20)
_BETWEEN_UPDATES = 0.002

Answer = Callable[[bytes], AsyncIterator[object]]


class CanvasServer:
    def __init__(self, pages: Pages, canvas: Canvas, answer: Answer, catalog: Catalog, web_cards: WebCards) -> None:
        self._web_cards = web_cards
        self._pages, self._canvas, self._answer, self._catalog = pages, canvas, answer, catalog

    async def start(self, frames_dictation: bool) -> web.AppRunner:
        application = loopback.guarded_application(_MAX_REQUEST, frames_dictation=frames_dictation)
        application.add_routes(loopback.page_routes(folders.WEB / "canvas"))
        application.add_routes(
            [
                web.get("/icons/{name}", _icon),
                web.get("/socket", self._socket),
                web.get("/web-pages", self._web_pages),
                web.post("/api", self._api),
                web.get("/pictures/{digest}/{longest:256|2048}", self._picture),
                web.get(r"/pictures/{digest}/{longest:2048}/{page:\d{1,5}}", self._picture),
            ]
        )
        return await loopback.serve(application, self._pages.listener)

    def _admit(self, offered: str) -> None:
        if not secrets.compare_digest(offered.encode(errors="replace"), self._pages.secret.encode()):
            raise web.HTTPUnauthorized(text="That is not this run's secret. `yuu status` prints the address.")

    def _admit_bearer(self, request: web.Request) -> None:
        self._admit(request.headers.get("Authorization", "").removeprefix("Bearer "))

    async def _api(self, request: web.Request) -> web.StreamResponse:
        self._admit_bearer(request)
        body = await request.read()
        response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})
        await response.prepare(request)
        async for line in self._answer(body):
            await response.write(msgspec.json.encode(line) + b"\n")
        return response

    async def _picture(self, request: web.Request) -> web.Response:
        self._admit_bearer(request)

        def render() -> web.Response:
            from yuu_shell.store.pictures import rendered

            digest = request.match_info["digest"]
            if (data := self._web_cards.kept.read(digest) or self._catalog.read(digest)) is None:
                raise Problem("This picture is not in the catalog.")
            page = int(request.match_info.get("page", 0))
            encoded, media_type, pages = rendered(data, int(request.match_info["longest"]), page)
            return web.Response(body=encoded, content_type=media_type, headers={"Pages": str(pages)})

        try:
            return await in_background(render)
        except Problem as problem:
            raise web.HTTPNotFound(text=str(problem)) from problem

    async def _accept(self, request: web.Request) -> web.WebSocketResponse:
        # The one header that a page can set on a WebSocket.
        self._admit(request.headers.get("Sec-WebSocket-Protocol", ""))
        socket = web.WebSocketResponse(protocols=[self._pages.secret], max_msg_size=_MAX_REQUEST, compress=False)
        await socket.prepare(request)
        return socket

    async def _web_pages(self, request: web.Request) -> web.StreamResponse:
        await serve_cards(self._web_cards, socket := await self._accept(request))
        return socket

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        socket = await self._accept(request)
        page = Page(self._canvas)
        self._pages.open.append(page)
        updating = asyncio.create_task(_send_updates(page, socket))
        try:
            async for message in socket:
                if message.type is WSMsgType.TEXT:
                    page.obey(message.data)
                    self._pages.refresh()
        finally:
            updating.cancel()
            self._pages.open.remove(page)
            page.close()
        return socket


async def _send_updates(page: Page, socket: web.WebSocketResponse) -> None:
    clock = asyncio.get_running_loop().time
    while await page.stale.wait() and not socket.closed:
        started = clock()
        try:
            update = msgspec.json.encode(page.update())
        except Exception:
            logging.getLogger(__name__).exception("An update for the page could not be made")
            continue
        cost = clock() - started
        try:
            await socket.send_frame(update, WSMsgType.TEXT)
        except ConnectionError:
            return
        # However long a reply has grown, drawing it never takes more than half the shell's time.
        await asyncio.sleep(max(_BETWEEN_UPDATES, min(cost, 0.1)))


@functools.cache
def _icons() -> zipfile.ZipFile:
    return zipfile.ZipFile(str(resources.files("lucide") / "lucide.zip"))


async def _icon(request: web.Request) -> web.Response:
    try:
        drawing = _icons().read(request.match_info["name"])
    except KeyError as error:
        raise web.HTTPNotFound from error
    drawing = drawing.replace(b"<svg", b'<svg xmlns="http://www.w3.org/2000/svg"', b"xmlns" not in drawing)
    return web.Response(body=drawing, content_type="image/svg+xml", headers={"Cache-Control": "max-age=86400"})
