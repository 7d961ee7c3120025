import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yuu_shell.orchestrator.replies import read
from yuu_shell.orchestrator.showcase import contents_of
from yuu_shell.rendering.charts import chart

HEAD = '{"presentation": "conversation", "conversation": null, "title": "Tides"}'
LIST = '[{"kind": "checklist", "items": ["a", "b"]}]'


@pytest.mark.parametrize(
    ("raw", "words", "pieces"),
    [
        (f"{HEAD}\nThe moon.", "The moon.", 0),
        (f"```json\n{HEAD}\n```\nThe moon.", "The moon.", 0),
        (f"Sure!\n{HEAD}\nThe moon.", "Sure!\n\nThe moon.", 0),
        ("The moon, with {braces}.", "The moon, with {braces}.", 0),
        ('{"presentation": "conversation", "reply": "The moon, as far', "The moon, as far", 0),
        ("{'presentation': 'conversation'}\nThe moon.", "The moon.", 0),
        ('{"presentation": "conversation", oops}\nThe moon.', "The moon.", 0),
        ('{"presentation": "conversation", "title": "Cut"\nThe moon.', "The moon.", 0),
        ('{"presentation": "act', "", 0),
        ("{'presentation': 'conversation'} The moon.", "The moon.", 0),
        ('Sure!\n{"title": "T", "presentation": "conversation", "text": "The moon."}', "Sure!\n\nThe moon.", 0),
        ('```json\n{"title": "T", "author": "A"}\n```', '```json\n{"title": "T", "author": "A"}\n```', 0),
        ('Use:\n```json\n{"entities": [[0, 5]]}\n```', 'Use:\n```json\n{"entities": [[0, 5]]}\n```', 0),
        ('{"depth": 3}', '```json\n{"depth": 3}\n```', 0),
        (f'{{"presentation": "action", "entities": {LIST}}}', "", 1),
        (f"Here.\n```canvas\n{LIST}\n```\nDone.", "Here.\n\nDone.", 1),
        (f"Here.\n```canvas\n{LIST[:-8]}", "Here.", 1),
    ],
)
def test_a_reply_of_any_form_is_an_answer_and_its_words_only_grow(raw, words, pieces):
    final = read(raw, opening=True, finished=True)

    assert (final.words, len(final.pieces)) == (words, pieces)
    assert all(words.startswith(read(raw[:cut], True, False).words) for cut in range(len(raw) + 1))


@given(st.lists(st.sampled_from([HEAD, LIST, *'{}[]",:\n', "```", "canvas", "json", '"presentation"', "\\ud800", "é"])))
def test_no_reply_breaks_the_reader(parts):
    for finished in (False, True):
        assert HEAD not in read(HEAD + "".join(part for part in parts if part != HEAD), True, finished).words
        read("".join(parts), True, finished).words.encode()


cells = st.none() | st.floats(allow_nan=False, allow_infinity=False) | st.text("a<|1 ", max_size=3)
fields = st.lists(st.lists(cells, max_size=3), max_size=4) | st.lists(cells, max_size=4) | cells


@given(
    st.sampled_from(["chart", "diagram", "table", "odd"]),
    st.dictionaries(st.sampled_from(["rows", "links", "items", "text"]), fields),
    st.sampled_from(["bar", "line", "pie"]),
)
def test_any_entity_that_a_model_writes_can_be_drawn_and_its_nodes_are_apart(kind, given, form):
    [piece] = read(json.dumps({"entities": [{"kind": kind, **given}]}), True, True).pieces
    entities = contents_of(piece).entities

    assert not any(a.box.overlaps(b) for a in entities for b in entities if a is not b)
    assert all("<a" not in chart(entity.text, form, 400, 300) for entity in entities)
