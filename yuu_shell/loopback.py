"""What both loopback servers share: who may ask, and what their pages may do."""

import socket
from collections.abc import Awaitable, Callable
from pathlib import Path

from aiohttp import web

from yuu_shell.neighbours import is_another_user
from yuu_shell.ports import HOST

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


def guarded_application(
    max_request: int, microphone_path: str | None = None, canvas_port: int = 0, frames_dictation: bool = False
) -> web.Application:
    """Only the page at `microphone_path` may have the microphone, and none may have the camera.

    Only the canvas at `canvas_port` may frame these pages. One that `frames_dictation` has the microphone as well,
    because a browser lets a frame have only what its parent has.
    """
    ancestors = " ".join(f"http://{host}" for host in _hosts(canvas_port)) if canvas_port else "'none'"
    # A page may be served before the dictation service has its port.
    frames = f"http://{HOST}:*" if frames_dictation else "'none'"

    async def restrict(request: web.Request, response: web.StreamResponse) -> None:
        hears = request.path == microphone_path
        listeners = f'self "{frames}"' if frames_dictation else "self" if hears else ""
        old_rule = "" if frames_dictation else "; microphone " + ("'self'" if hears else "'none'")
        # Chromium 66 does not count ws: as 'self', and has only the older of the two feature headers.
        sockets = f"ws://{request.host}" if request.host in _own_hosts(request) else ""
        response.headers.update(
            {
                "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
                f"img-src 'self' blob:; connect-src 'self' {sockets}; base-uri 'none'; form-action 'none'; "
                f"frame-src {frames}; frame-ancestors {ancestors}",
                "Feature-Policy": f"camera 'none'{old_rule}",
                "Permissions-Policy": f"camera=(), microphone=({listeners})",
                "Cross-Origin-Resource-Policy": "same-origin",
                "X-Content-Type-Options": "nosniff",
                "Referrer-Policy": "same-origin",
            }
        )
        response.headers.setdefault("Cache-Control", "no-store")

    # The page that hears needs no secret, yet has the user's vocabulary, processor and perhaps a paid server.
    guards = [_own_origin_only, _own_user_only] if microphone_path else [_own_origin_only]
    application = web.Application(middlewares=[_may_hang_up, *guards], client_max_size=max_request)
    application.on_response_prepare.append(restrict)
    return application


def page_routes(folder: Path) -> list[web.RouteDef]:
    """Each file of a page under its own name, and `index.html` as `/`."""

    def route(file: Path) -> web.RouteDef:
        async def serve(_: web.Request) -> web.Response:
            return web.Response(body=file.read_bytes(), content_type=_TYPES[file.suffix], charset="utf-8")

        return web.get("/" + file.relative_to(folder).as_posix().removesuffix("index.html"), serve)

    return [route(file) for file in folder.rglob("*") if file.suffix in _TYPES]


async def prepare(application: web.Application) -> web.AppRunner:
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.2, handler_cancellation=True)
    await runner.setup()
    return runner


async def serve(application: web.Application, listener: socket.socket) -> web.AppRunner:
    runner = await prepare(application)
    await web.SockSite(runner, listener).start()
    return runner


def _own_hosts(request: web.Request) -> tuple[str, str]:
    return _hosts(request.get_extra_info("sockname", (HOST, 0))[1])


def _hosts(port: int) -> tuple[str, str]:
    return f"{HOST}:{port}", f"localhost:{port}"


@web.middleware
async def _may_hang_up(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A page that has died, or a command that was interrupted, is no fault to log."""
    try:
        return await handler(request)
    except ConnectionResetError as error:
        raise web.HTTPGone from error


@web.middleware
async def _own_origin_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A foreign Host is DNS rebinding; a foreign Origin is another site's page."""
    own = f"http://{request.host}"
    if request.host not in _own_hosts(request) or request.headers.get("Origin", own) != own:
        raise web.HTTPForbidden(
            text=f"Yuu answers only its own pages, at its own address, {_own_hosts(request)[0]}. "
            "Over ssh, forward that port under the same number."
        )
    return await handler(request)


@web.middleware
async def _own_user_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    ends = [request.get_extra_info(name) for name in ("peername", "sockname")]
    if not all(ends) or is_another_user(*ends):
        raise web.HTTPForbidden(text="This Yuu is another user's. Start your own with `yuu dictation`.")
    return await handler(request)
