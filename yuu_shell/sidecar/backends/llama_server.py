"""llama.cpp's server, in a process of its own: it can crash, and it runs at a lower priority."""

import os
import sys

import msgspec

from yuu_shell import threads
from yuu_shell.parent import Parent
from yuu_shell.sidecar.abilities import LOCAL_SLOTS


class Load(msgspec.Struct, frozen=True):
    file: str
    key: str
    window: int


class Listening(msgspec.Struct, frozen=True):
    address: str


async def main(sidecar: Parent[Load]) -> None:
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(threads.MODEL_NICENESS)
    os.environ.pop(threads.SPINS, None)
    # A thread that spins while the recogniser holds up its partner wastes the one free core. Sleeping costs reading
    # nothing, but writing waits far more often, so this is only for where writing has a single thread.
    if threads.for_generation() == 1:
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    import xllamacpp

    load = await sidecar.next()
    options = xllamacpp.CommonParams()
    options.model.path = load.file
    options.hostnames, options.port = ["127.0.0.1"], 0
    # By default it answers any origin, with no key.
    options.api_keys = [load.key]
    options.ui = options.endpoint_slots = False
    options.offline = options.use_jinja = True
    options.enable_reasoning = 0
    options.default_template_kwargs = {"enable_thinking": "false"}
    # Each slot has its own window, because a shared one that runs out aborts every stream.
    options.n_parallel, options.n_ctx, options.kv_unified = LOCAL_SLOTS, LOCAL_SLOTS * load.window, False
    # Otherwise each request, and so each piece of a prefill, first copies the other slots.
    options.cache_ram_mib, options.cache_idle_slots = 512, False
    options.cpuparams.n_threads = threads.for_generation()
    options.cpuparams_batch.n_threads = threads.for_prefill()
    options.verbosity = 1
    server = xllamacpp.Server(options)
    sidecar.say(Listening(server.listening_address))
    await sidecar.next()


if __name__ == "__main__":
    parent = Parent(msgspec.json.Decoder(Load))
    parent.run(main(parent))
