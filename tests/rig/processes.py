"""Which of Yuu's processes is which."""

from contextlib import suppress

import psutil

_ROLES = {
    "--type=": "zygote",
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
                # A renderer is forked from the zygote, and now and then keeps its command line.
                if found[process] == found.get(process.parent()) == "zygote":
                    found[process] = "renderer"
    return dict(sorted(found.items(), key=lambda item: (item[0].create_time(), item[0].pid)))


def playing(program, role):
    return [process for process, its in roles(program).items() if its == role]


def orphans(program, known):
    """Those that have its home or are among `known`, live, and are not its descendants."""
    found = set(known)
    for process in psutil.process_iter(["environ"]):
        if (process.info["environ"] or {}).get("YUU_HOME") == str(program.home):
            found.add(process)
    strays = []
    for process in found:
        with suppress(psutil.NoSuchProcess):
            line = [process.pid, *(parent.pid for parent in process.parents())]
            if program.process.pid not in line and (command := process.cmdline()) and process.is_running():
                strays.append(" ".join(command)[:200])
    return strays
