"""Comments that are being written. Each is saved as it is typed or spoken, and the agent sees none until it is sent."""

from msgspec.structs import replace

from yuu_shell.plans import threads
from yuu_shell.plans.writing import Plans
from yuu_shell.scene.changes import DropRecord, PutRecord
from yuu_shell.scene.plan_records import Key, Unsent
from yuu_shell.scene.plan_text import KEYS, key_of
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import as_text, merge


def of(scene: Scene, id: str, box: str) -> Unsent:
    """`box` is a thread's id, or a section's key."""
    return scene.records(scene.find(id, "plan").id, Unsent).get(box) or Unsent(id, box)


def begin(scene: Scene, id: str, key: Key, quote: str, near: int) -> None:
    """Words that are there already stay, and keep their passage unless another is given."""
    if not (old := of(scene, id, key)).text or quote.strip():
        scene.change("user", "durable", [PutRecord(replace(old, quote=quote.strip(), near=near))])


def type_in(scene: Scene, id: str, box: str, before: str, after: str) -> None:
    old = of(scene, id, box)
    scene.change("user", "durable", [PutRecord(replace(old, text=merge(before, as_text(after), old.text)))])


def send(plans: Plans, id: str, box: str) -> None:
    """Its passage may have been rewritten meanwhile, which is no reason to refuse it."""
    if not (unsent := of(plans.scene, id, box)).text.strip():
        return
    if box in KEYS:
        threads.comment(plans, id, "user", key_of(box), unsent.quote, unsent.text, unsent.near, may_be_gone=True)
    else:
        threads.answer(plans, id, "user", box, unsent.text)
    plans.scene.change("user", "durable", [DropRecord(unsent)])
