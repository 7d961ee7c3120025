from hypothesis import given
from hypothesis import strategies as st

from tests.scene.strategies import changes
from yuu_shell.scene.changes import Edit, Put, PutTurn, Remove, Splice
from yuu_shell.scene.entities import SCRATCHPAD, Box, Entity, Turn
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.undo import Undo


def state(scene):
    return (
        dict(scene.entities),
        dict(scene.links),
        {id: list(turns.values()) for id, turns in scene.turns.items() if turns},
    )


def note(id="a", text=""):
    return Entity(id, "text", 0, 0, 100, 100, text=text)


@given(changes)
def test_undo_retraces_every_step_and_redo_comes_back(steps):
    scene = Scene()
    ticks = iter(range(0, 10**6, 100))
    undo, history = Undo(scene, lambda: next(ticks)), [state(scene)]
    for operations in steps:
        if scene.change("user", "undoable", operations):
            history.append(state(scene))

    for earlier in reversed(history[:-1]):
        undo.undo()
        assert state(scene) == earlier
    for later in history[1:]:
        undo.redo()
        assert state(scene) == later


def test_a_run_of_typing_is_one_step_and_a_pause_begins_another():
    scene, now = Scene(), [0]
    undo = Undo(scene, lambda: now[0])
    scene.change("user", "undoable", [Put(note())])
    for place, (letter, time) in enumerate(zip("abcd", [1, 1.2, 9, 9.2], strict=True)):
        now[0] = time
        scene.change("user", "undoable", [Splice("a", place, place, letter)])

    undo.undo()
    assert scene.entities["a"].text == "ab"
    undo.undo()
    assert scene.entities["a"].text == ""


def test_undoing_a_deletion_brings_back_the_turns_in_order():
    scene = Scene()
    undo = Undo(scene, lambda: 0)
    turns = [Turn(str(n), "c", n, f"thought {n}") for n in range(3)]
    scene.change("user", "durable", [Put(Entity("c", "conversation", 0, 0, 9, 9)), *map(PutTurn, turns)])
    scene.change("user", "undoable", [Remove("c")])

    undo.undo()

    assert list(scene.turns["c"].values()) == turns


def test_the_scratchpad_cannot_be_removed_and_an_edit_of_nothing_is_not_heard():
    scene, heard = Scene(), []
    scene.listeners.append(lambda *change: heard.append(change))

    scene.change("user", "undoable", [Remove(SCRATCHPAD), Edit("gone", x=1), Edit(SCRATCHPAD, z=0)])

    assert SCRATCHPAD in scene.entities
    assert not heard


@given(changes, st.builds(Box, *[st.floats(-1e6, 1e6)] * 2, *[st.floats(0, 2e6)] * 2))
def test_the_indexes_agree_with_looking_at_everything(steps, box):
    scene = Scene()
    for operations in steps:
        scene.edit(operations)

    for area in (box, *(entity.box for entity in scene.entities.values())):
        assert set(scene.within(area)) == {e for e in scene.entities.values() if not e.pinned and area.overlaps(e)}
    assert {link for id in scene.entities for link in scene.links_of(id)} == set(scene.links.values())
    assert all({link.source, link.target} <= scene.entities.keys() for link in scene.links.values())
