"""What Obsidian adds to Markdown."""

import re
from collections.abc import Callable
from urllib.parse import unquote

_EMBED = re.compile(r"!\[\[([^\[\]|#\n]+)(?:[|#][^\[\]\n]*)?\]\]|!\[[^\[\]\n]*\]\(<?([^():<>\n]+)>?\)")


def embedded(text: str) -> list[str]:
    return list(dict.fromkeys(map(_name, _EMBED.finditer(text)))) if "![" in text else []


def with_embeds(text: str, markdown_for: Callable[[str], str]) -> str:
    """An embed for which there is none stays as it is."""
    return _EMBED.sub(lambda embed: markdown_for(_name(embed)) or embed[0], text)


def section(text: str, subpath: str) -> str:
    """The heading `#Name` with what is under it, or the block `#^id`. The whole, if there is no such part."""
    name = re.escape(subpath.rpartition("#")[2].strip())
    if subpath.startswith("#^"):
        return next((block for block in text.split("\n\n") if re.search(rf"{name}\s*$", block, re.MULTILINE)), text)
    if not name or not (heading := re.search(rf"^(#+) +{name}\s*$", text, re.MULTILINE | re.IGNORECASE)):
        return text
    following = re.compile(rf"^#{{1,{len(heading[1])}}} ", re.MULTILINE).search(text, heading.end())
    return text[heading.start() : following.start() if following else None]


def _name(embed: re.Match[str]) -> str:
    return (embed[1] or unquote(embed[2])).strip()
