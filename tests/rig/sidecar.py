"""The sidecar's sessions in the test's own process, with the test as the shell."""

import asyncio
import io
from dataclasses import dataclass, field
from itertools import count

from PIL import Image

from yuu_shell.folders import Home
from yuu_shell.settings import AgentSettings
from yuu_shell.sidecar.messages import Ask, Called, Configure, Done, Failed, Ready, Returned, Token
from yuu_shell.sidecar.profiles import Exchange, Picture
from yuu_shell.sidecar.sessions import Sessions

PROFILE = "canvas_orchestrator"
KEY = "sk-secret"


def settings_for(kind, model):
    """A backend's name, or "responses" for the `openai` one with a model that answers only there."""
    if kind == "local":
        return {"model": "SmolLM2-360M"}
    model.only_responses = kind == "responses"
    address = model.url.removesuffix("/v1") if kind == "anthropic" else model.url
    return {
        "backend": kind.replace("responses", "openai"),
        "model": "fake",
        "base_url": address,
        "api_key_env": "MY_KEY",
    }


def picture():
    file = io.BytesIO()
    Image.new("RGB", (8, 8), "red").save(file, "PNG")
    return Picture("image/png", file.getvalue())


@dataclass
class Answered:
    outcome: Done | Failed
    tokens: list[str] = field(default_factory=list)
    calls: list[Called] = field(default_factory=list)

    @property
    def text(self):
        assert isinstance(self.outcome, Done), self.outcome
        return "".join(self.tokens)

    @property
    def error(self):
        return self.outcome.error


class Sidecar:
    """Each tool that it is asked to run gives "result of NAME"."""

    def __init__(self, folder, **settings):
        self.home, self.settings, self.said = Home(folder, folder), settings, []
        self._news, self._requests = asyncio.Event(), count()

    async def __aenter__(self):
        loop = asyncio.get_running_loop()
        self._sessions = Sessions(lambda said: loop.call_soon_threadsafe(self._hear, said), self.home)
        self.configure()
        return self

    async def __aexit__(self, *_):
        await self._sessions.close()

    async def restart(self):
        await self.__aexit__()
        self.said.clear()
        await self.__aenter__()

    def configure(self, **settings):
        self.settings = settings or self.settings
        self.tell(Configure(AgentSettings(**self.settings)))

    def tell(self, message):
        self._sessions.obey(message)

    def heard(self, kind, **fields):
        return [s for s in self.said if isinstance(s, kind) and all(getattr(s, k) == v for k, v in fields.items())]

    async def hears(self, kind, **fields):
        while not (found := self.heard(kind, **fields)):
            self._news.clear()
            await self._news.wait()
        return found[-1]

    async def abilities(self):
        return (await self.hears(Ready)).abilities

    def begin(self, *exchanges, session="s", **options):
        request = str(next(self._requests))
        exchanges = [Exchange(exchange) if isinstance(exchange, str) else exchange for exchange in exchanges]
        self.tell(Ask(request, PROFILE, session, exchanges, **options))
        return request

    async def finish(self, request):
        outcome = await self.hears(Done | Failed, request=request)
        tokens = [token.text for token in self.heard(Token, request=request)]
        return Answered(outcome, tokens, self.heard(Called, request=request))

    async def ask(self, *exchanges, **options):
        return await self.finish(self.begin(*exchanges, **options))

    def _hear(self, said):
        self.said.append(said)
        self._news.set()
        if isinstance(said, Called):
            self.tell(Returned(said.call, f"result of {said.use.name}"))
