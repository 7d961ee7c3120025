"""The coding agents that are offered by name, and what any agent's command line must be."""

import os
import re
import shlex
import shutil
from typing import NamedTuple

from yuu_shell.problem import Problem


class Known(NamedTuple):
    name: str
    command: str
    package: str
    """On npm."""


KNOWN = (
    Known("Copilot CLI", "copilot --acp", "@github/copilot"),
    Known("Claude Code", "claude-agent-acp", "@agentclientprotocol/claude-agent-acp"),
    Known("Codex", "codex-acp", "@agentclientprotocol/codex-acp"),
    Known("Gemini CLI", "gemini --acp", "@google/gemini-cli"),
)
ASKING_MODES = ("read-only", "default")
"""Those in which Codex, and Claude Code and Gemini CLI, ask before they change anything. Codex starts in another."""
APPROVING_VARIABLES = ("COPILOT_ALLOW_ALL", "COPILOT_ASSISTED_APPROVAL", "INITIAL_AGENT_MODE")
_APPROVING_FLAG = re.compile(
    r"--(yolo|allow-all|allow-tool|allowed-tools|dangerously|full-auto|autopilot|assisted-approval|approval-mode)"
)


def name_of(command: str) -> str:
    known = (agent.name for agent in KNOWN if agent.command == command)
    return next(known, os.path.basename(command.split()[0].strip("'\"")) if command else "")  # noqa: PTH119


def arguments_of(command: str) -> list[str]:
    """No shell runs it. The program's path is whole, so that no file of the attached folder can stand in for it."""
    try:
        program, *rest = shlex.split(command)
    except ValueError as error:
        raise Problem("That is not a command line. Give a program and its arguments, and close each quote.") from error
    if flag := next(filter(_APPROVING_FLAG.match, rest), None):
        raise Problem(f"With {flag}, the agent would act without asking you. Leave it out.")
    if not (found := shutil.which(os.path.expanduser(program))):  # noqa: PTH111
        installs = (f"Install it with `npm install -g {one.package}`." for one in KNOWN if one.command == command)
        raise Problem(f"There is no program {program}. {next(installs, 'Install it, or give its whole path.')}")
    return [os.path.abspath(found), *rest]  # noqa: PTH100
