"""The command, which lists the mutants that survive and counts those that are killed."""

import argparse
import contextlib
import hashlib
import json
import math
import os
import pickle
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.mutation.making import mutants_of
from tests.mutation.parts import PARTS
from tests.publishing import ROOT, publish

TARGET = 0.95
HEADING = """| Part | Mutants | Killed | Of those, by a time-out | Share killed |
|---|---:|---:|---:|---:|"""
PYTEST = [sys.executable, "-m", "pytest", "-qqs", "--assert=plain", "-p", "tests.mutation.running"]


def parse():
    parser = argparse.ArgumentParser(description="List the mutants that the quick tests miss.")
    add = parser.add_argument
    add("paths", nargs="*", type=Path, help="mutate only these, such as refmlc/metrics")
    add("--tests", nargs="+", help="run only these files of tests")
    add("--workers", type=int, default=os.cpu_count())
    add("--sample", type=int, help="try only this many mutants of a part, drawn with a fixed seed")
    add(
        "--seconds",
        type=float,
        default=math.inf,
        help="start no more tests on a mutant after this much processor time; it has survived",
    )
    add(
        "--ledger",
        type=lambda name: Path(name).resolve(),
        help="a folder that remembers which test killed each mutant, so that it is run first",
    )
    add("--unkilled", action="store_true", help="try only mutants with no killer in the ledger")
    add("--write", action="store_true", help="write each part's row into the docs")
    options = parser.parse_args()
    if options.write and (options.tests or options.unkilled):
        parser.error("--write needs a run with all of a part's tests, and on killed mutants too")
    return options


def stored_mutants(path, folder):
    stored = folder / hashlib.sha256(bytes(path) + path.read_bytes()).hexdigest()
    if not stored.exists():
        stored.write_bytes(pickle.dumps(list(mutants_of(path))))
    return pickle.loads(stored.read_bytes())


def run(paths, tests, options):
    """The number of mutants, and a count of the outcomes of those that were tried."""
    mutants = [mutant for path in paths for mutant in stored_mutants(path, options.ledger)]
    # Drawn by key, so that the sample changes no more than the code does.
    drawn = sorted(mutants, key=lambda mutant: random.Random(mutant.key).random())
    drawn = set(drawn[: options.sample])
    for path in paths:
        chosen = [mutant for mutant in mutants if mutant.path == path and mutant in drawn]
        path.with_suffix(".mutants").write_bytes(pickle.dumps(chosen))
    Path("request.pickle").write_bytes(pickle.dumps((paths, options)))
    files = [file for pattern in tests for file in sorted(Path().glob(pattern))]
    subprocess.run([*PYTEST, *files], check=True)
    return len(mutants), Counter(json.loads(Path("counts.json").read_text()))


def share(counts):
    return 1 - counts["survived"] / max(counts.total(), 1)


def row(name, made, counts, is_cut_short):
    tried = counts.total()
    mutants = f"{made:,}" if tried == made else f"A sample of {tried:,} of the {made:,}"
    killed = f"{tried - counts['survived']:,} | {counts['timed out']:,}"
    percent = f"{'At least ' * is_cut_short}{math.floor(1000 * share(counts)) / 10}%"
    return f"| {name} | {mutants} | {killed} | {percent} |"


def write(new_row):
    """Replace one row of the table in the docs. A part takes minutes, so each is run by itself."""
    lines = [new_row, *(ROOT / "docs" / "evidence.md").read_text("utf-8").splitlines()]
    rows = [next((one for one in lines if one.startswith(f"| {name} |")), "") for name in PARTS]
    publish("mutation", "\n".join([HEADING, *filter(None, rows)]))


def main():
    options, shares = parse(), []
    os.environ.update(HYPOTHESIS_PROFILE="mutation", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for folder in ("docs", "refmlc", "spec", "tests"):
            shutil.copytree(ROOT / folder, folder)
        shutil.copy(ROOT / "pyproject.toml", scratch)
        options.ledger = options.ledger or Path(scratch, "ledger")
        options.ledger.mkdir(exist_ok=True)
        for name, part in PARTS.items():
            roots = options.paths or [Path()]
            if paths := [path for path in part.files() if any(map(path.is_relative_to, roots))]:
                if options.write and paths != part.files():
                    sys.exit(f"--write needs all of {' '.join(part.sources)}")
                made, counts = run(paths, options.tests or part.tests, options)
                result = row(name, made, counts, options.seconds < math.inf)
                print(HEADING, result, sep="\n", flush=True)
                shares.append(share(counts))
                if options.write:
                    write(result)
    return int(min(shares) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
