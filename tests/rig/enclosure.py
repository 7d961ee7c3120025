"""Copilot's runtime and the main job are run only where loopback is the one network."""

import os
import socket
import subprocess
import sys
from pathlib import Path

ENCLOSED = [name for _, name in socket.if_nameindex()] == ["lo"]


def copilot_runtime():
    return str(next(Path(__file__).parent.glob("copilot/node_modules/@github/copilot-*/copilot")))


def pytest_enclosed(*arguments):
    command = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    pytest = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    return subprocess.run([*command, *pytest, *arguments], capture_output=True, text=True)


def copilot_as_coder(model, home):
    """The environment in which `copilot --acp` is found, and answers offline from that model."""
    return {
        "PATH": f"{Path(copilot_runtime()).parent}{os.pathsep}{os.environ['PATH']}",
        "COPILOT_OFFLINE": "true",
        "COPILOT_PROVIDER_BASE_URL": model.url,
        "COPILOT_MODEL": "fake",
        "COPILOT_HOME": str(home),
    }
