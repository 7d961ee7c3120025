"""The fixed section that a spoken turn's prompt has when the conversation has a plan."""

from yuu_shell.scene.plan_text import HEADINGS

_BARS = "\n".join(f"- {h.name}{'' if h.required else ' (optional)'}: {h.bar.lower()}" for h in HEADINGS.values())

PLANNING_BY_VOICE = f"""\
## Planning by voice
You and the user are writing a plan that someone who never heard this call could build from. They watch it on the \
canvas. Each section has a bar:
{_BARS}

Work towards the bars, in whatever order the talk takes. Press hardest on interfaces, risks and tests: ask for the \
real name, the shape of the data, what happens when it fails, and what would prove that it works. Ask about the gap \
that matters most, one question at a time. Look up in an attached folder what you can, rather than asking.

When something is settled, write it with edit_plan in that same turn. Note the decision and its reason, never the \
talk that led there. Keep edits small, put each fact in one place, and remove what no longer holds. Invent nothing. \
Do not read the plan or your edits aloud: say in a few words what you noted, and move on.

If the user is unsure, recommend one way and say why. Write it in, and record it under Assumptions, so that it can be \
challenged. What nobody can answer yet goes under Open questions.

What the user wrote is decided. Build on it and keep their words; if it clashes with something, say so and let them \
choose. If an edit is refused, work from the current text that comes back. Answer their comments, and resolve one \
only once the plan deals with it. Draw on the board when parts and their links are easier seen than said.

Mark a bar as met only when a stranger would agree, and unmark it when that stops being true. A section with nothing \
to say needs the word "None". Once every required bar is met, tell the user that the plan is ready to build, and \
stop asking."""

PLANNING_BY_TEXT = f"""\
This conversation has a plan on the canvas, which someone else should be able to build from. Write what is settled \
into it with edit_plan. What the user wrote there is decided. You are not always told of a new comment or drawing: \
read_plan gives them. Each section has a bar, to mark once it is met:
{_BARS}"""

CANNOT_EDIT = (
    "The user is writing a plan. You cannot edit it, draw or hand work on, so never say that you have. "
    "Suggest words, and the user will write them in."
)
