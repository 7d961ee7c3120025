"""Web sites on loopback, good and bad. The server is also the proxy, so a request for any other host ends here."""

import queue
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

ARTICLE = """<title>Keeping bees</title><body style="margin:0;font:17px/1.6 sans-serif">
<nav style="background:#fc3;padding:12px 32px">Shop and newsletter</nav><main style="padding:0 32px"><article>
<h1>Keeping bees</h1><p>A colony needs about twenty kilograms of honey to get through the winter, and a keeper who
takes more has to feed it. <a href="/second">Read about swarms</a> before the first warm week of May.</p>
<img src="/picture.png" alt="A hive">{}</article></main>""".format(
    "".join(f"<p>In week {n} of the season, look at the brood, the stores and the room left.</p>" for n in range(40))
)
# Each control is a band 40 pixels high, so that a test can click the nth. What happens is reported to /heard.
CONTROLS = """<title>Controls</title><style>body{margin:0;height:3000px;background:#cfe}
body>*{display:block;box-sizing:border-box;width:300px;height:40px;margin:0}</style>
<script>const say = (what) => fetch("/heard?what=" + encodeURIComponent(what));
onscroll = () => scrollY && say("scrolled")</script><body>
<input onkeydown="event.key == 'Enter' && say('typed ' + value)">
<a href="/second">Second</a>
<a href="/second?new" target="_blank">New tab</a>
<button onclick="say('named ' + prompt('Your <b>name</b>?', 'Nobody'))">Ask</button>
<a href="/download">Download</a>
<a href="mailto:keeper@example.com">Mail</a>
<input type="file">
<select onchange="say('chose ' + value)"><option>one<option>two<option>three</select>
<a href="/redirect?to=mailto:keeper@example.com">Mail, by a redirect</a>
<a href="/download" target="_blank">Download in a new tab</a>"""
GREEDY = """<title>Greedy</title><script>
const say = (what) => fetch("/heard?what=" + encodeURIComponent(what));
const attempt = (name, work) => work.then(() => say(name + " granted"), () => say(name + " refused"));
for (const name of ["microphone", "camera", "geolocation"])
  navigator.permissions.query({name}).then(({state}) => say(name + " " + state));
attempt("recording", navigator.mediaDevices.getUserMedia({audio: true}));
for (const [name, address] of new URLSearchParams(location.search)) attempt(name, fetch(address, {mode: "no-cors"}));
say("pop-up " + (open("/second") ? "granted" : "refused"));
</script>"""
MOVING = """<title>Moving</title><h1 id="count"></h1><script>
let n = 0; (function draw() { count.textContent = ++n; requestAnimationFrame(draw); })();
for (const name of ["freeze", "resume"])
  document.addEventListener(name, () => navigator.sendBeacon("/heard?what=" + name));
</script>"""
PAGES = {
    "/": ARTICLE,
    "/second": "<title>Swarms</title><body style='background:#fdd'><p>A swarm leaves with the old queen.</p>",
    "/controls": CONTROLS,
    "/greedy": GREEDY,
    "/moving": MOVING,
    "/stuck": "<title>Stuck</title><p>Busy</p><script>onclick = () => { for (;;); }</script>",
    "/busy": "<title>Busy</title><script>onclick = () => { const wait = new XMLHttpRequest();"
    "wait.open('GET', '/slow', false); wait.send(); }</script>",
    "/dead-link": "<title>Dead link</title><a href='/broken' style='display:block;height:40px'>Gone</a>",
    "/odd": "<script>document.title = '<b>\\ud800' + 'x'.repeat(9000)</script>" + "<p>word</p>" * 9000,
}


class Sites:
    def __init__(self):
        self.pages, self.broken = dict(PAGES), {"/broken"}
        self.asked, self.elsewhere = [], []
        """The paths that were asked for here, and what was asked of other hosts."""
        self._heard, self._early = queue.Queue(), set()
        self.release = threading.Event()
        """Lets /slow answer."""
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.as_proxy = dict.fromkeys(("http_proxy", "https_proxy"), self.url) | {"no_proxy": "127.0.0.1,localhost"}
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def hears(self, *reports):
        """Waits until pages have reported all of these."""
        while not self._early.issuperset(reports):
            try:
                self._early.add(self._heard.get(timeout=30))
            except queue.Empty:
                raise AssertionError(f"Heard only {self._early}") from None
        self._early -= set(reports)

    def close(self):
        self.release.set()
        self._server.shutdown()
        self._server.server_close()

    def _handler(sites):
        class Handler(BaseHTTPRequestHandler):
            def log_message(self, *_):
                pass

            def do_CONNECT(self):
                sites.elsewhere.append(self.path)
                self.answer(502)

            def do_GET(self):
                if not self.path.startswith("/"):
                    return self.do_CONNECT()
                address = urlsplit(self.path)
                given = {name: value for name, [value] in parse_qs(address.query).items()}
                sites.asked.append(address.path)
                match address.path:
                    case "/heard":
                        sites._heard.put(given["what"])
                        self.answer(204)
                    case "/redirect":
                        self.answer(302, Location=given.get("to", self.path))
                    case "/download":
                        self.answer(
                            200, b"PK", "application/zip", **{"Content-Disposition": "attachment; filename=a.zip"}
                        )
                    case "/password":
                        self.answer(401, b"Who are you?", **{"WWW-Authenticate": 'Basic realm="hive"'})
                    case "/slow":
                        sites.release.wait()
                        self.answer(200, b"<title>At last</title><p>It took a while.</p>")
                    case path if path in sites.broken:
                        self.connection.close()
                    case "/endless":
                        self.answer(200, b"<title>Endless</title>")
                        while not sites.release.wait(0.02):
                            self.wfile.write(b"<p>And so on.</p><!--" + b" " * int(given.get("by", 1000)) + b"-->")
                    case path if page := sites.pages.get(path):
                        self.answer(200, *([page.encode()] if isinstance(page, str) else page))
                    case _:
                        self.answer(404, b"<title>Not here</title>")
                return None

            do_POST = do_GET

            def answer(self, status, body=b"", media_type="text/html; charset=utf-8", **headers):
                self.send_response(status)
                for name, value in {"Content-Type": media_type, **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

        return Handler
