import psutil
import pytest

from tests.rig.program import YUU

pytestmark = pytest.mark.speech


@pytest.mark.both
def test_speak_get_an_answer_continue_and_find_it_all_again(new_desk, tmp_path, screen, microphone):
    """Nothing is faked here: the plain command, speech, the recogniser and the smallest local model."""
    with new_desk(tmp_path / "home", screen, microphone, command=YUU) as desk:
        desk.configure('[agent]\nmodel = "SmolLM2-360M"')
        desk.start()
        desk.listen()
        desk.speak("Tell me in one word, what is the capital of France?")
        assert desk.events("dictation.partial")
        desk.press("Return")

        thought, reply = desk.answered()["turns"]
        assert "capital of france" in thought["text"].lower()
        assert ("Paris" in reply["text"], reply["model"]) == (True, "SmolLM2-360M")
        assert desk.status()["dictation"] == "listening"

        desk.speak("And what is the capital of Germany?")
        desk.press("Return")
        assert "Berlin" in desk.answered(2)["turns"][3]["text"]

        before = desk.scene()
        desk.quit()
        assert desk.start().scene() == before

        children = desk.descendants()
        assert len(children) >= (6 if desk.transport == "title" else 3)
        desk.kill()
        _, alive = psutil.wait_procs(children, timeout=30)
        assert [process.cmdline() for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
        assert not desk.faults()
