import pytest
from hypothesis import given
from hypothesis import strategies as st

from yuu_shell.problem import Problem
from yuu_shell.scene.entities import Entity
from yuu_shell.scene.text import MAX_TEXT, as_text, dictate, headline, merge, rewrite


@given(st.text("abc😀", max_size=12), st.text("abc😀", max_size=12))
def test_a_rewrite_gives_the_new_text(old, new):
    splice = rewrite(Entity("a", "text", 0, 0, 1, 1, text=old), new)
    assert old[: splice.start] + splice.text + old[splice.end :] == new


@given(st.data(), st.text("abc ", max_size=20))
def test_a_merge_keeps_what_either_side_wrote(data, base):
    def edited(mark):
        start = data.draw(st.integers(0, len(base)))
        return base[:start] + mark + base[data.draw(st.integers(start, len(base))) :]

    merged = merge(base, edited("TYPED"), edited("SPOKEN"))

    assert (merged.count("TYPED"), merged.count("SPOKEN")) == (1, 1)


def test_a_correction_and_new_speech_both_land():
    assert merge("go to Lisbun", "go to Lisbon", "go to Lisbun in May") == "go to Lisbon in May"


@pytest.mark.parametrize(
    ("text", "words", "from_end", "expected"),
    [
        ("", "Hello.", 0, "Hello."),
        ("One.", "Two.", 0, "One. Two."),
        ("One\n", "two", 0, "One\ntwo"),
        ("a c", "b", 2, "a b c"),
        ("call me.", "today", 1, "call me today."),
        ("今日は。", "晴れです。", 0, "今日は。晴れです。"),
        ("안녕", "친구", 0, "안녕 친구"),
    ],
)
def test_speech_lands_at_the_caret_with_its_script_s_spacing(text, words, from_end, expected):
    assert dictate(text, words, from_end) == expected


def test_a_headline_is_the_first_line_without_its_marks():
    assert headline("\n## A **bold** plan\nmore") == "A bold plan"
    assert headline("word " * 40).endswith("word…")


def test_text_past_the_limit_is_refused():
    with pytest.raises(Problem, match="limit is 1,000,000"):
        as_text("x" * (MAX_TEXT + 1))
