import http.client
import os
import socket
import stat
import subprocess
from contextlib import closing, suppress
from urllib.parse import urlsplit

import psutil
import pytest

from tests.rig.program import Program, usual_ports_taken
from yuu_shell.neighbours import is_another_user

READ_SCENE = b'{"type": "readscene"}'
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "a" * 22 + "==",
}


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """Started while the usual dictation port is taken."""
    with usual_ports_taken() as (command, port), Program(tmp_path_factory.mktemp("doors") / "home", command) as program:
        program.taken_port = port
        program.configure('[agent]\nbackend = "openai"\nmodel = "unused"\nbase_url = "http://127.0.0.1:9"')
        yield program.start("--headless")


def knock(url, path, body=None, **headers):
    with closing(http.client.HTTPConnection(urlsplit(url).netloc)) as connection:
        connection.request("POST" if body else "GET", path, body, headers)
        return connection.getresponse().status


@pytest.mark.parametrize("door", ["canvas_url", "dictation_url"])
def test_both_servers_check_host_and_origin(app, door):
    url = app.status()[door]
    port = urlsplit(url).port

    assert knock(url, "/") == knock(url, "/", Host=f"localhost:{port}") == 200
    assert knock(url, "/", Host=f"rebound.example:{port}") == 403
    for origin in ("http://other.example", "null", f"http://127.0.0.1:{port + 1}"):
        assert knock(url, "/", Origin=origin) == 403


def test_the_user_s_data_needs_the_secret_and_the_secret_is_no_use_to_another_origin(app):
    url, secret = app.status()["canvas_url"], app.address.secret

    assert knock(url, "/api", READ_SCENE, Authorization=f"Bearer {secret}") == 200
    assert knock(url, "/socket", **UPGRADE, **{"Sec-WebSocket-Protocol": secret}) == 101
    assert knock(url, "/api", READ_SCENE) == knock(url, "/api", READ_SCENE, Authorization="Bearer é") == 401
    assert knock(url, f"/socket?{secret}", **UPGRADE) == 401
    assert knock(url, "/socket", **UPGRADE, **{"Sec-WebSocket-Protocol": secret}, Origin="http://other.example") == 403


def test_the_secret_is_in_no_command_line_environment_or_event(app):
    processes = ""
    for process in app.descendants():
        with suppress(psutil.NoSuchProcess):
            processes += str((process.cmdline(), process.environ()))

    assert "yuu_shell.sidecar" in processes
    assert app.address.secret not in processes + app.run("events").stdout


def test_dictation_takes_another_port_and_refuses_a_bad_offer(app):
    url = app.status()["dictation_url"]

    assert urlsplit(url).port != app.taken_port
    assert knock(url, "/offer", b"not an offer") == 400
    assert knock(url, "/offer", b"x" * 100_000) == 413


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can be another user")
def test_another_user_of_the_machine_can_read_nothing_and_do_nothing(app):
    status, shell = app.status(), app.process.pid
    script = """for file in "${@:3}"; do cat "$file" 2>/dev/null; done; exec 3<>"/dev/tcp/127.0.0.1/$1"
        printf '%s HTTP/1.0\\r\\nHost: 127.0.0.1:%s\\r\\n\\r\\n' "$2" "$1" >&3; head -c 12 <&3"""
    # From inside the folder, which pytest keeps under a private one.
    files = [f"/proc/{shell}/environ", *(file.name for file in app.home.iterdir() if file.name != "config.toml")]

    def as_a_stranger(door, line):
        command = ["bash", "-c", script, "bash", str(urlsplit(status[door]).port), line, *files]
        stranger = {"user": 54321, "group": 54321, "extra_groups": [], "env": {}, "cwd": app.home}
        return subprocess.run(command, capture_output=True, text=True, **stranger).stdout

    assert as_a_stranger("canvas_url", "GET /") == "HTTP/1.0 200"
    assert {as_a_stranger("canvas_url", line) for line in ("POST /api", "GET /socket")} == {"HTTP/1.0 401"}
    assert {as_a_stranger("dictation_url", line) for line in ("GET /", "POST /offer")} == {"HTTP/1.0 403"}


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can be another user")
def test_another_user_is_known_by_a_socket_that_is_tied_to_the_loopback_device_too():
    with socket.create_server(("127.0.0.1", 0)) as door, socket.socket() as caller:
        os.fchown(caller.fileno(), 54321, 54321)
        caller.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
        caller.connect(door.getsockname())
        assert is_another_user(caller.getsockname(), door.getsockname())


def test_state_files_are_the_user_s_alone(app):
    app.do("entity.create", text="private")
    app.quit()
    app.start("--headless")

    modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in app.home.iterdir() if file.name != "config.toml"}
    assert {"workspace.zmap", "running.json", "yuu.log"} < modes.keys()
    assert set(modes.values()) == {0o600}
