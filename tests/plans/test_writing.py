from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rig.planning import Task
from yuu_shell.plans import reading, showing, threads
from yuu_shell.plans.differences import follow
from yuu_shell.plans.writing import Plans
from yuu_shell.problem import Problem
from yuu_shell.scene.plan_records import Thread
from yuu_shell.scene.plan_text import HEADINGS, MAX_PLAN
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import dictate, rewrite
from yuu_shell.scene.view import Caret, View
from yuu_shell.store.formats import Checkpoint, decode_checkpoint, encode_change, encode_checkpoint

words = st.lists(st.sampled_from(["the ", "cache ", "is ", "warm", ".\n", "- ", "語", "🙂 "]), max_size=10).map("".join)


def test_a_conversation_has_one_plan(task):
    assert task.plans.create("talk").id == task.id


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from(["goal", "testing"]), words), min_size=1, max_size=6))
def test_every_revision_can_be_gone_back_to_and_the_history_only_grows(saves):
    task, states = Task(), {}
    for key, text in saves:
        task.user(**{key: text})
        states[len(task.authors())] = reading.saved(task.scene, task.id)

    for number in filter(None, states):
        count = len(task.authors())
        task.plans.revert(task.id, number)
        assert reading.saved(task.scene, task.id) == states[number]
        assert len(task.authors()) >= count


def test_a_save_costs_the_journal_no_more_after_a_long_history(task):
    sizes = []
    task.scene.listeners.append(lambda change, _: sizes.append(len(encode_change(change))))
    for n in range(300):
        task.user(goal="An outcome. " * 50 + str(n % 2))

    assert sum(sizes[-2:]) <= sum(sizes[2:4]) + 8


def test_typing_is_a_draft_until_it_is_saved_and_outlives_a_crash(task):
    task.types("goal", "Find a no")
    assert (task.authors(), reading.drafts(task.scene, task.plan)) == ([], {"goal": "Find a no"})

    reopened = Scene(decode_checkpoint(encode_checkpoint(Checkpoint(1, task.scene.contents()))).contents)
    Plans(reopened, View(reopened), task.clock)

    assert reading.saved(reopened, task.id)["goal"] == "Find a no"


def test_undo_of_the_agent_s_edit_is_a_revision_of_the_user_s(task):
    task.user(goal="Fast")
    task.agent(("add", "goal", "And small", "", True))

    task.undo.undo()

    assert (task.saved("goal"), task.plan.met, task.authors()) == ("Fast", (), ["user", "agent", "user"])


def test_done_means_every_required_bar_and_an_empty_section_is_never_met(task):
    with pytest.raises(Problem, match="Goal is empty"):
        task.plans.mark(task.id, "goal", True)
    required = [key for key, heading in HEADINGS.items() if heading.required]
    assert task.agent(*(("add", key, "None", "", True) for key in required)) == "Saved. Every required bar is met."
    assert len(required) == 9

    task.types("goal", " ")
    assert reading.unmet(task.plan) == ["goal"]
    task.plans.save(task.id)
    task.user(goal="Something else")
    assert reading.unmet(task.plan) == ["goal"]


def test_too_long_a_plan_changes_nothing(task):
    with pytest.raises(Problem, match="the limit is 100,000"):
        task.user(goal="x" * (MAX_PLAN + 1))
    assert not task.authors()


def test_several_edits_are_one_revision_and_one_step(task):
    task.agent(("add", "Approach", "- Redis\n- A queue\n- A cron job"), ("add", "approach", "- Retries"))
    task.agent(("replace", "approach", "SQLite", "Redis"), ("remove", "approach", "", "A queue"), ("mark", "approach"))

    assert (task.saved("approach"), task.plan.met) == ("- SQLite\n- A cron job\n- Retries", ("approach",))
    assert task.authors() == ["agent", "agent"]
    task.undo.undo()
    assert (task.saved("approach"), task.plan.met) == ("- Redis\n- A queue\n- A cron job\n- Retries", ())


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        (("replace", "goal", "new", "slow"), '`old` is not there. Goal now reads: "fast, fast"'),
        (("remove", "goal", "", "fast"), "is there 2 times"),
        (("replace", "goal", "new"), 'changed since you saw it. Goal now reads: "fast, fast"'),
        (("remove", "goal"), "changed since you saw it"),
        (("remove", "goal", "fast,"), "as `old`"),
        (("add", "goals and dreams", "x"), "no section"),
        (("add", "goal", " "), "`text` is empty"),
        (("mark", "testing"), "Testing is empty"),
    ],
)
def test_one_bad_edit_refuses_them_all(task, edit, complaint):
    task.user(goal="fast, fast")
    before = task.scene.contents()

    with pytest.raises(Problem, match=f"Nothing was changed. Edit 2: .*{complaint}"):
        task.agent(("add", "context", "Why"), edit)
    assert task.scene.contents() == before


