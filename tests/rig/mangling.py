"""Good input, spoilt in one place or a few."""

import copy
import json

from hypothesis import strategies as st

NUMBERS = [0, -1, 0.5, 1e-320, 10**9, -(10**9), 2**63, 10**30, 1e308, -1e308, float("nan"), float("inf")]
TEXTS = ["", " ", "\0", "a\ud800", "\x1b[2J\r\n<b>", "é" * 300, "x" * 20_000]
ODD = [None, True, *NUMBERS, *TEXTS, [], [None], [0, 0], [""], [[]], {}, {"": {}}]
# No slash, tilde or dot, so that none names a file outside the current folder, or a host.
odd = st.sampled_from(ODD) | st.integers() | st.floats() | st.text(st.characters(exclude_characters="/~."), max_size=9)


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


@st.composite
def mangled(draw, good, values=odd):
    """With values replaced, left out, repeated or taken from elsewhere in it."""
    spoilt = copy.deepcopy(good)
    for _ in range(draw(st.integers(0, 3))):
        if places := list(_places(spoilt)):
            (holder, key), (other, its_key) = (places[draw(st.integers(0, len(places) - 1))] for _ in range(2))
            match draw(st.sampled_from(["replace", "replace", "drop", "borrow", "repeat"])):
                case "drop":
                    del holder[key]
                case "borrow":
                    holder[key] = copy.deepcopy(other[its_key])
                case "repeat" if isinstance(holder, list):
                    holder.append(copy.deepcopy(holder[key]))
                case _:
                    holder[key] = copy.deepcopy(draw(values))
    return spoilt


@st.composite
def torn(draw, good, scraps=(b"", b"\xff\xff\xff\x7f", b"\0\0\0\0", b"\n", b"[" * 2000, b"9" * 5000)):
    """Bytes, with runs of them replaced."""
    for _ in range(draw(st.integers(1, 3))):
        start, scrap = draw(st.integers(0, len(good))), draw(st.sampled_from(scraps) | st.binary(max_size=4))
        good = good[:start] + scrap + good[start + draw(st.sampled_from([0, len(scrap), len(scrap), len(good)])) :]
    return good


def lines(*good):
    """One of those messages, as JSON with a fault in its values or in its bytes."""
    one = st.sampled_from(good)
    return one.flatmap(mangled).map(as_json) | one.map(as_json).flatmap(torn)


def as_json(value):
    return json.dumps(value).encode()
