import re

import pytest

from yuu_shell.problem import Problem
from yuu_shell.store.bindings import offer_template, read_bindings

DEFAULTS = {"undo": ["primary+z"], "zoom.in": ["primary+=", "primary++"], "theme.toggle": []}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "shortcuts.toml"


def test_the_template_with_every_line_in_force_gives_the_defaults(path):
    offer_template(path, DEFAULTS)
    assert read_bindings(path, DEFAULTS) == DEFAULTS

    path.write_text(re.sub(r"(?m)^# (?=\S+ = )", "", path.read_text()))
    assert read_bindings(path, dict.fromkeys(DEFAULTS, ())) == DEFAULTS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_keys_may_be_swapped_and_spelled_as_people_do(path, encoding):
    path.write_bytes('undo = []\r\n"theme.toggle" = "ctrl + Z"\r\n[zoom]\r\nin = ["Shift+Cmd+Я"]'.encode(encoding))

    assert read_bindings(path, DEFAULTS) == {"undo": [], "theme.toggle": ["primary+z"], "zoom.in": ["primary+shift+я"]}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('theme.toggle = "Ctrl+Z"', "also the key for undo"),
        ('undo = "Hyper+Z"', "is not a key"),
        ("undo = 3", "is not a key"),
        ('undoo = "F5"', "Did you mean undo"),
        ("undo = Ctrl+Z", "A line looks like this"),
        ('undo = "Ctrl', "A line looks like this"),
        ("version = 2", "upgrade Yuu"),
    ],
)
def test_a_bad_line_is_named_by_its_number(path, line, cause):
    path.write_text(f"# Mine\n\n{line}")
    with pytest.raises(Problem, match=f"line 3.*{cause}"):
        read_bindings(path, DEFAULTS)
