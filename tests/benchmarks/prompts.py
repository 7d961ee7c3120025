"""The fixed prompt of each kind of turn, in the local model's own tokens."""

from typing import get_args

from tests.benchmarks.bare_server import bare_server
from tests.benchmarks.report import table
from yuu_shell.sidecar.compaction import summary_prompt
from yuu_shell.sidecar.profiles import Exchange, Profile, prompt


def run(_):
    prompts = {profile: prompt(profile, [Exchange("", context=" ")]) for profile in get_args(Profile)}
    prompts["a summary, for a compaction"] = summary_prompt("", [], 32_000)
    with bare_server() as server:
        rows = [[kind, server.count_prompt(messages)] for kind, messages in prompts.items()]
    table(["Kind of turn", "Tokens, with the chat template and the view's frame"], rows)
