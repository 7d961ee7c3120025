"""A spoilt file is read or refused in plain words."""

import io
import random
import zlib
from contextlib import suppress
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.rig.files import pdf, picture
from tests.rig.mangling import as_json, mangled, torn
from yuu_shell.browsing.addresses import MOST_PASTED, pasted
from yuu_shell.problem import Problem
from yuu_shell.public import public_scene
from yuu_shell.rendering.markdown import render
from yuu_shell.scene import plan_text
from yuu_shell.scene.entities import Entity, Link
from yuu_shell.scene.scene import Contents, Scene
from yuu_shell.settings import AgentSettings, read_settings, with_agent
from yuu_shell.sidecar.abilities import expected
from yuu_shell.store import pictures
from yuu_shell.store.bindings import read_bindings
from yuu_shell.store.recovery import recover

SAMPLE = Path(__file__).parents[1] / "store/samples/2"
CONFIG = b"""# Mine
[agent]
backend = "openai"
model = "llama3.2"
base_url = "http://127.0.0.1:9/v1"
window = 4096
[speech]
vocabulary = [
  "aiortc",
]
"""
TOML = (
    b"",
    b"\n",
    b'"',
    b"[",
    b"[" * 2000,
    b"{a=" * 2000,
    b"a." * 20_000,
    b"9" * 5000,
    b"=nan\n",
    b"[[agent]]\n",
    b"\\ud800",
)
PLAN = b"---\na: b\n---\n# Plan\n\nFirst\n\n## 1. Goal:\n\nOne\n\n```\n## Testing\n```\nApproach\n---\n- [ ] Two\n"
MARKDOWN = (b"", b"\n", b"\\", b"```", b"~~~\n", b"## Goal\n", b"\n\n## Context\n", b"---\n", b"#", b"\r", b"> " * 99)


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return lambda: tmp_path_factory.mktemp("spoilt")


@given(torn(CONFIG, TOML))
def test_settings(folders, data):
    (path := folders() / "config.toml").write_bytes(data)
    with suppress(Problem):
        read_settings(path)
    with suppress(Problem):
        assert "claude" in with_agent(path, AgentSettings("anthropic", "claude"))
    assert path.read_bytes() == data


@given(torn(b'version = 1\nundo = "Ctrl+U"\nentity.pin = ["F4", "Alt++"]\n', TOML))
def test_shortcuts(folders, data):
    (path := folders() / "shortcuts.toml").write_bytes(data)
    with suppress(Problem):
        assert read_bindings(path, {"undo": ["primary+z"], "entity.pin": []}).keys() == {"undo", "entity.pin"}


def test_a_server_that_cuts_long_prompts_short_gets_a_small_window_unless_told_otherwise():
    addresses = ["http://localhost:11434/v1", "http://gpu.test:1234/v1", "https://team.test/v1", ""]
    assert [expected(AgentSettings("openai", "m", url)).window for url in addresses] == [4096, 4096, 32_000, 128_000]
    assert expected(AgentSettings("openai", "m", addresses[0], window=9000)).window == 9000


def test_a_fault_after_thousands_of_lines_is_found(tmp_path):
    (path := tmp_path / "config.toml").write_text("[speech]\nvocabulary = [\n" + '"voice",\n' * 5000 + "]\nvoice = 3")
    with pytest.raises(Problem, match="line 5004"):
        read_settings(path)


@given(torn(PLAN, MARKDOWN))
def test_plans(data):
    title, texts = plan_text.from_markdown(text := data.decode(errors="replace"))

    assert plan_text.sections(plan_text.joined(texts)) == texts
    written = plan_text.to_markdown(title, texts)
    assert all(word in written for word in ("First", "One", "Two") if word in text)
    assert "<script" not in render(text + "<script>")


def _opens(folder):
    recovered = recover(folder / "workspace.zmap")
    msgspec.json.encode(public_scene(recovered.scene))
    return recovered


@given(st.sampled_from(["workspace.zmap", "workspace.1.journal"]), st.data())
def test_a_torn_workspace_opens_and_no_byte_of_it_is_thrown_away(folders, name, data):
    folder, files = folders(), {file.name: file.read_bytes() for file in SAMPLE.iterdir()}
    files[name] = data.draw(torn(files[name]))
    for each, content in files.items():
        (folder / each).write_bytes(content)

    with suppress(Problem):
        _opens(folder)

    assert {file.read_bytes() for file in folder.rglob("*") if file.is_file()} == set(files.values())


