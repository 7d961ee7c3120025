"""The shell's end of a call, with the test as the dictation service."""

import asyncio

import pytest

from tests.rig.dialects import Call
from yuu_shell.calls.phone import Phone
from yuu_shell.commands.calls import add_call_commands
from yuu_shell.commands.table import Commands
from yuu_shell.dictation.messages import Asked, Connected, Cut, Floor, Speak, Status, Unsent
from yuu_shell.orchestrator.microphone import Microphone
from yuu_shell.scene import parking


class Service:
    def __init__(self, phone):
        self.told, self.commands, thoughts = [], Commands(), phone.thoughts
        self.microphone = Microphone(lambda _: None, thoughts.events, lambda: None)
        self.microphone.hear(Status("listening"))
        self.shell = Phone(thoughts, phone.switchboard, self.microphone, lambda told: self._tell(phone, told))
        add_call_commands(self.commands, phone.scene, thoughts.view, self.shell)
        self.conversation = self.shell.start(None)
        self.hear = self.microphone.hear

    def _tell(self, phone, told):
        self.told += [told.text] if isinstance(told, Speak) else []
        phone.thoughts.events.record("told")

    def play_all(self):
        self.hear(Floor(False, "", "", len(self.told)))


@pytest.fixture
async def service(phone):
    return Service(phone)


async def test_speech_over_the_goodbye_keeps_the_call_and_typed_work_does_not(phone, model, service):
    goodbye = ["Goodbye.", gate := model.gate(), Call("end_call", {})]
    model.scripts += [["Bye for now.", Call("end_call", {})], [], ["Yes?"], goodbye, [], ["Busy", model.gate()]]
    service.hear(Asked("That is all.", False))
    await phone.until(lambda: service.shell.call._leaving)
    for heard in (Floor(True, "Wait", "Bye for now.", 0), Cut(1, 0.3), Asked("Wait.", False)):
        service.hear(heard)
    await phone.until(lambda: "Yes?" in service.told)
    await phone.idle()
    assert not service.shell.call._leaving
    service.play_all()

    service.hear(Asked("Now that is all.", False))
    await phone.until(lambda: "Goodbye." in service.told)
    typed = phone.type("A long job", service.conversation)
    gate.set()
    await phone.until(lambda: typed.raw)
    assert service.shell.call
    service.play_all()
    await phone.until(lambda: not service.shell.call)


async def test_a_failure_is_said_once_and_a_script_can_list_the_asks_and_retire_the_session(phone, model, service):
    model.scripts += [["One moment.", gate := model.gate(), Call("withdraw_question", {"id": "x"})], (400, "No good")]
    service.hear(Asked("Plan it.", False))
    await phone.until(lambda: service.told)
    service.hear(Asked("And quickly.", False))
    gate.set()
    await phone.until(lambda: len(service.told) > 1)
    await asyncio.sleep(0)
    service.commands.run("call.retire", {})

    assert service.told == ["One moment.", "That did not work. The card says why."]
    first, second = service.commands.run("call.asks", {"id": service.conversation})
    assert (second["text"], second["turn"], first["turn"]) == ("And quickly.", first["id"], first["id"])
    assert phone.events("sidecar.retire")[-1]["session"] == phone.scene.entities[service.conversation].session


async def test_parking_the_card_hangs_up_and_keeps_what_was_being_said(phone, service):
    service.hear(Floor(True, "And one more", "", 0))
    phone.scene.edit(parking.parked([phone.scene.entities[service.conversation]], []))
    await phone.until(lambda: not service.shell.call)

    assert phone.scene.entities[service.conversation].text == "And one more"
    assert not service.microphone.open


async def test_speech_that_resumes_as_a_question_begins_is_an_ask_of_its_own(phone, model, service):
    model.scripts += [
        [Call("queue_question", {"question": "By train?", "recommendation": "I suggest so."})],
        [],
        ["Oh."],
    ]
    service.hear(Asked("Plan the trip.", False))
    await phone.until(lambda: service.told)
    for heard in (Cut(1, 0.1), Asked("Plan the trip. It is for four.", True)):
        service.hear(heard)
    await phone.idle()

    asks = service.commands.run("call.asks", {"id": service.conversation})
    assert [ask["text"] for ask in asks] == ["Plan the trip.", "It is for four."]


async def test_words_that_a_lost_page_cut_off_wait_in_the_reply_box_and_no_half_of_them_is_asked(phone, model, service):
    model.scripts += [["Done."]]
    service.hear(Asked("Book a table.", False))
    service.hear(Floor(True, "Book a table. Then cancel", "", 0))
    for heard in (Status("starting"), Connected("next"), Floor(False, "", "", 0)):
        service.hear(heard)
    assert phone.scene.entities[service.conversation].text == "Then cancel"
    service.hear(Unsent("Then cancel the taxi."))

    assert phone.scene.entities[service.conversation].text == "Then cancel the taxi."
    assert len(service.commands.run("call.asks", {"id": service.conversation})) == 1
