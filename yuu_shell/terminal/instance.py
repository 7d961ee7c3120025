"""Only one Yuu has a home open at a time. The others talk to it, or wait their turn."""

import http.client
import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from yuu_shell.folders import Home
from yuu_shell.problem import NOT_RUNNING, Misuse, Problem
from yuu_shell.terminal.printing import tell

Line = dict[str, Any]
_QUIET_WAIT, _LONGEST_EXIT = 2, 30


class Address(NamedTuple):
    port: int
    secret: str


@contextmanager
def reach(home: Home, patient: bool = True) -> Iterator[Address | None]:
    """The running app's address; or else None, and the home is ours for as long as this lasts."""
    lock = FileLock(home.lock, mode=0o600)
    try:
        home.create()
        address = _address_or_lock(home, lock, patient)
    except OSError as error:
        raise Problem(
            f"Yuu cannot use {home.state}: {error.strerror}. Make it a writable folder, or set YUU_HOME to one."
        ) from error
    try:
        yield address
    finally:
        lock.release()


def request(home: Home, body: Line, hear: Callable[[Line], None] = lambda _: None, start: str = "") -> Any:
    """Gives the result. With none running, `start` is the mode to run one in, for as long as this takes."""
    results = []
    encoded = json.dumps(body, ensure_ascii=False).encode(errors="replace")

    def take(line: Line) -> None:
        if "error" in line:
            raise (Misuse if line["misuse"] else Problem)(line["error"])
        results.append(line["result"]) if "result" in line else hear(line)

    with reach(home, patient=bool(start)) as address:
        if address:
            post(address, encoded, take)
        elif start:
            from yuu_shell.terminal.launch import answer_once

            answer_once(home, "one reply" if start == "one reply" else "scene only", encoded, take)
        else:
            raise Problem(NOT_RUNNING.replace("`yuu`", "`yuu --dev`") if home.dev else NOT_RUNNING)
    return results[0] if results else None


def wait_for_exit(home: Home) -> None:
    try:
        with FileLock(home.lock, timeout=_LONGEST_EXIT, mode=0o600):
            pass
    except Timeout as error:
        raise Problem(f"Yuu has not exited after {_LONGEST_EXIT} s. {home.log} may say why.") from error


def post(address: Address, body: bytes, take: Callable[[Line], None]) -> None:
    for line in _lines(address, body):
        take(json.loads(line))


def _lines(address: Address, body: bytes) -> Iterator[bytes]:
    connection = http.client.HTTPConnection("127.0.0.1", address.port)
    try:
        connection.request("POST", "/api", body, {"Authorization": f"Bearer {address.secret}"})
        response = connection.getresponse()
        if response.status != 200:
            raise Problem(f"Yuu refused the request: {response.read().decode()}")
        rest = b""
        while piece := response.read1(1 << 20):
            *lines, rest = (rest + piece).split(b"\n") if b"\n" in piece else [rest + piece]
            yield from lines
    except (OSError, http.client.HTTPException) as error:
        raise Problem("Yuu closed before it had answered. Start it again with `yuu`.") from error
    finally:
        connection.close()


def _address_or_lock(home: Home, lock: FileLock, patient: bool) -> Address | None:
    patience = time.monotonic() + _QUIET_WAIT
    while True:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            pass
        else:
            home.address.unlink(missing_ok=True)
            return None
        try:
            return Address(**json.loads(home.address.read_bytes()))
        except FileNotFoundError:
            if time.monotonic() > patience:
                if not patient:
                    raise Problem(f"{NOT_RUNNING} Another yuu command is at work, and Ctrl+C there ends it.") from None
                tell("Waiting for another yuu command to finish")
                patience = float("inf")
            time.sleep(0.02)
