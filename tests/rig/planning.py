"""A conversation with a plan, and the parts around it, with no window."""

import itertools
from datetime import datetime
from zoneinfo import ZoneInfo

from yuu_shell.plans import reading
from yuu_shell.plans.binding import Bindings
from yuu_shell.plans.editing import PlanEdit, edit_plan
from yuu_shell.plans.handed import Handed
from yuu_shell.plans.standing import standing_context
from yuu_shell.plans.writing import Plans
from yuu_shell.scene import plan_text
from yuu_shell.scene.changes import Put
from yuu_shell.scene.entities import Entity
from yuu_shell.scene.plan_records import Revision, Thread
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.undo import Undo
from yuu_shell.scene.view import Caret, View

NOW = datetime(2027, 5, 4, 9, 30, tzinfo=ZoneInfo("Europe/Lisbon"))


class Task:
    def __init__(self):
        self.scene, self.clock = Scene(), itertools.count(10, 10).__next__
        self.view, self.undo, self.handed = View(self.scene), Undo(self.scene, self.clock), Handed()
        self.plans = Plans(self.scene, self.view, self.clock)
        self.bindings = Bindings(self.plans)
        self.scene.change("user", "durable", [Put(Entity("talk", "conversation", 0, 0, 480, 440, title="Search"))])
        self.id = self.plans.create("talk").id

    @property
    def plan(self):
        return self.scene.entities[self.id]

    def user(self, **texts):
        self.plans.replace(self.id, texts)

    def types(self, key, text):
        """And leaves the caret at the end of it."""
        self.view.caret = Caret(self.id, plan_text.tails(plan_text.sections(self.plan.text))[key])
        self.plans.type(self.id, key, self.shown(key), text)

    def agent(self, *edits):
        return edit_plan(self.plans, self.id, [PlanEdit(*edit) for edit in edits], self.handed)

    def told(self):
        """The lines of standing context after the time."""
        return standing_context(self.scene, self.id, NOW, self.handed).split("\n")[1:]

    def shown(self, key):
        return plan_text.sections(self.plan.text)[key]

    def saved(self, key):
        return reading.saved(self.scene, self.id)[key]

    def authors(self):
        return [revision.author for revision in self.scene.records(self.id, Revision).values()]

    def passage(self, thread):
        thread = self.scene.records(self.id, Thread)[thread]
        span = reading.passage(self.scene, thread, text := self.shown(thread.section))
        return span and text[slice(*span)]
