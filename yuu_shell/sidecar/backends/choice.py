"""Each backend's libraries take a while to import, so only the chosen one's are."""

import tempfile
from collections.abc import Callable
from copy import copy
from importlib import import_module
from pathlib import Path

from yuu_shell.folders import Home
from yuu_shell.problem import Problem
from yuu_shell.settings import AgentSettings
from yuu_shell.sidecar.backends.backend import Backend
from yuu_shell.sidecar.messages import Listed, Said

_BACKENDS = {
    "local": ("local", "LocalBackend"),
    "openai": ("compatible", "CompatibleBackend"),
    "anthropic": ("claude", "ClaudeBackend"),
    "copilot": ("copilot_sessions", "CopilotBackend"),
}


def backend_for(settings: AgentSettings, home: Home, say: Callable[[Said], None]) -> Backend:
    module, name = _BACKENDS[settings.backend]
    kind: type[Backend] = getattr(import_module(f"{__package__}.{module}"), name)
    return kind(settings, home, say)


async def check(settings: AgentSettings, home: Home, key: str = "") -> list[Listed]:
    """That a server can be reached and takes the key, at no cost. Not every server lists its models."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home = copy(home)
        home.sessions = Path(scratch)
        backend = backend_for(settings, home, lambda _: None)
        backend.trial_key = key
        try:
            await backend.prepare()
            return await backend.models()
        except Problem:
            raise
        except Exception as error:
            raise Problem(backend.explain(error)) from None
        finally:
            await backend.close()
