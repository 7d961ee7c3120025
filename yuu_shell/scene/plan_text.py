"""A plan's sections and their bars, and the two forms of its text: the card's, and a Markdown file's."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from yuu_shell.problem import Problem, suggestion
from yuu_shell.scene.plan_records import Key
from yuu_shell.scene.text import without_front_matter

MAX_PLAN = 100_000
Texts = dict[Key, str]


class Heading(NamedTuple):
    name: str
    bar: str
    required: bool = True


HEADINGS: dict[Key, Heading] = {
    "context": Heading("Context", "A stranger sees why"),
    "goal": Heading("Goal", "An outcome that can be checked"),
    "approach": Heading("Approach", "One way, chosen"),
    "interfaces": Heading("Interfaces", "Names and shapes written out"),
    "alternatives": Heading("Alternatives", "Why each lost", required=False),
    "hard_parts": Heading("Hard parts", "Each risk has an answer"),
    "not_doing": Heading("Not doing", "The edge of the work"),
    "plan_of_attack": Heading("Plan of attack", "Steps that each land", required=False),
    "testing": Heading("Testing", "What proves the goal"),
    "open_questions": Heading("Open questions", "None blocks the work"),
    "assumptions": Heading("Assumptions", "Each could be challenged"),
}
KEYS: tuple[Key, ...] = ("preface", *HEADINGS)
"""The preface is whatever a file has before its first section. It has no bar."""

_BY_WORDS = {key.replace("_", " "): key for key in KEYS}
_NAMES = "|".join(heading.name for heading in HEADINGS.values())
_DIVIDER, _LIKE_A_DIVIDER = re.compile(rf"\n\n## ({_NAMES})\n"), re.compile(rf"(?m)^(?=\\*## (?:{_NAMES})$)")
_ESCAPED_DIVIDER = re.compile(rf"(?m)^\\(?=\\*## (?:{_NAMES})$)")
_HASHES, _UNDERLINE = re.compile(r" {0,3}(#{1,6})\s*+([^#].*)"), re.compile(r" {0,3}(={2,}|-{2,})\s*")
_FENCE = re.compile(r"\s*+(`{3,}+(?!.*`)|~{3,})")


def name_of(key: Key) -> str:
    return HEADINGS[key].name if key in HEADINGS else "Preface"


def key_of(name: str) -> Key:
    """However it is spelled: "Hard parts", "hard_parts" or "hard-parts"."""
    if not (key := _named(name)):
        names = [heading.name for heading in HEADINGS.values()]
        raise Problem(f'A plan has no section "{name[:80]}".{suggestion(name, names)} It has {", ".join(names)}.')
    return key


def tidy(text: str) -> str:
    """As it is saved. The first line keeps its indent."""
    return re.sub(r"\A\s*\n", "", text.rstrip())


def joined(texts: Mapping[Key, str]) -> str:
    """The card's text. It keeps every character, since a section may be half typed."""
    if (length := sum(map(len, texts.values()))) > MAX_PLAN:
        raise Problem(f"That plan would have {length:,} characters, and the limit is {MAX_PLAN:,}. Shorten it.")
    return "".join(_piece(key, texts.get(key, "")) for key in KEYS)


def sections(text: str) -> Texts:
    """Of the card's text. One that a script has put there is read as a file would be."""
    pieces = _DIVIDER.split(text)
    if "|".join(pieces[1::2]) != _NAMES:
        return from_markdown(text, titled=False)[1]
    return {key: _ESCAPED_DIVIDER.sub("", body) for key, body in zip(KEYS, pieces[::2], strict=True)}


def tails(texts: Mapping[Key, str]) -> dict[Key, int]:
    """How many characters of the card's text come after each section."""
    found, length = {}, 0
    for key in reversed(KEYS):
        found[key] = length
        length += len(_piece(key, texts[key]))
    return found


