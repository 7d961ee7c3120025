import argparse
import importlib

_BENCHMARKS = """dictation transcribing vocabulary drawing starting features costs idle routing answering conversation
delay local prompts turns planning calls browsing growth soak kills"""

parser = argparse.ArgumentParser("build_scripts/bench", description="Measures Yuu beside its peers.")
parser.set_defaults(run=lambda _: parser.print_help())
benchmarks = parser.add_subparsers(metavar="BENCHMARK")
for name in _BENCHMARKS.split():
    module = importlib.import_module(f"tests.benchmarks.{name}")
    one = benchmarks.add_parser(name, help=module.__doc__.splitlines()[0])
    getattr(module, "add_arguments", lambda _: None)(one)
    one.set_defaults(run=module.run)
options = parser.parse_args()
options.run(options)
