"""How each thing in the scene is described to the page."""

from pathlib import PurePosixPath

from yuu_shell import known_coders
from yuu_shell.calls.call import Call
from yuu_shell.orchestrator.microphone import Microphone
from yuu_shell.orchestrator.requests import Request
from yuu_shell.orchestrator.thoughts import Thoughts
from yuu_shell.plans.showing import plan_view
from yuu_shell.scene.entities import FIXTURES, WRITTEN, Entity, Link, Turn
from yuu_shell.scene.scene import Scene
from yuu_shell.scene.text import label, shorten
from yuu_shell.window.messages import Body, CallView, Destination, Indicator, LinkView, Marks, Outline, TurnView

_SHOWN_OF_A_FILE = 20_000


def outline(e: Entity) -> Outline:
    marks = None
    if e.pinned or e.weight or e.home or e.blob or e.saved:
        picture = e.saved if e.kind == "browser" else e.blob if e.kind == "image" or _suffix(e) == "pdf" else ""
        marks = Marks(e.pinned, e.scale, e.weight, e.parked, picture)
    return Outline(e.id, e.kind, e.x, e.y, e.width, e.height, e.z, label(e), e.color, marks)


def link_view(k: Link) -> LinkView:
    return LinkView(
        k.id, k.source, k.target, k.label, k.color, k.source_side, k.target_side, k.source_end, k.target_end
    )


def turn_view(t: Turn) -> TurnView:
    from yuu_shell.rendering import markdown

    return TurnView(
        t.id,
        t.conversation,
        t.thought,
        markdown.render_reply(t.reply),
        t.state,
        t.error,
        t.model,
        list(t.offers),
        t.kind,
        t.cut,
        [use.name for use in t.uses],
        list(t.steps),
    )


def destination(thoughts: Thoughts) -> Destination:
    route = thoughts.preview()
    candidates, topics = thoughts.router.choices()
    if route.conversation:
        name = topics[route.conversation].title
    else:
        name = (
            "The model will decide" if route.by == "model" else "On the canvas" if route.action else "New conversation"
        )
    card = thoughts.scene.entities.get(route.conversation or "")
    coder = known_coders.name_of(card.coder) if card and card.coder else ""
    return Destination(route.conversation, name, route.reason, len(candidates), coder)


def indicators(thoughts: Thoughts) -> list[Indicator]:
    def one(request: Request) -> Indicator:
        at = thoughts.results.indicator(request)
        thought = shorten(request.delay or request.turn.thought, 200)
        waiting, asking = request.turn.state == "waiting", any(step.permission for step in request.turn.steps)
        return Indicator(request.turn.id, request.card, thought, waiting, at and list(at), asking)

    return [one(request) for request in thoughts.turns.active.values()]


def body(scene: Scene, entity: Entity, turns: list[str], earlier: int) -> Body:
    text, html, about = entity.text, "", ""
    if entity.id in FIXTURES:
        return Body(entity.id, text, html, [], 0, 0, about, unsaved=text != entity.saved)
    if entity.kind == "plan":
        return Body(entity.id, "", html, [], 0, entity.scroll, about, plan=plan_view(scene, entity))
    # Not needed for the first frame.
    from yuu_shell.rendering import charts, markdown

    if entity.kind == "code":
        html, about = markdown.render_code(text, entity.form), entity.form
    elif entity.kind == "chart":
        size = entity.width / entity.scale - 34, entity.height / entity.scale - 66
        html, about = charts.chart(text, entity.form, *size) or markdown.render(text), entity.form or "bar"
    elif entity.kind in WRITTEN:
        html = markdown.render(text, entity.embeds)
    elif entity.kind == "browser":
        html, text, about = "" if entity.saved else markdown.render(text), "", entity.address
    elif entity.kind == "file" and not entity.blob:
        about = f"Not found: {entity.address}"
    elif entity.kind == "file":
        suffix, start, text = _suffix(entity), text[:_SHOWN_OF_A_FILE] + "…" * (len(text) > _SHOWN_OF_A_FILE), ""
        about = f"{suffix.upper() or 'File'}, {_bytes(entity.size)}"
        if start and suffix != "pdf":
            html = (
                markdown.render(start, entity.embeds)
                if suffix in ("md", "markdown", "txt")
                else markdown.render_code(start, suffix)
            )
    resources = [resource.id for resource in scene.resources_of(entity)]
    return Body(
        entity.id,
        text,
        html,
        turns,
        earlier,
        entity.scroll,
        about,
        entity.title,
        resources,
        questions=list(entity.questions),
        works_in=entity.folder,
    )


def _suffix(entity: Entity) -> str:
    return PurePosixPath(entity.address or entity.title).suffix[1:].lower()


def _bytes(size: int) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB" if size >= 1e3 else f"{size} bytes"


def call_view(call: Call | None, microphone: Microphone) -> CallView | None:
    if not call:
        return None
    trouble = "" if call.muted else microphone.trouble
    return CallView(call.line.conversation, call.phase, call.muted, call.floor.hearing, call.floor.saying, trouble)
