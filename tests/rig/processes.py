"""Which of Yuu's processes is which."""

from contextlib import suppress

import psutil

_ROLES = {
    "--type=renderer": "renderer",
    "--type=": "Chromium's others",
    "native_bridge/host.py": "host",
    "piper_program": "voice",
    "yuu_shell.dictation": "dictation",
    "llama_server": "model server",
    "yuu_shell.sidecar": "sidecar",
}


def roles(program):
    """Each process that lives, oldest first, with its role."""
    found = {psutil.Process(program.process.pid): "shell"}
    for process in program.descendants():
        with suppress(psutil.NoSuchProcess):
            if command := " ".join(process.cmdline()):
                found[process] = next((role for mark, role in _ROLES.items() if mark in command), "other")
    return dict(sorted(found.items(), key=lambda item: (item[0].create_time(), item[0].pid)))


def playing(program, role):
    return [process for process, its in roles(program).items() if its == role]
