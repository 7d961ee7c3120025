"""How each thing in the scene is described to the page."""

from pathlib import PurePosixPath

from yuu_shell.scene.entities import Entity, Link, Turn
from yuu_shell.scene.text import label
from yuu_shell.window.messages import Body, LinkView, Marks, Outline, TurnView

_SHOWN_OF_A_FILE = 20_000


def outline(e: Entity) -> Outline:
    marks = None
    if e.pinned or e.weight or e.home or e.blob:
        picture = e.blob if e.kind == "image" or _suffix(e) == "pdf" else ""
        marks = Marks(e.pinned, e.scale, e.weight, e.parked, picture)
    return Outline(e.id, e.kind, e.x, e.y, e.width, e.height, e.z, label(e), e.color, marks)


def link_view(k: Link) -> LinkView:
    return LinkView(
        k.id, k.source, k.target, k.label, k.color, k.source_side, k.target_side, k.source_end, k.target_end
    )


def turn_view(t: Turn) -> TurnView:
    from yuu_shell.window import markdown

    return TurnView(t.id, t.conversation, t.thought, markdown.render(t.reply), t.state, t.error, t.model)


def body(entity: Entity, turns: list[str], earlier: int) -> Body:
    text, html, about = entity.text, "", ""
    if entity.kind == "scratchpad":
        return Body(entity.id, text, html, turns, earlier, 0, about)
    # Not needed for the first frame.
    from yuu_shell.window import markdown

    if entity.kind == "text":
        html = markdown.render(text)
    elif entity.kind == "browser":
        html = markdown.render_address(entity.address)
    elif entity.kind == "file" and not entity.blob:
        about = f"Not found: {entity.address}"
    elif entity.kind == "file":
        suffix, start, text = _suffix(entity), text[:_SHOWN_OF_A_FILE] + "…" * (len(text) > _SHOWN_OF_A_FILE), ""
        about = f"{suffix.upper() or 'File'}, {_bytes(entity.size)}"
        if start and suffix != "pdf":
            html = (
                markdown.render(start) if suffix in ("md", "markdown", "txt") else markdown.render_code(start, suffix)
            )
    return Body(entity.id, text, html, turns, earlier, entity.scroll, about)


def _suffix(entity: Entity) -> str:
    return PurePosixPath(entity.address or entity.title).suffix[1:].lower()


def _bytes(size: int) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB" if size >= 1e3 else f"{size} bytes"
