"""Only one Yuu has a home open at a time. The others talk to it, or wait their turn.

Importing filelock and http.client would take longer than all the rest of `yuu status`, so talking needs neither.
"""

import json
import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from yuu_shell.folders import Home
from yuu_shell.ports import HOST
from yuu_shell.problem import NOT_RUNNING, Problem
from yuu_shell.terminal.printing import tell

if TYPE_CHECKING:
    from filelock import FileLock

Line = dict[str, Any]
_QUIET_WAIT, _LONGEST_EXIT = 2, 30


class Address(NamedTuple):
    port: int
    secret: str


@contextmanager
def reach(home: Home, patient: bool = True) -> Iterator[Address | None]:
    """The running app's address; or else None, and the home is ours for as long as this lasts."""
    if address := running(home):
        yield address
        return
    from filelock import FileLock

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


def wait_for_exit(home: Home) -> None:
    from filelock import FileLock, Timeout

    try:
        with FileLock(home.lock, timeout=_LONGEST_EXIT, mode=0o600):
            pass
    except Timeout as error:
        raise Problem(f"Yuu has not exited after {_LONGEST_EXIT} s. {home.log} may say why.") from error


def post(address: Address, body: bytes, take: Callable[[Line], None]) -> None:
    for line in _lines(address, body):
        take(json.loads(line))


def _lines(address: Address, body: bytes) -> Iterator[bytes]:
    """The app sends each line as one chunk of its response, and an empty chunk at the end."""
    head = (
        f"POST /api HTTP/1.1\r\nHost: {HOST}:{address.port}\r\nAuthorization: Bearer {address.secret}\r\n"
        f"Content-Length: {len(body)}\r\nConnection: close\r\n\r\n"
    )
    try:
        with socket.socket() as connection, connection.makefile("rb") as response:
            connection.connect((HOST, address.port))
            connection.sendall(head.encode() + body)
            _, status, _ = response.readline().split(b" ", 2)
            while response.readline().strip():
                pass
            if status != b"200":
                raise Problem(f"Yuu refused the request: {response.read().decode()}")
            while size := int(response.readline(), 16):
                line = response.read(size + 2)
                if len(line) < size:
                    raise EOFError
                yield line
    except (OSError, ValueError, EOFError) as error:
        raise Problem("Yuu closed before it had answered. Start it again with `yuu`.") from error


def running(home: Home) -> Address | None:
    """An address counts only while its Yuu holds the lock: after a kill, the port may be another program's."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError), home.lock.open("rb") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return _published(home)
            # Before any start takes the lock, or a second start would find the old address under the new lock.
            home.address.unlink()
    return None


def _published(home: Home) -> Address:
    try:
        return Address(**json.loads(home.address.read_bytes()))
    except (ValueError, TypeError) as error:
        raise Problem(f"Yuu is running, but {home.address} is damaged. Close Yuu and start it again.") from error


def _address_or_lock(home: Home, lock: FileLock, patient: bool) -> Address | None:
    from filelock import Timeout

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
            return _published(home)
        except FileNotFoundError:
            if time.monotonic() > patience:
                if not patient:
                    raise Problem(f"{NOT_RUNNING} Another yuu command is at work, and Ctrl+C there ends it.") from None
                tell("Waiting for another yuu command to finish")
                patience = float("inf")
            time.sleep(0.02)
