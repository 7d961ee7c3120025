"""Markup stays text, wherever it comes from and wherever it shows."""

import json
from contextlib import closing

import pytest

from tests.rig.files import node
from tests.rig.sites import Sites

WORDS = '<img src=x onerror="alert(1)"><b id=planted>'
MARKUP = f"{WORDS}\x1b[2J\x9b\u202e"
# Notes each element that the markup would make, in the moment that it is added.
WATCH = """(window.planted = [], new MutationObserver(() => {
    planted.push(...[...document.querySelectorAll("#planted, [onerror], img[src=x]")].map((e) => e.outerHTML));
}).observe(document, { childList: true, subtree: true }), true)"""
STRANGER = """<script>const say = (what) => fetch("/heard?what=" + what);
for (const [name, address] of new URLSearchParams(location.search)) {
  fetch(address + (name == "canvas" ? "api" : "offer"), {method: "POST", body: '{"type": "do", "command": "quit"}'})
    .then(() => say(name + " read"), () => say(name + " unread"));
  const socket = new WebSocket(address.replace("http", "ws") + "socket");
  [socket.onopen, socket.onerror] = [() => say(name + " open"), () => say(name + " shut")];
}</script>"""


def test_markup_is_text_in_the_window_and_in_the_terminal(closed_desk, model, tmp_path):
    closed_desk.use(model, '[web]\nbrowser = "none"')
    desk = closed_desk.start(ready=False)
    desk.at_rest()
    desk.evaluate(WATCH)

    def shows(id, *selectors):
        desk.do("camera.fit", ids=[id])
        for selector in selectors or [""]:
            within = f"[...document.querySelectorAll('[data-id={json.dumps(id)}] {selector}')]"
            desk.sees(f"{within}.some(element => element.textContent.includes({json.dumps(WORDS)}))")

    table = f"| {MARKUP} | {MARKUP} |\n|-|-|\n| {MARKUP} | 3 |"
    nodes = [
        node("note", text=f"{MARKUP} [[{MARKUP}]] [{MARKUP}](http://a.test '{MARKUP}')", color=MARKUP),
        node("code", text=MARKUP, yuu={"kind": "code", "form": MARKUP, "title": MARKUP}),
        node("chart", text=table, yuu={"kind": "chart", "form": MARKUP}),
        node("missing", "file", file=MARKUP),
        node("link", "link", url=MARKUP, yuu={"title": MARKUP}),
        node("spoken", yuu={"kind": "conversation", "turns": [{"role": "user", "kind": "spoken", "text": MARKUP}]}),
        node(f"{MARKUP}\n", "group", label=MARKUP),
    ]
    nodes = [each | {"x": 500 * n, "width": 480, "height": 400} for n, each in enumerate(nodes)]
    edges = [{"fromNode": "note", "toNode": "spoken", "label": MARKUP}]
    (canvas := tmp_path / f"{MARKUP}.canvas").write_text(json.dumps({"nodes": nodes, "edges": edges}))
    (file := tmp_path / f"{MARKUP}.csv").write_text(MARKUP)
    printed = [imported := desk.run("import", canvas, file)]
    desk.reads("#notices", WORDS)
    *ids, group, attached = imported.stdout.splitlines()
    assert (len(ids), WORDS in group) == (6, True)
    for id in (*ids, attached):
        shows(id)

    model.scripts += [[json.dumps({"presentation": "conversation", "title": WORDS}), MARKUP], (400, MARKUP)]
    printed.append(desk.run("ask", "--to", "new", MARKUP))
    talk = next(card["id"] for card in desk.entities("conversation") if card["id"] != "spoken")
    printed.append(desk.run("ask", "--to", talk, "Again"))
    shows(talk, "h2", ".thought", ".prose")
    plan = desk.do("plan.create", conversation=talk)
    desk.do("plan.edit", id=plan, section="context", text=MARKUP)
    desk.do("plan.comment", id=plan, section="context", text=MARKUP, quote=WORDS)
    shows(plan, ".prose", ".thread")

    with closing(Sites()) as sites:
        escaped = MARKUP.replace("<", "&lt;")
        sites.pages["/"] = f"<title>{escaped}</title><article>{f'<p>A page with words, and {escaped}' * 9}</article>"
        shows(desk.do("web.open", address=sites.url), "h2", ".prose")

    desk.do("search.open")
    desk.sees("document.activeElement.matches('input')")
    desk.type("planted")
    desk.reads("[role=option]", WORDS)
    desk.press("Escape")
    desk.do("snapshot.save", name=MARKUP)
    desk.do("inspector.open")
    desk.sees("[...document.querySelectorAll('dialog textarea')].some(box => box.value.includes('<b id=planted>'))")

    assert desk.evaluate("planted") == []
    commands = ["scene"], ["scene", "--json"], ["events"], ["do", "snapshot.list"], ["do", MARKUP], ["status", MARKUP]
    for finished in printed + [desk.run(*command) for command in commands]:
        assert "<img" in finished.stdout + finished.stderr
        assert not set("\x1b\x9b\u202e") & set(finished.stdout + finished.stderr), finished


@pytest.mark.browser
def test_another_site_s_page_in_the_same_browser_can_read_nothing_and_do_nothing(desk):
    status = desk.status()
    with closing(Sites()) as sites:
        sites.pages["/"] = STRANGER
        addresses = f"canvas={status['canvas_url'].partition('#')[0]}&dictation={status['dictation_url']}"
        desk.browser.new_page().goto(f"{sites.url}/?{addresses}")

        sites.hears("canvas unread", "canvas shut", "dictation unread", "dictation shut")
    assert desk.status()["pids"] == status["pids"]

    # A browser writes half a surrogate pair as an escape, and the words around it must still arrive.
    desk.evaluate(r"""(box => (box.value = "a\\ud800 \ud800 b", box.dispatchEvent(new Event("input"))))(
        document.querySelector(".scratchpad textarea"))""")
    desk.until(lambda: desk.scratchpad() == "a\\ud800 \ufffd b")
