"""`yuu doctor --fetch`: downloads now what Yuu would otherwise download when it is first wanted."""

import asyncio
import tempfile
from collections.abc import Callable
from pathlib import Path

from yuu_shell.dictation.messages import Improved, Loaded, ServiceSaid
from yuu_shell.dictation.models import Models
from yuu_shell.dictation.speaker import Speaker
from yuu_shell.problem import Problem
from yuu_shell.runtimes import chat, host
from yuu_shell.runtimes.downloads import Progress, Report
from yuu_shell.runtimes.meaning import routing_model
from yuu_shell.runtimes.voices import ENGLISH, usual_voice, voice_file
from yuu_shell.settings import AgentSettings, Settings, SpeechSettings
from yuu_shell.terminal.printing import Steps, tell


def fetch_all(settings: Settings) -> list[str]:
    """Goes on past a failure, and gives the names of the parts that had one."""
    parts: dict[str, Callable[[Report], object]] = {
        "window": lambda report: host.SUPPORTED and host.host_runtime(report),
        "speech": lambda report: asyncio.run(_speech(settings.speech, report)),
        "voice": lambda report: voice(settings.speech, report),
        "routing": routing_model,
        "agent": lambda report: asyncio.run(_agent(settings.agent, report)),
    }
    failed, steps = [], Steps()
    for name, fetch in parts.items():
        try:
            fetch(steps.report)
        except Problem as problem:
            failed.append(name)
            tell(f"yuu: {problem}")
        finally:
            steps.end()
    return failed


def voice(settings: SpeechSettings, report: Report) -> Path:
    """As on a call, English stands in for a language's usual voice."""
    name = settings.voice or usual_voice(Speaker(settings).language)
    try:
        return voice_file(name, report)
    except Problem:
        if settings.voice or name == ENGLISH:
            raise
        return voice_file(ENGLISH, report)


async def _speech(settings: SpeechSettings, report: Report) -> None:
    """By loading them as dictation does, which times this machine to see whether it gets a second model."""
    loaded: asyncio.Future[str] = asyncio.get_running_loop().create_future()

    def hear(said: ServiceSaid) -> None:
        match said:
            case Progress():
                report(said)
            case Loaded(error, False) | Improved(error):
                loaded.set_result(error)

    models = Models(hear, lambda _: None)
    models.configure(settings, load_now=True)
    if error := await loaded:
        raise Problem(error)


async def _agent(settings: AgentSettings, report: Report) -> None:
    if settings.backend == "local":
        chat.choose(settings.model, report)
    elif settings.backend == "copilot":
        from yuu_shell.sidecar.backends.copilot_runtime import start_runtime

        report(Progress("Getting Copilot's runtime"))
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            await (await start_runtime(Path(scratch), settings)).stop()
