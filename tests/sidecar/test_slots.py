import asyncio

from tests.rig.dialects import Call
from yuu_shell.sidecar.abilities import LOCAL_SLOTS
from yuu_shell.sidecar.backends.backend import Request
from yuu_shell.sidecar.backends.llama_client import LlamaClient
from yuu_shell.sidecar.faults import Faults
from yuu_shell.sidecar.messages import Tool
from yuu_shell.sidecar.profiles import Message
from yuu_shell.sidecar.reply import Reply


async def test_turns_that_wait_on_tools_leave_their_slots_to_a_call(model):
    server, tools = LlamaClient(model.url.removesuffix("/v1"), "key", Faults("model")), [Tool("sleep", "", {})]
    asleep, woken = asyncio.Barrier(LOCAL_SLOTS + 1), asyncio.Event()

    async def sleep(*_):
        await asleep.wait()
        await woken.wait()
        return "Awake"

    async def ask(words):
        reply = Reply(lambda _: None, tools, sleep)
        await server.reply(Request(words, [Message("user", words)], tools=tools), [1], reply)
        return reply.text

    model.scripts += [[Call("sleep", {})]] * LOCAL_SLOTS
    async with asyncio.timeout(30):
        sleepers = asyncio.gather(*(ask(f"Sleep {number}") for number in range(LOCAL_SLOTS)))
        await asleep.wait()
        assert await ask("Hello") == "You said: Hello"
        woken.set()
        assert await sleepers == ["You said: Awake"] * LOCAL_SLOTS
    await server.close()
