import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rig.files import node, pdf, picture
from yuu_shell.problem import Problem
from yuu_shell.store import importing, json_canvas, pictures
from yuu_shell.store.catalog import Catalog

anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)
unknown = st.dictionaries(st.sampled_from(["subpath", "background", "style", "数"]), anything, max_size=2)
words = st.text("ab 語\n#", max_size=6)
content = st.one_of(
    st.fixed_dictionaries({"type": st.just("text"), "text": words}),
    st.fixed_dictionaries({"type": st.just("file"), "file": words}),
    st.fixed_dictionaries({"type": st.just("link"), "url": words}),
    st.fixed_dictionaries({"type": st.sampled_from(["group", "portal"])}, optional={"label": words}),
)
colour = {"color": st.sampled_from(["1", "#aabbcc", "", "teal"])}
box = st.fixed_dictionaries({"x": st.integers(-999, 999) | st.just(0.5), "width": st.integers(1, 999)}, optional=colour)
sides, ends = st.sampled_from(["top", "left", "middle"]), st.sampled_from(["none", "arrow"])
edge = st.fixed_dictionaries(
    {"fromNode": st.sampled_from("012"), "toNode": st.sampled_from("012")},
    optional={"fromSide": sides, "toSide": sides, "fromEnd": ends, "toEnd": ends, "label": words, **colour},
)


@pytest.fixture
def catalog(tmp_path):
    return Catalog(tmp_path / "canvas.db")


@given(st.lists(st.tuples(content, box, unknown), max_size=4), st.lists(st.tuples(edge, unknown), max_size=3), unknown)
def test_a_round_trip_keeps_every_node_edge_and_unknown_field(nodes, edges, more):
    canvas = {
        "nodes": [node(str(n)) | a | b | c for n, (a, b, c) in enumerate(nodes)],
        "edges": [{"id": str(n)} | a | b for n, (a, b) in enumerate(edges)],
        **more,
    }

    back = json.loads(json_canvas.encode(json_canvas.decode(json.dumps(canvas), "a.canvas")))

    assert back | {"edges": sorted(back["edges"], key=lambda edge: edge["id"])} == canvas


@given(st.dictionaries(st.sampled_from([*node("a"), "text", "file", "color", "yuu", "fromNode", "toSide"]), anything))
def test_a_mangled_canvas_is_read_or_refused_and_never_crashes(fields):
    edge = {"fromNode": "a", "toNode": "a"}
    for canvas in (fields, {"nodes": [node("a") | fields]}, {"nodes": [node("a")], "edges": [edge | fields]}):
        try:
            contents = json_canvas.decode(json.dumps(canvas), "a.canvas")
        except Problem:
            continue
        assert len(json.loads(json_canvas.encode(contents))["nodes"]) == len(contents.entities)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_reads_the_same_however_it_was_saved(catalog, encoding):
    text = json.dumps({"nodes": [node("a", text="مرحبا\n日本")]}, indent=1, ensure_ascii=False)
    saved = text.replace("\n", "\r\n").encode(encoding)

    assert importing.from_bytes("a.canvas", saved, catalog) == importing.from_bytes("a.canvas", text.encode(), catalog)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{"nodes": [{"id": "a", "type": "text"}]}', "node 1: Object missing required field `x`"),
        (b'{"nodes": [', "truncated"),
        (b"[]", "Expected `object`"),
        (b'{"a":' * 100_000, "nested more than 100 deep"),
        ('{"nodes": [], "a": "é"}'.encode("latin-1"), "Save it as UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_canvas_names_the_cause(catalog, data, cause):
    with pytest.raises(Problem, match=cause):
        importing.from_bytes("a.canvas", data, catalog)


def test_files_come_from_the_vault_and_never_from_outside_it(tmp_path, catalog):
    vault = tmp_path / "vault"
    for folder in (".obsidian", "boards", "art"):
        (vault / folder).mkdir(parents=True)
    (vault / unicodedata.normalize("NFD", "art/café.png")).write_bytes(picture())
    (vault / "paper.pdf").write_bytes(pdf("On tides"))
    for secret in (tmp_path / "secret.md", vault / ".obsidian/secret.md"):
        secret.write_text("secret")
    (vault / "link.md").symlink_to(tmp_path / "secret.md")
    outside = ["../secret.md", str(tmp_path / "secret.md"), "link.md", ".obsidian/secret.md", "art", "gone.md", "\0"]
    files = [node(str(n), "file", file=name) for n, name in enumerate(["art/café.png", "paper.pdf", *outside])]
    (vault / "boards/a.canvas").write_text(json.dumps({"nodes": files}))

    image, paper, *others = importing.from_path(vault / "boards/a.canvas", catalog).entities

    assert (image.kind, catalog.read(image.blob), paper.text) == ("image", picture(), "On tides")
    assert [(e.kind, e.address, e.blob, e.text) for e in others] == [("file", name, "", "") for name in outside]


def test_a_drawing_is_rendered_but_cannot_show_another_file(tmp_path):
    (tmp_path / "private.png").write_bytes(picture())
    plain = '<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" width="40" height="20">'
    prying = f'{plain}<image href="{tmp_path}/private.png" width="40" height="20"/>'

    assert pictures.size_of(f"{plain}</svg>".encode(), 256, "a.svg") == (256, 128)
    assert pictures.rendered(f"{prying}</svg>".encode(), 256) == pictures.rendered(f"{plain}</svg>".encode(), 256)


def test_a_damaged_picture_is_refused(catalog):
    with pytest.raises(Problem, match="is damaged"):
        importing.from_bytes("a.png", picture(size=(900, 900))[:200], catalog)
