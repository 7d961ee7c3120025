import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yuu_shell.rendering.markdown import render

_MARKS = r"$ $$ \( \) \[ \] { } ^ _ & \\ x 2 - > ` <b> &lt;i&gt; {0} {all} ]"
_COMMANDS = r"\frac \sqrt[ \text{ \left( \right) \begin{pmatrix} \end{pmatrix} \href{a} \hat \cancel \def"
PIECES = [" ", "\n", *_MARKS.split(), *_COMMANDS.split()]


@pytest.mark.parametrize("written", ["$x^2$", r"\(x^2\)", "$$x^2$$", r"\[ x^2 \]", "- a\n  $$\n  x^2\n  - 1\n  $$"])
def test_each_way_of_marking_maths_is_set(written):
    assert "<var>x</var><sup>2</sup>" in render(written)


@pytest.mark.parametrize(
    "written",
    [
        "$5 to $10",
        "$100-$200",
        "5$ or 6$",
        "5$-10$",
        "5$/month or 50$/year",
        "5 $/h (in $) or 4 (in US$)",
        "$HOME/$USER",
        "$(pwd)/$(date)",
        "${a}${b}",
        r"$\frac{$",
        r"$\def\a{\a\a}\a$",
        r"$\sideset{}{}x$",
    ],
)
def test_prices_variables_and_what_cannot_be_read_stay_as_written(written):
    assert render(written) == f"<p>{written}</p>\n"


@pytest.mark.parametrize(
    ("written", "shown"),
    [("$50% + x$", "50%+x"), (r"$5\% \text{of\%}$", "5%of%"), (r"$a \not= b$", "a≠b"), ("10$^2$", "102")],
)
def test_no_part_of_a_formula_is_dropped(written, shown):
    assert re.sub("<.*?>", "", render(written)).strip() == shown


def test_code_is_never_maths():
    assert "maths" not in render("`$x$` and $5 for `y$`\n```\n$$\nx\n$$\n```")


@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_markup_in_maths_stays_text(pieces):
    for form in ("${}$", "$$\n{}\n$$"):
        assert not re.search("<(?:b|i|script)>", render(form.format("".join(pieces))))
