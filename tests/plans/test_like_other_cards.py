import json

import pytest

from tests.rig.planning import Task
from yuu_shell.orchestrator.context import describe, sight
from yuu_shell.plans import board, reading, threads
from yuu_shell.problem import Problem
from yuu_shell.scene import parking, parts
from yuu_shell.scene.arranging import members
from yuu_shell.scene.belonging import board_of, conversation_of, plan_of, with_belongings
from yuu_shell.scene.changes import PutLink, Remove
from yuu_shell.scene.entities import Link
from yuu_shell.scene.search import Search
from yuu_shell.sidecar.abilities import Abilities
from yuu_shell.store import json_canvas


def filled(task):
    task.agent(("add", "goal", "Find a note at once", "", True))
    board.draw(task.scene, task.id, [], [board.Arrow("App", "Index")], task.handed)
    return threads.comment(task.plans, task.id, "user", "goal", "at once", "In milliseconds?")


def brought(task, canvas):
    part = json_canvas.decode(json.dumps(canvas), "a.canvas")
    ids = parts.put_in(task.scene, task.view, part, parts.room_for(task.scene, part))
    task.id = next(id for id in ids if id in task.scene.plans)


def test_a_round_trip_keeps_all_but_the_file_and_the_folder(task, tmp_path):
    thread = filled(task)
    task.bindings.bind(task.id, tmp_path / "plan.md")
    canvas = json.loads(json_canvas.encode(parts.whole(task.scene)))
    [node] = [node for node in canvas["nodes"] if node["id"] == task.id]
    assert node["text"] == "# Plan: Search\n\n## Goal\n\nFind a note at once\n"
    assert str(tmp_path) not in json.dumps(canvas)
    node["yuu"] |= {"folder": str(tmp_path), "address": str(tmp_path / "plan.md")}
    node["text"] += "\n## Testing\n\nWritten in Obsidian"
    other = Task()

    brought(other, canvas)

    assert (other.plan.address, other.plan.folder) == ("", "")
    assert (other.authors(), other.passage(thread), reading.met(other.plan)) == (
        ["agent", "other"],
        "at once",
        ["goal"],
    )
    assert conversation_of(other.scene, other.plan).id != "talk"
    board.draw(other.scene, other.id, ["Alone"], [], other.handed)
    assert [box.text for box in members(other.scene, board_of(other.scene, other.id))] == ["Alone"]


def test_a_copy_is_bound_to_nothing_and_is_taken_on_by_a_link(task, tmp_path):
    filled(task)
    task.bindings.bind(task.id, tmp_path / "plan.md")
    part = parts.loosened(task.scene, [task.plan])

    [copy] = parts.put_in(task.scene, task.view, part, parts.room_for(task.scene, part))

    assert (task.scene.entities[copy].address, plan_of(task.scene, "talk").id) == ("", task.id)
    task.scene.edit([Remove(task.id), PutLink(Link("k", copy, "talk"))])
    assert plan_of(task.scene, "talk").id == copy


def test_undoing_a_deletion_brings_back_its_history_and_threads(task):
    thread = filled(task)
    task.scene.edit([Remove(task.id)])
    assert not task.scene.contents().records

    task.undo.undo()

    assert (task.authors(), task.passage(thread)) == (["agent"], "at once")


def test_it_is_searched_and_seen(task):
    filled(task)
    search = Search(task.scene)

    assert [[hit.id for hit in search.find(text).hits] for text in ("note", "milliseconds", "assumptions")] == [
        [task.id],
        [task.id],
        [],
    ]
    assert (
        "Find a note at once"
        in describe(task.scene, sight(task.scene, task.view), Abilities(32_000, False, True, False, 0), "talk").text
    )


def test_it_is_parked_and_restored_with_its_conversation_and_board(task):
    filled(task)
    scene, before = task.scene, dict(task.scene.entities)

    scene.edit(list(parking.parked(with_belongings(scene, [scene.entities["talk"]]), [])))
    assert len(scene.parked) == 5
    assert len(members(scene, board_of(scene, task.id))) == 2

    scene.edit(parking.restored(with_belongings(scene, [scene.entities["talk"]])))
    assert scene.entities == before


@pytest.mark.parametrize("damage", [{"id": 7}, {"time": "soon"}, {"deltas": [{"section": "goal", "start": 1 << 70}]}])
def test_a_damaged_history_is_refused(task, damage):
    filled(task)
    canvas = json.loads(json_canvas.encode(parts.part_of(task.scene, [task.plan])))
    next(record for record in canvas["nodes"][0]["yuu"]["records"] if record["type"] == "revision").update(damage)

    with pytest.raises(Problem, match="node 1"):
        brought(task, canvas)
