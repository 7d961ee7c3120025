"""The fixed prompt of each kind of turn, in the local model's own tokens."""

from tests.benchmarks.bare_server import bare_server
from tests.benchmarks.report import table
from yuu_shell.orchestrator import replies
from yuu_shell.orchestrator.turns import PROFILE
from yuu_shell.scene.entities import new_id
from yuu_shell.sidecar.compaction import summary_prompt
from yuu_shell.sidecar.profiles import Exchange, prompt


def run(_):
    directions = {
        "Plain": "",
        "First of a session, with its decision": replies.directions(True, False),
        "The same, with entities and two conversations to join": replies.directions(True, True, [new_id(), new_id()]),
        "Later, with entities": replies.directions(False, True),
    }
    prompts = {kind: prompt(PROFILE, [Exchange("", "- note", directions=words)]) for kind, words in directions.items()}
    prompts["A summary, for a compaction"] = summary_prompt("", [], 32_000)
    with bare_server() as server:
        rows = [[kind, server.count_prompt(messages)] for kind, messages in prompts.items()]
    table(["Kind of turn", "Tokens, with the chat template and the view's frame"], rows)
