"""What the model in use can do."""

import msgspec

from yuu_shell.providers import cautious_window
from yuu_shell.settings import AgentSettings

LOCAL_WINDOW, LOCAL_SLOTS = 4096, 4
_SLOW_PREFILL = 100.0


class Abilities(msgspec.Struct, frozen=True):
    window: int
    """In tokens, the reply included."""
    sees: bool
    decides: bool
    """It can be trusted with a JSON routing decision."""
    local: bool
    """It runs on Yuu's own llama.cpp."""
    prefill_rate: float
    """The tokens a second at which a local model reads, measured at its start. 0 for any other."""
    calls_tools: bool = False
    steers: bool = True
    """A turn can be taken up between two steps with other words and tools. Copilot's runtime holds a turn whole."""

    @property
    def longest_reply(self) -> int:
        return min(self.window // 4, 8192)


def can_decide(model: str) -> bool:
    return "smollm2" not in model.lower()


def expected(settings: AgentSettings) -> Abilities:
    """What the settings alone tell. Where only the running backend knows, this is the cautious answer."""
    if settings.backend == "local":
        return Abilities(settings.window or LOCAL_WINDOW, False, False, True, _SLOW_PREFILL)
    window = settings.window or cautious_window(settings) or (32_000 if settings.base_url else 128_000)
    return Abilities(
        window, True, can_decide(settings.model), False, 0, calls_tools=True, steers=settings.backend != "copilot"
    )
