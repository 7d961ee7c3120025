import argparse
import re
import shlex
import subprocess
from pathlib import Path

from tests.rig.program import YUU
from yuu_shell import cli, folders
from yuu_shell.runtimes.host import host_runtime
from yuu_shell.runtimes.speech import QUICK, speech_model
from yuu_shell.runtimes.voices import ENGLISH, voice_file
from yuu_shell.terminal.installing import desktop_entry


def test_every_command_has_examples_that_parse():
    top = cli.parser()
    [commands] = [action.choices for action in top._actions if isinstance(action, argparse._SubParsersAction)]
    manual = (Path(__file__).parents[2] / "docs/command-line.md").read_text()
    for name, parser in {"": top, **commands}.items():
        examples = re.findall(r"\byuu( [^#|)`\n]*)", parser.format_help().partition("examples:")[2])
        assert examples, name
        assert f"`yuu {name}".strip() in manual
        for example in examples:
            if "--help" not in example:
                top.parse_args(shlex.split(example))


def test_install_sets_up_the_menu_and_completion_and_takes_them_out_again(yuu, tmp_path):
    user = tmp_path / "a user"
    yuu.environment |= {"HOME": str(user), "XDG_DATA_HOME": "", "PATH": f"{user}/.local/bin:/usr/bin:/bin"}
    made = yuu.json("--models", "my models", "install")

    def shell(*command):
        return subprocess.run(command, env=yuu.environment, capture_output=True, text=True, check=True).stdout

    entry = (user / ".local/share/applications/yuu.desktop").read_text()
    assert shlex.split(re.search("Exec=(.*)", entry)[1]) == [*YUU, "--models", str(yuu.home / "my models")]
    assert "dictation.toggle\t" in shell("fish", "-c", "complete -C 'yuu do dictation.t'")
    in_bash = 'source ~/.local/share/bash-completion/completions/yuu; COMP_LINE="yuu doctor --f" COMP_POINT=14; '
    assert shell("bash", "-c", in_bash + "_python_argcomplete yuu; echo $COMPREPLY") == "--fetch\n"
    in_zsh = 'autoload compinit; compinit -Du; eval "$(yuu completion zsh)"; echo $_comps[yuu]'
    assert shell("zsh", "-fc", in_zsh) == "_python_argcomplete\n"
    assert [file.name for file in yuu.home.iterdir()] == ["config.toml"]

    yuu.json("install", "--remove")
    assert made
    assert not any(Path(path).is_symlink() or Path(path).exists() for path in made)


def test_a_path_in_the_menu_entry_stays_one_word():
    assert r'Exec="/a b/100%%/\\$x\\"/yuu" --models' in desktop_entry(['/a b/100%/$x"/yuu', "--models"])


def test_doctor_names_each_fault_and_downloads_nothing(yuu, tmp_path):
    (yuu.home / "canvas.db").write_text("not a database" * 100)
    yuu.configure('[agent]\nmodel = "SmolLM2-360M"')
    finished = yuu.run("--models", tmp_path / "none", "doctor")

    rows = {line.split()[1]: line for line in finished.stdout.splitlines()}
    assert finished.returncode == 1
    assert re.match("failed.*move it away", rows["catalog"])
    assert all("doctor --fetch" in rows[name] for name in ("window", "speech", "voice", "routing", "agent"))
    assert not (tmp_path / "none").exists()


def test_fetch_says_what_it_could_not_get_and_takes_the_rest_from_the_given_folder(yuu, tmp_path, model):
    speech_model(QUICK, print)
    voice_file(ENGLISH, print)
    host_runtime(print)
    (given := tmp_path / "given models").mkdir()
    for folder in folders.downloads().glob("*/.complete"):
        if "MiniLM" not in folder.parent.name:
            (given / folder.parent.name).symlink_to(folder.parent)
    yuu.environment["HF_ENDPOINT"] = f"{model.url}/no-models-here"

    finished = yuu.run("--models", given, "doctor", "--fetch")

    assert finished.returncode == 1
    assert "Could not download" in finished.stderr
    assert "These need attention: routing." in finished.stderr
    assert not list(given.glob("*.partial/*.onnx"))


def test_after_a_kill_nothing_is_sent_to_the_old_address(app, model):
    app.kill()
    port = model.url.split(":")[2].partition("/")[0]
    (app.home / "running.json").write_text(f'{{"port": {port}, "secret": "old"}}')

    assert "not running" in app.run("status").stderr
    assert model.visits == 0
