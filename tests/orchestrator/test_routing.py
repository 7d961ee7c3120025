from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rig.orchestra import nothing, scene_for, thoughts_on
from yuu_shell.notices import Notices
from yuu_shell.orchestrator import routing
from yuu_shell.orchestrator.actions import action_in
from yuu_shell.orchestrator.relevance import Relevance
from yuu_shell.orchestrator.routing import Candidate
from yuu_shell.orchestrator.wording import Wording
from yuu_shell.scene.entities import Entity


def conversation(id, title, thought, reply):
    return {"id": id, "title": title, "turns": [{"text": thought}, {"text": reply}]}


def fitting(scores):
    return SimpleNamespace(
        about=lambda *_: scores, called=lambda _: scores, is_a_title=lambda _: False, leaning=lambda _: 0
    )


CONVERSATIONS = [
    conversation(
        "bees", "First beehive", "how do I start keeping bees", "Buy one hive and a nucleus colony in spring."
    ),
    conversation("tax", "Tax return", "when is my tax return due", "File by the end of January to avoid a penalty."),
    conversation("sort", "Slow sort", "why is my Python sort slow", "The key function opens a file. Cache its result."),
]
candidates = st.lists(
    st.builds(Candidate, st.sampled_from("abcde"), st.integers(0, 3), st.booleans(), st.sampled_from([0.0, 1.0])),
    unique_by=lambda candidate: candidate.id,
)
scores = st.fixed_dictionaries(dict.fromkeys("abcde", st.sampled_from([0, 0.2, 0.3, 0.5])))


@pytest.mark.parametrize(
    ("thought", "weights", "hidden", "expected"),
    [
        ("how much honey will a colony give", {"tax": 3}, [], "bees"),
        ("how much honey will a colony give", {"bees": 3}, ["bees"], None),
        ("in the tax one, say that more simply", {"bees": 3}, [], "tax"),
        ("in the beehive conversation, say that more simply", {"tax": 3}, ["bees"], None),
        ("as a separate task, tell me about wasps and bees", {"bees": 3}, [], None),
        ("could the sort run in parallel", {}, [], "sort"),
        ("make that shorter", {"tax": 2, "sort": 1}, [], "tax"),
        ("what would you advise", {"bees": 1}, [], "bees"),
        ("in the beehive one, make that shorter", {"tax": 2}, ["bees"], None),
        ("can I pay the penalty with my credit card", {}, [], "tax"),
        ("meanwhile the colony has swarmed, what now", {}, [], "bees"),
        ("Mach das kürzer", {"tax": 2}, [], "tax"),
        ("is it going to rain tomorrow", {"tax": 2}, [], None),
        ("give me another one", {"tax": 2}, [], "tax"),
        ("make that shorter", {"tax": 2, "sort": 2}, [], None),
        ("how long does it take to boil an egg", {"tax": 3}, [], None),
    ],
)
async def test_thoughts_go_where_the_rules_say(thought, weights, hidden, expected):
    thoughts, _ = thoughts_on(scene_for(CONVERSATIONS, weights, hidden), Relevance(Notices(), nothing))
    await thoughts.router.prepare()

    assert thoughts.route(thought).conversation == expected


@given(candidates, scores, st.sampled_from(["go on", "the hive is damp", "in the hive one"]), st.booleans(), st.data())
def test_their_order_never_decides_and_only_a_candidate_is_continued(among, known, thought, decides, data):
    def route(candidates):
        fits = {candidate.id: known[candidate.id] for candidate in candidates}
        return routing.route(Wording(thought), candidates, fitting(fits), False, decides)

    found = route(among)

    assert found == route(data.draw(st.permutations(among)))
    assert {found.conversation, *found.offers} <= {None, *(candidate.id for candidate in among)}


def test_a_follow_up_goes_to_the_last_answer_only_without_weights_and_a_selection_breaks_a_tie():
    def route(*candidates):
        return routing.route(Wording("go on"), candidates, fitting({}), False, True)

    assert route(Candidate("a", 0, False, 1), Candidate("b", 0, False, 2)).conversation == "b"
    assert route(Candidate("a", 1, True, 1), Candidate("b", 1, False, 2)).conversation == "a"
    tie = route(Candidate("a", 1, False, 1), Candidate("b", 1, False, 2))
    assert (tie.conversation, set(tie.offers), tie.by) == (None, {"a", "b"}, "rule")


@pytest.mark.parametrize(
    ("thought", "piece"),
    [
        ("Um, put a sticky note here saying the tap drips.", {"text": "The tap drips."}),
        ("make a packing list with socks, a warm hat and maps", {"items": ["Socks", "A warm hat", "Maps"]}),
        ("make a checklist of things to pack", {"kind": "checklist", "items": []}),
        ("draw a pie chart of rent 900 and food 300", {"rows": [["", "Value"], ["Rent", "900"], ["Food", "300"]]}),
        ("add eggs and oat milk", {"id": "list", "items": ["Eggs", "Oat milk"]}),
        ("write a note thanking them for the flowers", {"text": ""}),
        ("make a list of French kings and queens", {"items": []}),
        ("make a chart of sales from 2019 to 2023", {"rows": []}),
        ("put the list in alphabetical order", None),
        ("make a table of that", None),
        ("give me a list of rivers", None),
        ("add an index to the orders query", None),
        ("add milk to the list and then tell me what I can cook", None),
        ("Make a checklist of tent, stove, map. Is that enough for Norway?", None),
        ("Make a pie chart of rent 900, food 300. Then tell me where I could save.", None),
        ("Make a checklist. Milk, eggs, and bread.", {"items": ["Milk", "Eggs", "Bread"]}),
        ("Note to self: ask Sam and explain why.", {"text": "Ask Sam and explain why."}),
    ],
)
def test_a_one_off_action_is_known_by_its_wording(thought, piece):
    action = action_in(thought, [Entity("list", "checklist", 0, 0, 9, 9, text="- [ ] Tea")], frozenset(["list"]))

    assert (action and {name: getattr(action.piece, name) for name in piece or ["kind"]}) == piece
