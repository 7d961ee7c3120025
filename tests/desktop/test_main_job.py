import psutil
import pytest

from tests.rig.enclosure import ENCLOSED, pytest_enclosed
from tests.rig.main_job import do_the_main_job
from tests.rig.program import YUU
from tests.rig.sound import spoken

pytestmark = pytest.mark.speech


@pytest.mark.timeout(900)
@pytest.mark.skipif(ENCLOSED, reason="this is that run")
def test_the_main_job_needs_no_network_but_loopback(yuu):
    yuu.configure('[agent]\nmodel = "SmolLM2-360M"')
    yuu.run("doctor", "--fetch")
    spoken("This fetches the voice that the test speaks with.")

    finished = pytest_enclosed(__file__)

    assert (finished.returncode, "2 passed" in finished.stdout) == (0, True), finished.stdout + finished.stderr


@pytest.mark.skipif(not ENCLOSED, reason="the test above runs it, where loopback is the only network")
@pytest.mark.both
def test_speak_get_an_answer_continue_and_find_it_all_again(new_desk, tmp_path, screen, microphone):
    with new_desk(tmp_path / "home", screen, microphone, command=YUU) as desk:
        do_the_main_job(desk)

        children = desk.descendants()
        assert len(children) >= (6 if desk.transport == "title" else 3)
        desk.kill()
        _, alive = psutil.wait_procs(children, timeout=30)
        assert [process.cmdline() for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
        assert not desk.faults()
