import argparse

from tests.benchmarks import (
    answering,
    conversation,
    costs,
    delay,
    dictation,
    drawing,
    idle,
    local,
    prompts,
    routing,
    starting,
)

parser = argparse.ArgumentParser("build_scripts/bench", description="Measures Yuu beside its peers.")
parser.set_defaults(run=lambda _: parser.print_help())
benchmarks = parser.add_subparsers(metavar="BENCHMARK")
for module in (dictation, drawing, starting, costs, idle, routing, answering, conversation, delay, local, prompts):
    one = benchmarks.add_parser(module.__name__.rpartition(".")[2], help=module.__doc__.splitlines()[0])
    getattr(module, "add_arguments", lambda _: None)(one)
    one.set_defaults(run=module.run)
options = parser.parse_args()
options.run(options)
