"""What every way of installing Yuu has to be able to do."""


def do_the_main_job(desk):
    """Nothing is faked: speech, the recogniser and the smallest local model. It leaves Yuu running."""
    desk.configure('[agent]\nmodel = "SmolLM2-360M"')
    desk.start().listen()
    desk.speak("What is the capital of France?")
    desk.until(lambda: desk.events("dictation.partial"))
    desk.press("Return")

    thought, reply = desk.answered()["turns"]
    assert "capital of france" in thought["text"].lower()
    assert ("Paris" in reply["text"], reply["model"]) == (True, "SmolLM2-360M"), reply
    assert desk.status()["dictation"] == "listening"

    desk.speak("And what is the capital of Germany?")
    desk.press("Return")
    assert "Berlin" in desk.answered(2)["turns"][3]["text"]

    before = desk.scene()
    desk.quit()
    assert desk.start().scene() == before
    assert not desk.faults(), desk.faults()
