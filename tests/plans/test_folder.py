import os

import pytest

from yuu_shell.plans.folder import LARGEST_FILE, MOST_OUTPUT, inside, list_folder, read_file, search_folder
from yuu_shell.problem import Problem


@pytest.fixture
def repo(tmp_path):
    files = {
        "repo/.gitignore": "build/\n*.log\n",
        "repo/src/.gitignore": "!kept.log\n",
        "repo/src/app.py": "import os\r\nNeedle = 1\r\n",
        "repo/src/kept.log": "needle",
        "repo/logo.png": "needle\0\1\2",
        "repo/huge.txt": "needle" + "x" * LARGEST_FILE,
        **{f"repo/{name}": "needle" for name in ("build/a", "src/a.log", ".git/config", "node_modules/a", ".env")},
        "repo-two/secret": "needle",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    links = {"out": "../repo-two", "leak": "../repo-two/secret", "dangling": "../new", "loop": "loop"}
    for name, target in (links | {"alias": "src/app.py", "peek": ".env"}).items():
        (tmp_path / "repo" / name).symlink_to(target)
    os.mkfifo(tmp_path / "repo/pipe")
    return tmp_path / "repo"


def test_it_lists_reads_and_searches_what_is_neither_ignored_nor_bulk(repo):
    listed = [".gitignore", "huge.txt", "logo.png", "pipe", "src/", "src/.gitignore", "src/app.py", "src/kept.log"]

    assert list_folder(repo).split("\n") == listed
    assert read_file(repo, "alias") == read_file(repo, str(repo / "src/app.py")) == "1: import os\n2: Needle = 1"
    assert search_folder(repo, "NEEDLE") == "src/app.py:2: Needle = 1\nsrc/kept.log:1: needle"
    assert inside(repo, "src/new/file.py") == repo / "src/new/file.py"


@pytest.mark.parametrize("name", ["..", "../repo-two/secret", "out", "out/secret", "leak", "dangling", "loop/../leak"])
def test_nothing_outside_is_reached_by_any_road(repo, name):
    for attempt in (inside, read_file, list_folder, lambda folder, path: search_folder(folder, "needle", path)):
        with pytest.raises(Problem, match="outside the attached folder"):
            attempt(repo, name)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("logo.png", "not text"),
        ("huge.txt", "larger than 2 MB"),
        ("pipe", "not a file"),
        ("src", "not a file"),
        ("gone", "There is no gone"),
        pytest.param("x" * 5000, "There is no", id="long"),
        pytest.param("a\0b", "not a path", id="nul"),
        *((name, "is ignored") for name in (".git/config", "build/a", ".env", "peek")),
    ],
)
def test_what_cannot_be_read_says_why(repo, name, cause):
    with pytest.raises(Problem, match=cause):
        read_file(repo, name)


def test_with_no_folder_nothing_is_read():
    with pytest.raises(Problem, match="No folder is attached"):
        list_folder("")


def test_output_is_bounded_and_says_how_to_go_on(tmp_path):
    for n in range(250):
        (tmp_path / f"{n}.txt").write_text("needle " * 99 + "\n" if n else ("needle " * 9 + "\n") * 5000)

    outputs = list_folder(tmp_path), search_folder(tmp_path, "needle"), read_file(tmp_path, "0.txt", line=10)

    assert all(len(output) < MOST_OUTPUT + 100 for output in outputs)
    listed, found, read = (output.split("\n") for output in outputs)
    assert (listed[-1].startswith("There is more"), found[-1].startswith("The search stopped")) == (True, True)
    assert read[-1] == f"It has 5,000 lines. Read on from line {int(read[-2].split(':')[0]) + 1}."


@pytest.mark.parametrize("line", ["bin\\", "!", "[z-a]"])
def test_a_line_of_a_gitignore_that_means_nothing_does_not_undo_the_others(repo, line):
    (repo / ".gitignore").write_text(f"{line}\n*.log\n")

    assert "a.log" not in list_folder(repo)


def test_a_folder_within_a_repository_obeys_its_rules_unless_they_ignore_all_of_it(repo):
    (repo / ".git/info").mkdir()
    (repo / ".git/info/exclude").write_text("app.py\n")

    assert list_folder(repo / "src").split("\n") == [".gitignore", "kept.log"]
    assert "app.py" not in list_folder(repo)
    assert list_folder(repo / "build") == "a"
    with pytest.raises(Problem, match="ignored"):
        read_file(repo / "src", "a.log")
