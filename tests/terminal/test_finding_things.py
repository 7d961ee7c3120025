import sys
from pathlib import Path

import pytest

from yuu_shell import cli
from yuu_shell.folders import Home
from yuu_shell.problem import Problem
from yuu_shell.terminal.doctor import Lack, _browser


def test_doctor_names_the_browser_or_the_remedy(tmp_path, monkeypatch):
    home = Home(tmp_path, tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Lack, match="show as text"):
        _browser(home)

    (tmp_path / "brave").symlink_to(sys.executable)
    assert _browser(home) == f"{tmp_path}/brave runs web pages"

    home.config.write_text('[web]\nbrowser = "none"')
    assert "as the settings say" in _browser(home)

    home.config.write_text('[web]\nbrowser = "netscape"')
    with pytest.raises(Problem, match="no program netscape"):
        _browser(home)


def test_the_manual_lists_all_that_a_home_holds():
    manual = (Path(__file__).parents[2] / "docs/files-and-privacy.md").read_text()
    files = [path for path in vars(Home(Path("settings"), Path("state"))).values() if isinstance(path, Path)]
    assert [path.name for path in files if path.parent.name and f"`{path.name}" not in manual] == []


@pytest.mark.parametrize("line", ["--dev --json --models m doctor", "doctor --dev --json --models m"])
def test_common_options_go_before_or_after_a_command(line):
    given, plain = (cli.parser().parse_args(words) for words in (line.split(), ["doctor"]))
    assert (given.dev, given.json, given.models) == (True, True, "m")
    assert (plain.dev, plain.json, plain.models) == (False, False, None)
