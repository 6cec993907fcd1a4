"""Time every public function beside its fastest peer: python -m tests.benchmarks."""

import argparse
import os
import platform
import re
import warnings
from importlib.metadata import version

from cpuinfo import get_cpu_info
from tabulate import tabulate
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from tests.benchmarks import explain, fits, formulas, metrics, models, oracle, scale
from tests.publishing import publish

TABLES = {
    module.__name__.rpartition(".")[2]: module.table
    for module in (metrics, formulas, fits, models, oracle, explain, scale)
}


def machine():
    peers = [f"{name} {version(name)}" for name in ("scikit-learn", "fairlearn", "mpmath")]
    return (
        f"{os.cpu_count()} cores ({get_cpu_info()['brand_raw']}), with Python"
        f" {platform.python_version()}, {', '.join(peers[:-1])} and {peers[-1]}"
    )


def markdown(rows):
    padded = tabulate(rows, "keys", "github", disable_numparse=True)
    return re.sub("-{3,}", "---", re.sub(" +", " ", padded))


parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
parser.add_argument("--table", action="append", choices=TABLES, help="default: all of them")
choice = parser.add_mutually_exclusive_group()
choice.add_argument("--only", default="", metavar="REGEX", help="time only these functions")
choice.add_argument("--write", action="store_true", help="put the figures in the docs")
given = parser.parse_args()

warnings.simplefilter("ignore")  # The peers warn at every 0/0.
with threadpool_limits(1):
    for name in given.table or TABLES:
        rows = tqdm(TABLES[name](re.compile(given.only).search), name, leave=False, disable=None)
        figures = {name: markdown(list(rows))}
        if name == "metrics" and not given.only:
            figures |= metrics.summary() | {"machine": machine()}
        for marker, text in figures.items():
            print(f"{marker}:\n{text}\n", flush=True)
            if given.write:
                publish(marker, text)
