from collections import Counter

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from yuu_shell.orchestrator.schedule import SLOTS, Schedule

choices = st.integers(0, 50)


class Interleavings(RuleBasedStateMachine):
    """Keeps its own account of each ask, from nothing but what the schedule answers."""

    def __init__(self):
        super().__init__()
        self.schedule = Schedule()
        self.asks, self.turn_of, self.fate, self.on_the_call = {}, {}, {}, set()
        self.answering = {}
        """By conversation: the ask that the model has."""

    def open(self, conversation=None):
        return [id for id, (card, _) in self.asks.items() if id not in self.fate and conversation in (None, card)]

    def deliver(self, id, turn):
        assert id not in self.turn_of, "its words would appear twice"
        assert id not in self.fate, "it was stopped while it waited"
        self.turn_of[id] = turn

    def advance(self):
        for entry, resumes in self.schedule.advance():
            assert entry.conversation not in self.answering
            self.answering[entry.conversation] = entry.id
            if resumes:
                assert self.turn_of[entry.id] == entry.turn
                assert entry.id not in self.fate
            else:
                assert entry.id == entry.turn == self.open(entry.conversation)[0]
                self.deliver(entry.id, entry.turn)

    def running(self, choice):
        return list(self.answering.items())[choice % len(self.answering)]

    @rule(conversation=st.sampled_from("aaaaabcdef"), kind=st.sampled_from(["typed", "spoken"]))
    def ask(self, conversation, kind):
        self.asks[id := str(len(self.asks))] = conversation, kind
        self.on_the_call |= {id} if kind == "spoken" else set()
        self.schedule.add(id, conversation, kind)
        self.advance()

    @precondition(lambda self: self.answering)
    @rule(choice=choices)
    def step(self, choice):
        conversation, host = self.running(choice)
        due = [id for id in self.open(conversation) if id in self.on_the_call and id not in self.turn_of]
        joined = self.schedule.step(host)
        assert [joined.id] == due[:1] if joined else not due
        if joined:
            assert joined.turn == self.turn_of[host]
            self.deliver(joined.id, joined.turn)
            self.answering[conversation] = joined.id
        self.advance()

    def end(self, conversation, fate):
        id = self.answering.pop(conversation)
        ended = {id, *self.schedule.end(id)}
        assert ended == {other for other in self.open() if self.turn_of.get(other) == self.turn_of[id]}
        self.fate |= dict.fromkeys(ended, fate)

    @precondition(lambda self: self.answering)
    @rule(choice=choices)
    def finish(self, choice):
        self.end(self.running(choice)[0], "done")
        self.advance()

    @rule()
    def crash(self):
        for conversation in list(self.answering):
            self.end(conversation, "failed")
            self.advance()

    @precondition(lambda self: self.open())
    @rule(choice=choices)
    def stop(self, choice):
        id = self.open()[-1 - choice % len(self.open())]
        self.schedule.stop(id)
        self.fate[id] = "stopped"
        self.answering = {card: other for card, other in self.answering.items() if other != id}
        self.advance()

    @rule()
    def hang_up(self):
        self.schedule.hang_up()
        self.on_the_call.clear()
        self.advance()

    @invariant()
    def nothing_is_lost_or_changes_its_kind(self):
        entries = self.schedule.entries
        assert {id: (e.conversation, e.kind) for id, e in entries.items()} == {id: self.asks[id] for id in self.open()}

    @invariant()
    def begun_work_goes_on_and_an_ask_waits_only_for_a_slot_of_its_own_lane(self):
        taken = Counter(self.asks[self.turn_of[id]][1] for id in self.answering.values())
        assert all(taken[lane] <= SLOTS[lane] for lane in taken)
        for id in self.open():
            if (conversation := self.asks[id][0]) not in self.answering:
                assert id not in self.turn_of
                lane = self.asks[self.open(conversation)[0]][1]
                assert taken[lane] == SLOTS[lane]


TestInterleavings = Interleavings.TestCase
TestInterleavings.settings = settings(max_examples=100, stateful_step_count=40)
