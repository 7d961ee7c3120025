"""Commands that choose the model. Settings, in the window, is a form for them."""

import asyncio
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from typing import IO

import msgspec

from yuu_shell import providers
from yuu_shell.background import in_background
from yuu_shell.commands.table import Commands
from yuu_shell.credentials import Credential, checked
from yuu_shell.folders import Home
from yuu_shell.notices import Cue
from yuu_shell.orchestrator.agents import Agents
from yuu_shell.problem import Problem
from yuu_shell.settings import AgentSettings, BackendName, save_settings, with_agent
from yuu_shell.sidecar.errand import Errand, run_errand
from yuu_shell.sidecar.messages import Listed
from yuu_shell.store.servers import remember, servers

_ANY_MODEL = "any"


def add_model_commands(
    commands: Commands, agents: Agents, home: Home, log: IO[bytes], cue: Callable[[Cue], None]
) -> None:
    signing_in: list[asyncio.Task[list[Listed]]] = []

    def proposed(backend: BackendName, base_url: str, model: str, key: str = "", window: int = 0) -> AgentSettings:
        """The variable that holds one server's key is never carried over to another."""
        known = (
            s
            for s in (agents.settings, *servers(home.servers))
            if (s.backend, s.base_url) == (backend, base_url.strip())
        )
        now = next(known, AgentSettings(timeout=agents.settings.timeout))
        fields = {
            "backend": backend,
            "model": model.strip(),
            "base_url": base_url.strip(),
            "api_key_env": "" if key else now.api_key_env,
            "window": (now.window if model.strip() == now.model else 0) or window,
            "timeout": now.timeout,
        }
        try:
            return msgspec.convert(fields, AgentSettings)
        except msgspec.ValidationError as error:
            raise Problem(f"{error}.") from error

    def credential(backend: BackendName, base_url: str) -> Credential:
        return Credential(home, proposed(backend, base_url, _ANY_MODEL))

    def reconnect(backend: BackendName, base_url: str) -> None:
        if (backend, base_url) == (agents.settings.backend, agents.settings.base_url):
            agents.configure(agents.settings)

    commands.add("settings.open", "Settings: choose the model", "primary+,", needs_app=True)(
        lambda: cue(Cue("settings.open"))
    )

    @commands.add("model.options")
    def options() -> object:
        """Gives the settings in force, the providers, and the local models with their sizes."""
        return msgspec.to_builtins(providers.options(agents.settings, servers(home.servers)))

    @commands.add("model.check")
    async def check(backend: BackendName, base_url: str = "", key: str = "") -> object:
        """Tests the connection at no cost, and lists the server's models."""
        if backend == "local":
            raise Problem("The local model has no connection to test. `yuu doctor` checks it.")
        settings = proposed(backend, base_url, "" if backend == "copilot" and not base_url else _ANY_MODEL, key)
        if backend == "copilot" and base_url:
            # Offline, the runtime has nothing of its own to test.
            settings = msgspec.structs.replace(settings, backend="openai")
        return msgspec.to_builtins(await run_errand(Errand(home.dev, settings, key and checked(key)), log))

    @commands.add("model.use")
    async def use(backend: BackendName, model: str = "", base_url: str = "", key: str = "", window: int = 0) -> None:
        """Writes the choice to config.toml, and saves a key for that server. Every conversation carries on."""
        settings = proposed(backend, base_url, model, key, window)
        text, saved = with_agent(home.config, settings), Credential(home, settings)
        if backend == "local":
            from yuu_shell.runtimes import chat

            chat.already_here(settings.model)  # It refuses a name that it does not know.
        else:
            await in_background(lambda: saved.save(key) if key else saved.find())
        save_settings(home.config, text)
        with suppress(OSError):
            remember(home.servers, agents.settings)
        agents.offers_first = False
        agents.configure(settings)

    @commands.add("key.source")
    def key_source(backend: BackendName, base_url: str = "") -> str:
        """Says where a server's key is kept, if it has one."""
        return credential(backend, base_url).source()

    @commands.add("key.forget")
    async def forget_key(backend: BackendName, base_url: str = "") -> None:
        """Removes a server's saved key. For Copilot, that signs out."""
        await in_background(credential(backend, base_url).forget)
        reconnect(backend, base_url)

    @commands.add("copilot.sign_in")
    async def sign_in() -> object:
        """Signs in to GitHub Copilot in your browser, and lists your plan's models."""

        def visit(address: str) -> None:
            cue(Cue("settings.visit", address))
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

        for earlier in signing_in:
            earlier.cancel()
        attempt = asyncio.create_task(run_errand(Errand(home.dev, AgentSettings("copilot"), sign_in=True), log, visit))
        signing_in[:] = [attempt]
        with suppress(asyncio.CancelledError):
            models = await attempt
            reconnect("copilot", "")
            return msgspec.to_builtins(models)
        raise Problem("The sign-in was given up.")
