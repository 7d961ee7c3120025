import shutil
import subprocess
import sys
from pathlib import Path

from tests.rig.desk import Desk
from tests.rig.main_job import do_the_main_job

ROOT = Path(__file__).parents[2]


def test_the_wheel_does_the_main_job_outside_the_checkout(tmp_path, screen, microphone):
    def run(*command):
        return subprocess.run(command, check=True, cwd=tmp_path, stdout=subprocess.PIPE, text=True).stdout

    shutil.copytree(
        ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "node_modules", "*.egg-info", "build", "dist")
    )
    uv, python = [sys.executable, "-m", "uv", "--quiet"], tmp_path / "installed/bin/python"
    run(*uv, "build", "source", "--out-dir", "dist")
    shutil.rmtree(tmp_path / "source")
    run(*uv, "venv", "--python", sys.executable, "installed")
    constraints = ROOT / "build_scripts/constraints.txt"
    run(*uv, "pip", "install", "--python", python, "--constraint", constraints, *tmp_path.glob("dist/*.whl"))

    with Desk(tmp_path / "home", screen, microphone, [python.with_name("yuu")], PYTHONPATH="") as desk:
        do_the_main_job(desk)
    [carried] = tmp_path.glob("installed/lib/*/site-packages/yuu_shell/web")
    assert (carried.parent / "window/icon.svg").exists()
    pages = [file for page in ("canvas", "dictation") for file in (ROOT / "web" / page).rglob("*.*")]
    assert all((carried / file.relative_to(ROOT / "web")).exists() for file in pages)
