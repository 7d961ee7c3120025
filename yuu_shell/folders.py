"""Where Yuu's own files, the user's files and the downloads are."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).parent
# A wheel carries these two inside the package; a checkout has them beside it.
_CARRIER = PACKAGE if (PACKAGE / "web").is_dir() else PACKAGE.parent
WEB = _CARRIER / "web"
NATIVE_BRIDGE = _CARRIER / "native_bridge"
ICON = PACKAGE / "window/icon.svg"
# The packaged binary has this package in python/lib/python3.N/site-packages.
BUNDLE = PACKAGE.parents[4] if (PACKAGE / "bundled").exists() else None
# Dev mode has the one after each.
DICTATION_PORT, CANVAS_PORT = 8090, 8092


def downloads() -> Path:
    if chosen := os.environ.get("YUU_MODELS"):
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_cache_path("yuu", appauthor=False)


class Home:
    """One user's settings and state. Dev mode has a file of its own for each."""

    def __init__(self, settings: Path, state: Path, dev: bool = False) -> None:
        self.state, self.dev = state, dev
        own = "dev-" if dev else ""
        self.config = settings / f"{own}config.toml"
        self.shortcuts = settings / f"{own}shortcuts.toml"
        self.memory = state / f"{own}agent-memory.txt"
        self.event_logs = state / f"{own}events"
        self.workspace = state / f"{own}workspace.zmap"
        self.catalog = state / ("canvas-dev.db" if dev else "canvas.db")
        self.replaced = state / f"{own}replaced"
        self.lock = state / f"{own}running.lock"
        self.address = state / f"{own}running.json"
        self.door = state / f"{own}open-yuu.html"
        self.log = state / f"{own}yuu.log"
        self.renderer = state / f"{own}gl-renderer.txt"
        self.window = state / f"{own}window.json"
        self.sessions = state / f"{own}sessions"
        self.browser_profile = state / f"{own}browser-profile"
        self.page_pictures = state / f"{own}page-pictures"
        self.servers = state / f"{own}servers.json"
        self.keys = state / f"{own}keys.json"
        self.sign_in = state / "copilot-sign-in.json"  # The one that dev mode shares.
        self.dictation_port = DICTATION_PORT + dev
        # In a browser. It remembers that the microphone is allowed only for the same port.
        self.canvas_port = CANVAS_PORT + dev

    @classmethod
    def find(cls, dev: bool) -> Home:
        if chosen := os.environ.get("YUU_HOME"):
            folder = Path(chosen).expanduser().absolute()
            return cls(folder, folder, dev)
        settings = platformdirs.user_config_path("yuu", appauthor=False)
        return cls(settings, platformdirs.user_data_path("yuu", appauthor=False), dev)

    def create(self) -> None:
        for folder in (self.state, self.config.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