@given(st.data())
def test_a_workspace_with_odd_values_opens(folders, data):
    folder, (header, _, packed) = folders(), (SAMPLE / "workspace.zmap").read_bytes().partition(b"\n")
    first, *changes = (SAMPLE / "workspace.1.journal").read_bytes().splitlines()
    changes = data.draw(mangled(list(map(msgspec.json.decode, changes))))
    (folder / "workspace.1.journal").write_bytes(b"\n".join([first, *map(as_json, changes), b""]))
    checkpoint = data.draw(torn(zlib.decompress(packed)))
    (folder / "workspace.zmap").write_bytes(header + b"\n" + zlib.compress(checkpoint))

    assert "scratchpad" in _opens(folder).scene.entities


def test_a_link_to_nothing_is_left_out():
    note = Entity("a", "text", 0, 0, 99, 99)
    assert not Scene(Contents([note], links=[Link("k", "a", "gone")])).links


KINDS = [picture(size=(40, 20), kind=kind) for kind in ("PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "TIFF", "ICO")]
DRAWINGS = [pdf("Tides"), b'<svg xmlns="http://www.w3.org/2000/svg" width="4" height="2"><path d="M0 0h4v2z"/></svg>']


def _shows(data):
    pictures.is_picture(data)
    with suppress(Problem):
        assert max(Image.open(io.BytesIO(pictures.rendered(data, 256)[0])).size) <= 257


test_pictures = given(st.sampled_from(KINDS).flatmap(torn))(_shows)
test_drawings = settings(max_examples=settings().max_examples // 15)(
    given(st.sampled_from(DRAWINGS).flatmap(torn))(_shows)
)


def test_a_drawing_s_text_shows_without_its_font():
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" width="80" height="40"><text y="25" font-family="X">Hi</text></svg>'
    assert Image.open(io.BytesIO(pictures.rendered(svg, 256)[0])).getbbox()


def test_a_picture_keeps_its_greys_and_its_way_up():
    Image.new("I;16", (4, 4), 0x8000).save(grey := io.BytesIO(), "PNG")
    (turned := Image.Exif())[0x112] = 6
    Image.new("RGB", (800, 400)).save(photo := io.BytesIO(), "JPEG", exif=turned)

    assert Image.open(io.BytesIO(pictures.rendered(grey.getvalue(), 256)[0])).getpixel((0, 0)) == (128, 128, 128)
    assert pictures.size_of(photo.getvalue(), 256, "a.jpg") == (128, 256)


def test_a_photo_goes_out_small_and_a_cut_out_or_a_drawing_loses_nothing():
    def sent_as(image):
        image.save(pasted := io.BytesIO(), "PNG")
        return pictures.rendered(pasted.getvalue(), 256).media_type

    photo = Image.frombytes("RGB", (200, 200), random.Random(1).randbytes(120_000)).convert("RGBA")
    assert sent_as(photo) == "image/jpeg"
    assert sent_as(photo.quantize(200)) == "image/png"
    photo.putpixel((0, 0), (0, 0, 0, 0))
    assert sent_as(photo) == "image/png"


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_a_picture_that_is_cut_short_is_refused(kind):
    whole = picture(size=(1000, 500), kind=kind)
    assert pictures.size_of(whole, 480, "a") == (480, 240)
    with pytest.raises(Problem, match="damaged"):
        pictures.size_of(whole[: len(whole) // 2], 480, "a")


@pytest.mark.parametrize(
    ("text", "addresses"),
    [
        (" example.com\r\n", ["https://example.com"]),
        (
            "http://a.test/x\nwww.b.test b.io/c\n\nhttp://a.test/x",
            ["http://a.test/x", "https://www.b.test", "https://b.io/c"],
        ),
        ("localhost:3000", ["http://localhost:3000"]),
        *((text, []) for text in ("main.py", "notes.md", "3.14", "1.2.3.4", "me@example.com", "See example.com", "")),
        *((text, []) for text in ("ASP.NET", "node.js/express", "notes.org", "java.io", "Dockerfile.dev")),
        (" ".join(f"a.com/{n}" for n in range(MOST_PASTED + 1)), []),
    ],
)
def test_only_what_is_plainly_addresses_is_pasted_as_pages(text, addresses):
    assert pasted(text) == addresses


def test_a_pdf_that_cannot_be_drawn_is_called_one():
    with pytest.raises(Problem, match=r"^That PDF cannot be drawn: .*[^.]\. Save it again"):
        pictures.rendered(b"%PDF-1.4 rubbish", 256)
