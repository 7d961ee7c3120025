import shutil
import subprocess
import sys
from pathlib import Path

from tests.rig.desk import Desk

ROOT = Path(__file__).parents[2]


def test_the_wheel_works_outside_the_checkout(tmp_path, screen, microphone, model):
    def run(*command):
        return subprocess.run(command, check=True, cwd=tmp_path, stdout=subprocess.PIPE, text=True).stdout

    shutil.copytree(
        ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "node_modules", "*.egg-info", "build")
    )
    uv, python = [sys.executable, "-m", "uv", "--quiet"], tmp_path / "installed/bin/python"
    run(*uv, "build", "source", "--out-dir", "dist")
    shutil.rmtree(tmp_path / "source")
    run(*uv, "venv", "--python", sys.executable, "installed")
    constraints = ROOT / "build_scripts/constraints.txt"
    run(*uv, "pip", "install", "--python", python, "--constraint", constraints, *tmp_path.glob("dist/*.whl"))

    with Desk(tmp_path / "home", screen, microphone, [python.with_name("yuu")], PYTHONPATH="") as desk:
        desk.use(model)
        desk.start().listen()
        desk.speak("Good morning to you.")
        desk.press("Return")

        assert "good morning" in desk.answered()["turns"][1]["text"].lower()
        assert not desk.faults()
    [carried] = tmp_path.glob("installed/lib/*/site-packages/yuu_shell/web")
    pages = [file for page in ("canvas", "dictation") for file in (ROOT / "web" / page).rglob("*.*")]
    assert all((carried / file.relative_to(ROOT / "web")).exists() for file in pages)
