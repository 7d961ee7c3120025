from hypothesis import given
from hypothesis import strategies as st

from yuu_shell.scene.changes import Put
from yuu_shell.scene.entities import FIXTURES, SCRATCHPAD, Camera, Entity
from yuu_shell.scene.placement import new_entity
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.view import View

boxes = st.tuples(st.integers(-900, 900), st.integers(-900, 900), st.integers(20, 700), st.integers(20, 700))


def scene_with(boxes):
    scene = Scene()
    scene.change("user", "durable", [Put(Entity(str(n), "text", *box)) for n, box in enumerate(boxes)])
    return scene, View(scene)


@given(st.lists(boxes, max_size=70))
def test_a_new_card_covers_nothing_and_can_be_revealed(taken):
    scene, view = scene_with(taken)

    card = new_entity(scene, view, "conversation")
    view.reveal(card.box)

    assert not any(card.box.overlaps(entity) for entity in scene.entities.values() if not entity.pinned)
    assert scene.camera.to_world(view.clear_area()).holds(card.box)


@given(st.lists(boxes, min_size=1, max_size=9))
def test_fitting_shows_everything(taken):
    scene, view = scene_with(taken)
    notes = [entity for entity in scene.entities.values() if not entity.pinned]

    view.fit(notes)

    assert all(scene.camera.box.holds(note.box) for note in notes)


def test_any_overlap_with_the_window_is_in_view():
    _, view = scene_with([(639, 0, 50, 50), (640, 0, 50, 50)])
    assert [entity.id for entity in view.visible()] == [*FIXTURES, "0"]


def test_the_scratchpad_stays_at_the_bottom_centre_of_a_resized_window():
    scene, view = scene_with([])

    view.look(Camera(width=900, height=500))

    pad = scene.entities[SCRATCHPAD]
    assert (pad.box.centre[0], pad.y + pad.height) == (450, 476)
