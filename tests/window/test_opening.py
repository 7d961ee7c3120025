import os
import stat
import sys

import pytest

from tests.rig.program import Program
from tests.rig.screen import running

ON_ARM = "import platform, sys, yuu_shell.cli; platform.machine = lambda: 'aarch64'; sys.exit(yuu_shell.cli.main())"


@pytest.fixture
def opened(tmp_path):
    """A browser that tells what it was started with."""
    os.mkfifo(told := tmp_path / "told")
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$@" > {told}\n')
    browser.chmod(0o700)
    return str(browser), lambda: told.read_text().strip()


def test_with_no_runtime_the_browser_opens_by_a_private_file_and_again_for_each_start(tmp_path, model, opened):
    browser, arguments = opened
    with Program(tmp_path / "my home", [sys.executable, "-c", ON_ARM], DISPLAY=":unused", BROWSER=browser) as yuu:
        yuu.use(model)
        status, door = yuu.start(ready=False).status(), yuu.home / "open-yuu.html"

        assert (arguments(), status["browser"], status["pids"]["host"]) == (door.as_uri(), True, None)
        assert (status["canvas_url"] in door.read_text(), stat.S_IMODE(door.stat().st_mode)) == (True, 0o600)
        for options in (["--browser"], []):
            with running(*yuu.command, *options, env=yuu.environment) as again:
                assert (arguments(), again.wait()) == (door.as_uri(), 0)
        assert yuu.run("--browser", "--headless").returncode == 2
        yuu.quit()
        assert not door.exists()
