"""Run docs/examples/compare_strategies.py and put its table in docs/strategies.md.

python -m tests.benchmarks.yeast --write
"""

import argparse
import runpy

from tests.publishing import ROOT, publish


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--write", action="store_true", help="put the table in the docs")
    write = parser.parse_args().write
    example = runpy.run_path(ROOT / "docs/examples/compare_strategies.py")
    lines = []
    for line in example["compare"](example["STRATEGIES"], *example["load_yeast"]()):
        print(line, flush=True)
        lines.append(line.rsplit("|", 2)[0] + "|")  # The times depend on the machine.
    if write:
        publish("yeast", "\n".join(lines))


if __name__ == "__main__":
    main()
