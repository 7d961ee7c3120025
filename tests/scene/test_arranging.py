from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from yuu_shell.scene import arranging, parking
from yuu_shell.scene.changes import Put, PutTurn, Remove, Splice
from yuu_shell.scene.entities import Camera, Entity, Turn
from yuu_shell.scene.scene import Contents, Scene
from yuu_shell.scene.search import Search

boxes = st.lists(st.tuples(*[st.integers(-900, 900)] * 2, *[st.integers(20, 1700)] * 2), min_size=2, max_size=12)


def scene_of(boxes):
    return Scene(Contents([Entity(str(n), "conversation", *box) for n, box in enumerate(boxes)]))


def cards(scene):
    return [entity for entity in scene.entities.values() if entity.kind == "conversation"]


def apart(entities):
    return not any(a.box.overlaps(b) for a, b in combinations(entities, 2))


@given(boxes)
def test_tidying_leaves_nothing_overlapping(boxes):
    scene = scene_of(boxes)
    scene.edit(arranging.moved(scene, arranging.tidied(cards(scene))))
    assert apart(cards(scene))


@given(boxes, st.lists(st.tuples(st.integers(0, 11), st.booleans()), max_size=30))
def test_parked_cards_never_overlap_and_go_back_to_their_exact_spots(boxes, moves):
    scene = scene_of(boxes)
    before = cards(scene)
    for number, parks in moves:
        card = before[number % len(before)].id
        if parks and card not in scene.parked:
            scene.edit(list(parking.parked([scene.find(card)], scene.parked.values())))
        else:
            scene.edit(parking.restored([scene.find(card)]))
        assert apart(scene.parked.values())

    scene.edit(parking.restored(cards(scene)))

    assert cards(scene) == before


def test_pinning_keeps_the_look_and_unpinning_the_size():
    scene = Scene(Contents([Entity("a", "text", 100, 50, 200, 100)], camera=Camera(zoom=1.5)))
    scene.edit([arranging.pinned(scene.camera, scene.find("a"))])
    assert scene.find("a").box == (790, 475, 300, 150)

    scene.edit([arranging.unpinned(Camera(), scene.find("a"))])
    assert scene.find("a").box == (150, 75, 200, 100)


def test_search_follows_every_change_and_ignores_case_and_accents():
    scene = scene_of([(0, 0, 9, 9)])
    search = Search(scene)
    assert search.find("strasse").count == 0

    scene.edit(
        [
            Put(Entity("n", "text", 0, 0, 9, 9, text="Die Große Straße")),
            PutTurn(Turn("t", "0", 0, "Why?", reply="Καφές")),
        ]
    )
    assert [(hit.id, hit.words) for hit in search.find("STRASSE die").hits] == [("n", "Straße")]
    assert [(hit.id, hit.turn) for hit in search.find("καφες").hits] == [("0", "t")]

    scene.edit([Splice("n", 0, 16, "gone"), Remove("0")])
    assert search.find("straße").count == search.find("καφες").count == 0
