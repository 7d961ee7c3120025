"""`yuu dictation`: the dictation page alone, for any browser."""

import asyncio
from argparse import Namespace

from yuu_shell.dictation.messages import Configure, Improved, Loaded, ServiceSaid, Serving
from yuu_shell.dictation.service import Service
from yuu_shell.folders import Home
from yuu_shell.ports import HOST
from yuu_shell.runtimes.downloads import Progress
from yuu_shell.settings import read_settings
from yuu_shell.terminal.printing import Steps, show, show_json, tell


def dictation(options: Namespace) -> None:
    asyncio.run(_serve(options.home, options.json))


async def _serve(home: Home, as_json: bool) -> None:
    steps, settings = Steps(), read_settings(home.config).speech

    def hear(said: ServiceSaid) -> None:
        match said:
            case Serving(port):
                url = f"http://{HOST}:{port}/"
                show_json({"dictation_url": url}) if as_json else show(url)
                tell("Open that address in a browser. Ctrl+C ends this.")
            case Progress():
                steps.report(said)
            case Loaded(error) | Improved(error):
                steps.end()
                if error:
                    tell(f"yuu: {error}")

    service = Service(hear)
    await service.start(home.dictation_port)
    service.obey(Configure(settings, home.dictation_port, load_now=True))
    await asyncio.Event().wait()
