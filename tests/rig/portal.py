"""A session bus with a desktop portal on it, which knows only whether the desktop is dark."""

import subprocess
import threading
from contextlib import contextmanager, suppress

from jeepney import DBusAddress, MessageType, message_bus, new_method_return, new_signal
from jeepney.io.blocking import open_dbus_connection

from tests.rig.screen import running

SETTINGS = DBusAddress("/org/freedesktop/portal/desktop", interface="org.freedesktop.portal.Settings")


class Portal:
    def __init__(self, address, bus):
        self.address, self._bus, self._scheme = address, bus, 0

    def set_dark(self, dark):
        self._scheme = 1 if dark else 2
        setting = "org.freedesktop.appearance", "color-scheme", ("u", self._scheme)
        self._bus.send(new_signal(SETTINGS, "SettingChanged", "ssv", setting))

    def serve(self):
        with suppress(OSError):
            while message := self._bus.receive():
                if message.header.message_type is MessageType.method_call:
                    self._bus.send(new_method_return(message, "v", (("v", ("u", self._scheme)),)))


@contextmanager
def desktop_portal():
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with running("dbus-daemon", "--session", "--print-address", **quiet) as daemon:
        address = daemon.stdout.readline().strip()
        with open_dbus_connection(address) as bus:
            bus.send_and_get_reply(message_bus.RequestName("org.freedesktop.portal.Desktop"))
            portal = Portal(address, bus)
            serving = threading.Thread(target=portal.serve)
            serving.start()
            try:
                yield portal
            finally:
                daemon.terminate()
                serving.join()
