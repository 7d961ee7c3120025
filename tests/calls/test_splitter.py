import pytest
from hypothesis import given
from hypothesis import strategies as st

from yuu_shell.calls.splitter import Splitter


def split(*deltas):
    splitter = Splitter()
    return [*(piece for delta in deltas for piece in splitter.feed(delta)), *splitter.flush()]


@pytest.mark.parametrize(
    ("reply", "spoken"),
    [
        ("Yes, it is. Then, later, go! Ok", ["Yes,", "it is.", "Then, later, go!", "Ok"]),
        (
            "It costs 1,200.50 at 9:30. Ask Dr. Lee, e.g. today.",
            ["It costs 1,200.50 at 9:30.", "Ask Dr. Lee, e.g. today."],
        ),
        ("42.", ["42."]),
        ("42. That is all.", ["42. That is all."]),
        ("# Plan\n\n1. **Pack** it.\n- [x] `a_b.py` 😀\n> _Go_\n\n---\n", ["Plan", "1. Pack it.", "a b.py", "Go"]),
        ("See [the docs. All](https://a.b/c_(d)) or https://www.x.org/y?z.", ["See the docs. All or x.org."]),
        ("Run\n````md\n```\nx. y\n```\n````\nDone.\n\n    code. too\n\nEnd", ["Run", "Done.", "End"]),
        ("- One\n\n    more\n  ```\n  x\n  ```\n~~~\nnever closed", ["One", "more"]),
        ("Use a | b here.\n\na|b\n-|-\n1|2", ["Use a b here."]),
        ("So\n| a | b |\n|---|---|\n| 1. | 2 |\n\na | b\n--|--\nc | d\n\nUse `x | y`.", ["So", "Use x y."]),
        ("好的，我们走。「可以吗？」对，是的！", ["好的，", "我们走。", "「可以吗？」", "对，是的！"]),
        ('He said "no." 2 * 3 &amp; so.\r\nNext', ['He said "no."', "2 × 3 & so.", "Next"]),
    ],
)
def test_what_is_spoken(reply, spoken):
    assert [piece.text for piece in split(reply)] == spoken


def test_the_first_clause_comes_with_the_next_character_and_a_stalled_sentence_with_the_pause():
    splitter = Splitter()

    assert splitter.feed("Sure, ") == [("Sure,", 5)]
    assert splitter.feed("let me") == splitter.pause() == splitter.feed(" look.") == []
    assert splitter.pause() == [("let me look.", 18)]


marks = st.sampled_from([*"\n\n .,!?。，*_`|#>-[]()1x字\t", "```", "\n```\n", "word ", "http://a.b", "    ", "y" * 150])


@given(st.lists(marks | st.text(max_size=3), max_size=60))
def test_any_stream_gives_the_pieces_that_the_whole_would_in_order_and_free_of_markup(deltas):
    reply, pieces = "".join(deltas), split(*deltas)
    ends = [piece.end for piece in pieces]

    assert pieces == split(reply) == split(*reply)
    assert ends == sorted(set(ends))
    assert all(0 < end <= len(reply) for end in ends)
    assert all(0 < len(piece.text) < 1000 and not set(piece.text) & set("*`|\n") for piece in pieces)


words = st.lists(st.sampled_from(["go", "stop.", "well,", "**so**", "_it_", "why?", "`x`"]), min_size=1, max_size=90)
blocks = st.sampled_from(["{}", "- {}", "## {}", "> {}", "```\nsecret {}\n```", "| secret | {} |\n|-|-|"])


@given(st.lists(st.tuples(blocks, words), max_size=5))
def test_every_word_of_prose_is_spoken_once_before_its_offset_and_no_code_is(parts):
    reply = "\n\n".join(block.format(" ".join(some)) for block, some in parts)
    pieces = split(reply)

    prose = [word.strip("*_`") for block, some in parts if "secret" not in block for word in some]
    assert [word for piece in pieces for word in piece.text.split()] == prose
    for count, piece in enumerate(pieces[:3], 1):
        assert split(reply[: piece.end]) == pieces[:count]
