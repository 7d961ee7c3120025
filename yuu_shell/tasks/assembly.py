"""Joins the parts that put an agent on a task."""

from typing import IO, NamedTuple

from yuu_shell.calls.switchboard import Switchboard
from yuu_shell.coding.coders import Coders
from yuu_shell.orchestrator.thoughts import Thoughts
from yuu_shell.plans.writing import Plans
from yuu_shell.tasks.briefing import Briefing
from yuu_shell.tasks.delegating import Delegating
from yuu_shell.tasks.equipment import equip
from yuu_shell.tasks.reports import Reports


class Tasks(NamedTuple):
    delegating: Delegating
    coders: Coders


def put_on_tasks(thoughts: Thoughts, switchboard: Switchboard, plans: Plans, log: IO[bytes] | None) -> Tasks:
    turns, briefing = thoughts.turns, Briefing(thoughts, plans)
    reports = Reports(thoughts.scene, turns, switchboard.is_calling, lambda: briefing.room)
    tasks = Tasks(Delegating(thoughts, reports), Coders(thoughts, log))
    turns.brief, turns.coding, switchboard.news = briefing.brief, tasks.coders, reports.next_for
    equip(turns.toolbox, plans, briefing, tasks.delegating)
    return tasks
