"""Where Yuu's own files, the user's files and the downloads are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
# A wheel carries these two inside the package; a checkout has them beside it.
_CARRIER = _PACKAGE if (_PACKAGE / "web").is_dir() else _PACKAGE.parent
WEB = _CARRIER / "web"
NATIVE_BRIDGE = _CARRIER / "native_bridge"


def downloads() -> Path:
    return platformdirs.user_cache_path("yuu", appauthor=False)


class Home:
    """One user's settings and state."""

    def __init__(self, settings: Path, state: Path) -> None:
        self.state = state
        self.config = settings / "config.toml"
        self.workspace = state / "workspace.zmap"
        self.lock = state / "running.lock"
        self.address = state / "running.json"
        self.log = state / "yuu.log"
        self.renderer = state / "gl-renderer.txt"

    @classmethod
    def find(cls) -> "Home":
        if chosen := os.environ.get("YUU_HOME"):
            folder = Path(chosen).expanduser().absolute()
            return cls(folder, folder)
        return cls(
            platformdirs.user_config_path("yuu", appauthor=False), platformdirs.user_data_path("yuu", appauthor=False)
        )

    def create(self) -> None:
        for folder in (self.state, self.config.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
