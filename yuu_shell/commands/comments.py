"""Commands for the boxes in which a plan's comments are written. A box is named by its thread or its section."""

from contextlib import suppress

from msgspec.structs import replace

from yuu_shell.commands.plans import Count
from yuu_shell.commands.table import Commands
from yuu_shell.orchestrator.speech import Speech
from yuu_shell.plans import showing, threads, unsent
from yuu_shell.plans.writing import Plans
from yuu_shell.problem import Problem
from yuu_shell.scene import plan_text
from yuu_shell.scene.view import Caret, View


def add_comment_commands(commands: Commands, plans: Plans, view: View, speech: Speech) -> None:
    scene = plans.scene

    @commands.add("comment.begin", needs_app=True)
    def begin(
        id: str, section: str, quote: str = "", near: Count = 0, shown: tuple[Count, Count] | None = None
    ) -> None:
        """Says which passage a section's unsent comment is on: a quote, or a range of the rendered section."""
        key = plan_text.key_of(section)
        source = plan_text.sections(scene.find(id, "plan").text)[key]
        if shown and (span := showing.in_source(source, shown)):
            quote, near = source[slice(*span)], span[0]
        unsent.begin(scene, id, key, quote, near)

    @commands.add("comment.type", needs_app=True)
    def type_in(id: str, box: str, before: str, after: str) -> None:
        """Changes an unsent comment as its editor does."""
        unsent.type_in(scene, id, box, before, after)

    @commands.add("comment.send", needs_app=True)
    def send(id: str, box: str) -> None:
        """Sends an unsent comment, with the words that are still on their way to it."""
        threads.check_length(unsent.of(scene, id, box).text)
        caret = replace(view.caret, selected=0)

        def finish() -> None:
            with suppress(Problem):  # It stays in its box.
                unsent.send(plans, id, box)

        if (caret.id, caret.comment) == (id, box):
            speech.claim(lambda words: speech.write(words, caret if id in scene.plans else Caret()), finish)
        else:
            unsent.send(plans, id, box)
