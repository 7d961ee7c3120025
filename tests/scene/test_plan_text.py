import pytest
from hypothesis import given
from hypothesis import strategies as st

from yuu_shell.plans.differences import merged
from yuu_shell.problem import Problem
from yuu_shell.scene import plan_text

_pieces = ["\n", "\n", "\n\n", "## Goal", "# Testing", "\\", " ", "word", "Context", "### Goal", "- x", "語", "==="]
bodies = st.lists(st.sampled_from([*_pieces, "\n```\n## Goal\n```\n"]), max_size=8).map("".join)
plans = st.fixed_dictionaries(dict.fromkeys(["goal", "testing", "assumptions"], bodies))
EMPTY = dict.fromkeys(plan_text.KEYS, "")


@given(plans, bodies)
def test_the_card_s_text_keeps_every_character_in_its_section(texts, preface):
    texts = EMPTY | texts | {"preface": preface}

    assert plan_text.sections(plan_text.joined(texts)) == texts


@given(plans)
def test_a_file_reads_back_as_it_was_written_whatever_its_sections_hold(texts):
    written = plan_text.to_markdown("Goal", texts)

    assert plan_text.from_markdown(written) == ("Goal", EMPTY | {k: plan_text.tidy(v) for k, v in texts.items()})


@pytest.mark.parametrize(
    "markdown",
    [
        "# Search\n## Goal\nFast\n## Hard parts\nRanking",
        "\n# Search #\n\n## 2. HARD PARTS:\n\n\nRanking\n\n##  **Goal**  \nFast\n\n",
        "Search\n======\n\nGoal\n----\nFast\n\nHard parts\n----\nRanking\n",
        "# Search\n# Goal\nFast\n# Hard-parts\nRanking",
        "# Search\n### Goal\nFast\n### Hard parts\nRanking",
    ],
)
def test_headings_are_read_as_people_write_them(markdown):
    assert plan_text.from_markdown(markdown) == ("Search", EMPTY | {"goal": "Fast", "hard_parts": "Ranking"})


def test_what_belongs_to_no_section_is_kept():
    markdown = "---\nowner: ana\n---\n\n# Search\n\nA draft.\n\n## Goal\n\nFast\n\n### Testing\n\n## Rollout\n\nSlow\n"

    assert plan_text.to_markdown(*plan_text.from_markdown(markdown)) == markdown


def test_a_fence_left_open_swallows_no_section():
    _, texts = plan_text.from_markdown(plan_text.to_markdown("T", {"goal": "```py\nf()", "testing": "Run it"}))

    assert (texts["goal"], texts["testing"]) == ("```py\nf()\n```", "Run it")


def test_a_wrong_section_names_the_right_one():
    with pytest.raises(Problem, match="Did you mean Interfaces"):
        plan_text.key_of("Interface")


def _edits(mark):
    return st.lists(st.sampled_from(["keep", "keep", "drop", "change", "add"]), min_size=5, max_size=5).map(
        lambda deeds: [
            line
            for n, deed in enumerate(deeds)
            for line in {"keep": [f"{n}"], "drop": [], "change": [f"{mark}{n}"], "add": [f"{n}", f"{mark}{n}"]}[deed]
        ]
    )


@given(_edits("a"), _edits("b"))
def test_a_merge_has_every_line_that_either_wrote_or_both_kept_once(ours, theirs):
    lines = merged("\n".join("01234"), "\n".join(ours), "\n".join(theirs))[0].split()

    assert {line for line in ours + theirs if len(line) == 2} | (set(ours) & set(theirs)) <= set(lines)
    assert len(lines) == len(set(lines))
    assert set(lines) <= {*ours, *theirs}
