"""The places that Settings offers to run a model."""

from urllib.parse import urlsplit

import msgspec

from yuu_shell.settings import AgentSettings, BackendName


class Provider(msgspec.Struct, frozen=True):
    title: str
    icon: str
    about: str
    backend: BackendName
    base_url: str = ""
    window: int = 0
    """For a server that cuts a long prompt short without saying so."""
    own_address: bool = False


class LocalModel(msgspec.Struct, frozen=True):
    name: str
    size: int
    here: bool
    fits: bool


class Options(msgspec.Struct, frozen=True):
    providers: list[Provider]
    chosen: int
    settings: AgentSettings
    local_models: list[LocalModel]


PROVIDERS = [
    Provider("This machine", "laptop", "No account, and nothing leaves this machine.", "local"),
    Provider("GitHub Copilot", "bot", "The models of your Copilot plan.", "copilot"),
    Provider("OpenAI", "cloud", "With a key from platform.openai.com.", "openai"),
    Provider("Anthropic", "cloud", "With a key from the Claude Console.", "anthropic"),
    Provider("Ollama", "box", "Your own Ollama, on this machine.", "openai", "http://127.0.0.1:11434/v1", 4096),
    Provider("LM Studio", "box", "Your own LM Studio, on this machine.", "openai", "http://127.0.0.1:1234/v1", 4096),
    Provider("Another server", "server", "vLLM, LiteLLM or any with OpenAI's API.", "openai", own_address=True),
]


def cautious_window(settings: AgentSettings) -> int:
    """That of the provider whose usual port the server has, wherever it runs. 0 for any other."""
    port = urlsplit(settings.base_url).port
    return next((known.window for known in PROVIDERS if urlsplit(known.base_url).port == port), 0)


def options(settings: AgentSettings, earlier: list[AgentSettings]) -> Options:
    from yuu_shell.runtimes import chat

    places = [(provider.backend, provider.base_url) for provider in PROVIDERS]
    place, providers = (settings.backend, settings.base_url), list(PROVIDERS)
    chosen = places.index(place) if place in places else len(places) - 1
    if own := next((s for s in (settings, *earlier) if (s.backend, s.base_url) not in places), None):
        providers[-1] = msgspec.structs.replace(providers[-1], backend=own.backend, base_url=own.base_url)
    fitting = chat.candidates("")
    models = [LocalModel(m.name, m.source.size, bool(m.installed()), m in fitting) for m in chat.RANKED]
    return Options(providers, chosen, settings, models)
