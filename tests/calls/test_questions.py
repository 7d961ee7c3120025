from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yuu_shell.calls import questions
from yuu_shell.problem import Problem


@given(st.lists(st.tuples(st.sampled_from(["add", "add", "withdraw", "ask", "ask back", "answer"]), st.integers(0, 9))))
def test_each_question_is_asked_once_in_order_and_never_over_an_open_one(moves):
    queue, added, asked, withdrawn, open = (), [], [], set(), False
    for number, (move, choice) in enumerate(moves):
        with suppress(Problem):
            if move == "add":
                queue = questions.added(queue, str(number), f"Q{number}?", "Yes.")
                added.append(str(number))
            elif move == "withdraw":
                queue = questions.withdrawn(queue, str(choice))
                withdrawn.add(str(choice))
            elif move == "ask" and (due := questions.due(queue, "")):
                assert not open
                queue, open = questions.with_asked(queue, due.id), True
                asked.append(due.id)
            elif move != "ask":
                queue = questions.after_turn(queue, "Why?" if move == "ask back" else "Yes. What next?", "I see.")
                open = open and move == "ask back"

    assert asked + [question.id for question in queue if not question.asked] == [
        id for id in added if id not in withdrawn
    ]
    assert any(question.asked for question in queue) == open


def test_an_empty_long_or_repeated_question_is_refused_and_none_is_due_while_the_agent_asks():
    queue = questions.added((), "a", "Tabs?", "x" * 500)

    assert questions.due(queue, "Shall I go on？") is None
    for question, recommendation in [(" ", "Yes"), ("Why?", ""), ("Why?", "x" * 501), (" tabs? ", "No")]:
        with pytest.raises(Problem):
            questions.added(queue, "b", question, recommendation)