def to_markdown(title: str, texts: Mapping[Key, str]) -> str:
    """Leaves out the empty sections."""
    preface = tidy(texts.get("preface", ""))
    rest = without_front_matter(preface)
    blocks = [preface[: len(preface) - len(rest)].rstrip(), f"# {' '.join(title.split()) or 'Plan'}", _contained(rest)]
    blocks += [f"## {name_of(key)}\n\n{body}" for key in HEADINGS if (body := _contained(texts.get(key, "")))]
    return "\n\n".join(filter(None, blocks)) + "\n"


def from_markdown(markdown: str, titled: bool = True) -> tuple[str, Texts]:
    """Gives the title too. Any heading that is not a section's stays, as text, in the section above it."""
    rest = without_front_matter(markdown)
    lines = rest.split("\n")
    found = list(_headings(lines))
    top = found[0] if titled and found and found[0].level == 1 and not "".join(lines[: found[0].line]).strip() else None
    known = [heading for heading in found if _named(heading.words) in HEADINGS]
    if top in known and any(heading.level == 1 for heading in known[1:]):
        top = None
    level = min((heading.level for heading in known if heading is not top), default=0)
    starts = {heading.line: heading for heading in known if heading.level == level and heading is not top}
    skipped = {h.line + n for h in filter(None, [top, *starts.values()]) for n in range(h.height)}
    escaped = _section_like(lines)
    runs: list[tuple[Key, list[str]]] = [("preface", [markdown[: len(markdown) - len(rest)]]), ("preface", [])]
    for number, line in enumerate(lines):
        if number in starts:
            runs.append((key_of(starts[number].words), []))
        elif number not in skipped:
            runs[-1][1].append(line.removeprefix("\\") if number in escaped else line)
    bodies: dict[Key, list[str]] = {key: [] for key in KEYS}
    for key, run in runs:
        bodies[key].append(tidy("\n".join(run)))
    return top.words[:1000] if top else "", {key: "\n\n".join(filter(None, runs)) for key, runs in bodies.items()}


class _Found(NamedTuple):
    line: int
    height: int
    level: int
    words: str


def _piece(key: Key, text: str) -> str:
    return (f"\n\n## {name_of(key)}\n" if key in HEADINGS else "") + _LIKE_A_DIVIDER.sub(r"\\", text)


def _named(words: str) -> Key | None:
    """People number a heading, make it bold and end it with a colon."""
    return _BY_WORDS.get(" ".join(re.findall(r"[^\W\d_]+", words[:100].lower())).removesuffix(" optional"))


def _unfenced(lines: list[str]) -> tuple[list[int], str]:
    """The lines that are not code, and the fence that is left open at the end."""
    numbers, fence = [], ""
    for number, line in enumerate(lines):
        if fence:
            fence = "" if line.strip().startswith(fence) and not line.strip().strip(fence[0]) else fence
        elif opening := _FENCE.match(line):
            fence = opening[1]
        else:
            numbers.append(number)
    return numbers, fence


def _headings(lines: list[str]) -> Iterator[_Found]:
    for number in _unfenced(lines)[0]:
        line, below = lines[number], "".join(lines[number + 1 : number + 2])
        if hashes := _HASHES.fullmatch(line):
            yield _Found(number, 1, len(hashes[1]), re.sub(r"\s#+$", "", hashes[2].strip()).strip())
        elif line[:1].isalnum() and _UNDERLINE.fullmatch(below):
            yield _Found(number, 2, 1 if "=" in below else 2, line.strip())


def _section_like(lines: list[str]) -> set[int]:
    """The lines that would begin a section but for any backslashes before them."""
    bare = [line.lstrip("\\") if line.lstrip("\\ ")[:1] not in "`~" else line for line in lines]
    return {heading.line for heading in _headings(bare) if heading.level <= 2 and _named(heading.words) in HEADINGS}


def _contained(text: str) -> str:
    """So that nothing in it begins another section, or swallows the next."""
    lines = tidy(text).split("\n")
    escaped = _section_like(lines)
    return tidy("\n".join([*("\\" * (n in escaped) + line for n, line in enumerate(lines)), _unfenced(lines)[1]]))
