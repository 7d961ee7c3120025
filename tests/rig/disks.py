"""A small disk of our own, in a mount namespace that only Yuu's commands enter."""

import errno
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.rig.screen import running


@contextmanager
def small_disk(folder, size="8m"):
    folder.mkdir()
    script = f'mount -t tmpfs -o size={size} disk "$0" && echo mounted && exec cat'
    command = "unshare", "--map-root-user", "--mount", "sh", "-c", script, folder
    with running(*command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"mounted\n"
        yield Disk(folder, holder.pid)


class Disk:
    def __init__(self, folder, holder):
        self.inside = folder
        self.enter = ["nsenter", f"--target={holder}", "--user", "--mount", "--preserve-credentials"]
        self.outside = Path(f"/proc/{holder}/root{folder}")

    def fill(self):
        with (self.outside / "filler").open("ab", buffering=0) as filler:
            try:
                while True:
                    filler.write(bytes(1 << 16))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise

    def make_room(self):
        (self.outside / "filler").unlink()

    def remount(self, mode):
        subprocess.run([*self.enter, "mount", "--bind", "-o", f"remount,{mode}", self.inside], check=True)
