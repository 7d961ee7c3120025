"""Signs in to GitHub in the user's browser, by the Copilot runtime's own flow."""

import asyncio
import tempfile
from collections.abc import Callable
from pathlib import Path

from copilot import rpc

from yuu_shell.problem import Problem
from yuu_shell.settings import AgentSettings
from yuu_shell.sidecar.backends.copilot_runtime import bare_session, start_runtime

_PATIENCE = 600
_BETWEEN_STEPS = 0.5
_OTHER_WAY = "Try again, or paste a fine-grained token that has the Copilot Requests permission."


async def sign_in(visit: Callable[[str], None]) -> str:
    """Gives the token. The runtime keeps its own copy in a private folder, which is removed."""
    with tempfile.TemporaryDirectory(prefix="yuu-sign-in-") as folder:
        client = await start_runtime(Path(folder), AgentSettings("copilot"))
        try:
            async with asyncio.timeout(_PATIENCE):
                session = await client.create_session(**bare_session())
                login = await _follow(session.rpc.accounts.login, visit)
                users = [rpc.AccountAllUsers.from_dict(user) for user in await client.rpc.account.get_all_users()]
        except TimeoutError:
            raise Problem(f"The sign-in was not finished in the browser. {_OTHER_WAY}") from None
        finally:
            await client.force_stop()
    # The list also has any account of the GitHub CLI's or the environment's, which the user did not choose.
    for user in users:
        if user.token and getattr(user.auth_info, "login", None) == login:
            return user.token
    raise Problem(f"GitHub gave no token. {_OTHER_WAY}")


async def _follow(flow: rpc.AccountsLoginApi, visit: Callable[[str], None]) -> str | None:
    begun = await flow.begin(rpc.AuthLoginBeginRequest(rpc.LoginProviderKind.GITHUB_DOT_COM))
    step = begun.step
    while True:
        status, answer = step.result.status if step.result else None, None
        if status == rpc.AuthLoginResultStatus.NEEDS_PLAINTEXT_CONSENT:
            answer = "allow"
        elif step.result and status == rpc.AuthLoginResultStatus.COMPLETED:
            return step.result.login
        elif step.url:
            visit(step.url)
        elif step.kind == rpc.AuthLoginStepKind.AWAITING:
            await asyncio.sleep(_BETWEEN_STEPS)
        else:
            raise Problem(f"The sign-in did not succeed ({step.message or step.kind.value}). {_OTHER_WAY}")
        step = await flow.advance(rpc.AuthLoginAdvanceRequest(begun.flow_id, answer))
