"""Carries frames to a window's cards, and its mouse and keys to their pages."""

import asyncio
from contextlib import suppress

import msgspec
from aiohttp import WSMsgType, web

from yuu_shell.browsing.cards import WebCards
from yuu_shell.browsing.messages import FromCard, Showing, Shown
from yuu_shell.browsing.viewer import Viewer

_from_card = msgspec.json.Decoder(FromCard)


async def serve_cards(cards: WebCards, socket: web.WebSocketResponse) -> None:
    async def send() -> None:
        with suppress(ConnectionError):
            async for message in viewer.outgoing():
                if isinstance(message, bytes):
                    await socket.send_bytes(message)
                else:
                    await socket.send_frame(msgspec.json.encode(message), WSMsgType.TEXT)

    cards.viewers.append(viewer := Viewer())
    sending = asyncio.create_task(send())
    try:
        async for received in socket:
            # Half a surrogate pair, in what was pasted, is no reason to stop showing pages.
            with suppress(msgspec.DecodeError):
                match _from_card.decode(received.data) if received.type is WSMsgType.TEXT else None:
                    case Showing(shown):
                        new, viewer.cards = shown.keys() - viewer.cards.keys(), shown
                        for id in new:
                            cards.introduce(viewer, id)
                        cards.look_again()
                    case Shown(id):
                        viewer.drew(id)
                    case message if message and not isinstance(message, Showing | Shown):
                        cards.obey(message)
    finally:
        sending.cancel()
        cards.viewers.remove(viewer)
        cards.look_again()
