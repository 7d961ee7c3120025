"""Starts the Copilot SDK's runtime with none of its own tools, instructions, memory or telemetry."""

import asyncio
import os
from pathlib import Path
from typing import Any

from copilot import CopilotClient, CopilotRequestHandler, PermissionHandler, ToolSet

from yuu_shell.settings import AgentSettings
from yuu_shell.sidecar.faults import NoRuntime


async def start_runtime(
    folder: Path, settings: AgentSettings, key: str = "", gate: CopilotRequestHandler | None = None
) -> CopilotClient:
    """With a `base_url` it is offline, and never calls GitHub."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("COPILOT_PROVIDER_")}
    if settings.base_url:
        offline = {"OFFLINE": "true", "PROVIDER_BASE_URL": settings.base_url, "MODEL": settings.model}
        environment |= {f"COPILOT_{name}": value for name, value in offline.items()}
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        # Making the client downloads the runtime, the first time.
        client = await asyncio.to_thread(
            CopilotClient,
            mode="empty",
            base_directory=str(folder),
            working_directory=str(folder),
            env=environment,
            github_token=None if settings.base_url else key or None,
            use_logged_in_user=False,
            request_handler=gate,
            log_level="error",
        )
    except (RuntimeError, OSError) as error:
        raise NoRuntime(
            f"Could not download Copilot's runtime ({str(error).splitlines()[0]}). "
            "Check the network connection and retry, or set COPILOT_CLI_PATH to a Copilot CLI."
        ) from error
    try:
        await client.start()
    except BaseException:
        await client.force_stop()
        raise
    return client


def bare_session() -> dict[str, Any]:
    """Every permission is granted, so that no session stops to ask. That is safe only because it has nothing."""
    return {
        "on_permission_request": PermissionHandler.approve_all,
        "available_tools": ToolSet().add_custom("*"),
        "mcp_servers": {},
        "enable_config_discovery": False,
        "skip_custom_instructions": True,
        "memory": {"enabled": False},
        "infinite_sessions": {"enabled": False},
        "tool_search": {"enabled": False},
        "large_output": {"enabled": False},
    }