def test_the_agent_edits_around_what_the_user_is_typing(task):
    task.agent(("add", "goal", "Use Redis.\n\nFind a note"))
    task.types("goal", "Use Redis.\n\nFind a note in under a sec")

    for edit in (("replace", "goal", "All new"), ("remove", "goal"), ("replace", "goal", "card", "note")):
        with pytest.raises(Problem, match="The user is typing"):
            task.agent(edit)
    task.agent(("replace", "goal", "SQLite", "Redis"), ("add", "goal", "Offline."), ("add", "testing", "A benchmark"))

    assert task.saved("goal") == "Use SQLite.\n\nFind a note\n\nOffline."
    assert task.shown("goal") == "Use SQLite.\n\nFind a note in under a sec\n\nOffline."
    assert task.authors() == ["agent", "agent"]


@given(st.lists(st.sampled_from("ab \n"), min_size=2, max_size=8).map("".join), st.integers(1, 7))
def test_keystrokes_that_cross_the_agent_s_edit_keep_their_place(keys, sent):
    task = Task()
    task.user(goal="Use Redis. Find")
    states = [f"Use Redis. Find it{keys[:n]}" for n in range(len(keys) + 1)]
    task.types("goal", states[min(sent, len(keys))])

    task.agent(("replace", "goal", "SQLite", "Redis"), ("add", "goal", "Offline."))
    for before, after in pairwise(states[sent:]):
        task.plans.type(task.id, "goal", before, after)

    assert task.shown("goal") == f"Use SQLite. Find it{keys}\n\nOffline."


def test_speech_follows_the_caret_through_the_agent_s_edit_and_late_words_are_saved(task):
    task.types("goal", "Find a note")
    task.agent(("add", "goal", "Offline."), ("add", "testing", "A benchmark"))
    caret, task.view.caret = task.view.caret, Caret()

    task.scene.change("speech", "undoable", [rewrite(task.plan, dictate(task.plan.text, "fast", caret.from_end))])

    assert task.saved("goal") == "Find a note fast\n\nOffline."


def test_only_the_agent_s_latest_edits_are_highlighted(task):
    def highlighted():
        sections = showing.plan_view(task.scene, task.plan).sections
        return [showing._rendered(s.text)[1][h.start : h.end] for s in sections for h in s.highlights]

    task.agent(("add", "goal", "Old"), ("add", "approach", "Use **Redis** & `jobs`"))
    task.agent(("replace", "approach", "SQLite FTS", "Redis"))
    task.user(approach="# First\n\n" + task.saved("approach"))

    assert highlighted() == ["SQLite FTS"]


@settings(max_examples=60)
@given(st.lists(st.tuples(words, words), min_size=1, max_size=5))
def test_a_thread_follows_its_passage_through_any_edits_around_it(surroundings):
    task = Task()
    task.user(goal="the cache is (very warm) the cache")
    thread = threads.comment(task.plans, task.id, "user", "goal", "(very warm)", "Why?")

    for before, after in surroundings:
        task.user(goal=f"{before}(very warm){after}")
        assert task.passage(thread) == "(very warm)"


@given(words, words, st.integers(0, 30), st.integers(1, 30))
def test_a_followed_passage_lies_in_the_new_text(before, after, start, length):
    span = follow((start, start + length), before, after)

    assert span is None or 0 <= span[0] < span[1] <= len(after)


def test_a_thread_keeps_to_its_own_repeat_takes_in_edits_and_outlives_its_passage(task):
    task.user(goal="Try it. Then try it again. Then try it again.")
    thread = threads.comment(task.plans, task.id, "user", "goal", "try it again", "Twice?", near=30)

    task.user(goal="First, try it. Then try it again. Then try it all again!")
    assert task.passage(thread) == "try it all again"
    task.user(goal="")
    assert task.passage(thread) is None
    task.user(goal="So try it again")
    assert task.passage(thread) == "try it again"


def test_either_answers_and_resolves_and_a_reply_reopens(task):
    id = threads.comment(task.plans, task.id, "user", "goal", "", "What is it?")
    threads.answer(task.plans, task.id, "agent", id, "Speed.", resolved=True)
    assert task.scene.records(task.id, Thread)[id].resolved

    threads.answer(task.plans, task.id, "user", id, "How much?")

    thread = task.scene.records(task.id, Thread)[id]
    assert ([said.author for said in thread.comments], thread.resolved) == (["user", "agent", "user"], False)
    with pytest.raises(Problem, match=f"Unresolved: {id}"):
        threads.answer(task.plans, task.id, "agent", "nope", "Hello")
