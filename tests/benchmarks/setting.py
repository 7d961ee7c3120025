"""What the benchmarks run on."""

import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from tests.rig.desk import PROBED, Desk
from tests.rig.fake_model import FakeModel
from tests.rig.screen import virtual_screen
from tests.rig.sound import virtual_microphone
from yuu_shell.store.formats import Checkpoint, encode_checkpoint


@contextmanager
def closed_desk(contents=None, command=PROBED, kind=Desk):
    """With that scene saved, and with the fake remote model as its `model`."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        virtual_screen() as screen,
        virtual_microphone() as microphone,
        closing(FakeModel()) as model,
        kind(Path(scratch) / "home", screen, microphone, command) as desk,
    ):
        desk.model = model
        desk.use(model)
        if contents:
            (desk.home / "workspace.zmap").write_bytes(encode_checkpoint(Checkpoint(0, contents)))
        yield desk
