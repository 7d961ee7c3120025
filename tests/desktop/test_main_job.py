import psutil
import pytest

from tests.rig.main_job import do_the_main_job
from tests.rig.program import YUU

pytestmark = pytest.mark.speech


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
