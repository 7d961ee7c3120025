"""An ACP agent that does what Copilot's does not: it has Yuu read and write its files, and it cannot resume.

The last line of each prompt is a JSON list of deeds. It replies with the outcome of each, on a line.
"""

import asyncio
import json
import subprocess

import acp
from acp import schema


class Coder:
    mode = "agent"

    def on_connect(self, yuu):
        self.yuu = yuu

    async def initialize(self, protocol_version, **_):
        return schema.InitializeResponse(protocol_version=protocol_version)

    async def new_session(self, **_):
        modes = [schema.SessionMode(id=id, name=id) for id in ("agent", "read-only")]
        state = schema.SessionModeState(current_mode_id=self.mode, available_modes=modes)
        return schema.NewSessionResponse(session_id="s", modes=state)

    async def set_session_mode(self, mode_id, **_):
        self.mode = mode_id

    async def cancel(self, **_):
        pass

    async def prompt(self, prompt, **_):
        self.heard = prompt[0].text
        for deed, *arguments in json.loads(self.heard.rpartition("\n")[2]):
            try:
                outcome = await getattr(self, f"_{deed}")(*arguments)
            except acp.RequestError as error:
                outcome = f"Refused: {error}"
            words = schema.TextContentBlock(type="text", text=f"{outcome}\n")
            await self.yuu.session_update(
                "s", schema.AgentMessageChunk(session_update="agent_message_chunk", content=words)
            )
        return schema.PromptResponse(stop_reason="end_turn")

    async def _tell(self, name):
        return getattr(self, name)

    async def _read(self, path):
        return (await self.yuu.read_text_file(session_id="s", path=path)).content

    async def _write(self, path, text):
        await self.yuu.write_text_file(session_id="s", path=path, content=text)
        return "Written"

    async def _ask(self, path, old, new):
        change = schema.FileEditToolCallContent(type="diff", path=path, old_text=old, new_text=new)
        kinds = "allow_always", "allow_once", "reject_once"
        options = [schema.PermissionOption(option_id=kind, name=kind, kind=kind) for kind in kinds]
        call = schema.ToolCallUpdate(tool_call_id=new, title="Edit", content=[change])
        answer = (await self.yuu.request_permission(session_id="s", tool_call=call, options=options)).outcome
        return answer.option_id if answer.outcome == "selected" else answer.outcome

    async def _start(self):
        return subprocess.Popen(["sleep", "600"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL).pid


if __name__ == "__main__":
    asyncio.run(acp.run_agent(Coder()))
