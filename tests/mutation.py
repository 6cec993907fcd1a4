"""Mutation testing: `python -m tests.mutation [PATH ...]`, on Linux, with the `mutation` extra.

mutmut makes the mutants, with all its operators, of every function under `[tool.mutmut]`. Its own
runner passes over decorated functions, which most formulas are, and collects the tests anew for
each mutant. So this file is also a pytest plugin, which collects once, in a scratch copy. For each
mutant it forks, gives the live function the mutant's code, and runs the tests that reach the
changed statement. A function that runs on import gets a new interpreter instead.

Not mutated: constants of modules and classes, decorators' arguments, overloads and protocols.
"""

import argparse
import ast
import contextlib
import difflib
import gc
import hashlib
import importlib
import json
import multiprocessing
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import textwrap
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import chain, repeat
from pathlib import Path
from types import FunctionType
from typing import NamedTuple

import coverage
import libcst
import pytest
from _pytest.runner import runtestprotocol
from hypothesis import given
from hypothesis import strategies as st
from mutmut.configuration import config as mutmut_settings
from mutmut.mutation.file_mutation import create_mutations, deep_replace

TARGET = 0.95
PACKAGES = ["core", "formulas", "metrics", "multiclass", "multilabel"]
PYTEST = [sys.executable, "-m", "pytest", "-xqs", "--assert=plain"]
TESTS = [
    *(f"{folder}/{package}" for folder in ("refmlc", "tests") for package in PACKAGES),
    *("spec", "--ignore=spec/certificates.md", "--ignore=spec/conventions.md"),
    *("tests/linear/test_models.py", "--ignore-glob=*/test_peers.py"),
]
RUN_ON_IMPORT = ("def rate(", "def rounded_once(", "def __call__(self, metric")
MEMORY = 2 << 30
# Any other exit, such as a fault in this file, stops the run and so never counts as a kill.
OUTCOMES = {0: "survived", 10: "killed", -signal.SIGPROF: "timed out"}
ITEMS, LIVE, SECONDS, REACHED = [], {}, [], {}


class Mutant(NamedTuple):
    path: Path
    function: range
    statement: range
    original: str
    mutated: str

    @property
    def key(self):
        return hashlib.sha256(f"{self.path}{self.mutated}".encode()).hexdigest()

    def __str__(self):
        lines = difflib.unified_diff(self.original.split("\n"), self.mutated.split("\n"), n=0)
        changes = [f"  {line[0]} {line[1:].strip()}" for line in lines if line[0] != "@"][2:]
        return "\n".join([f"{self.path}:{self.statement.start}", *changes])


def lines_of(node):
    return range(node.lineno, node.end_lineno + 1)


def mutants_of(path):
    source = path.read_text()
    lines = source.split("\n")
    statements = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt)]
    for node in statements:
        if isinstance(node, ast.FunctionDef) and node.col_offset <= 4:
            for decorator in node.decorator_list:
                if ast.unparse(decorator).split("(")[0] not in ("overload", "functools.wraps"):
                    for line in lines_of(decorator):
                        lines[line - 1] = ""
    module, mutations, _, _ = create_mutations(str(path), "\n".join(lines))
    for mutation in mutations:
        function = mutation.contained_by_top_level_function
        if isinstance(function, libcst.FunctionDef):
            around = [n for n in statements if mutation.source_span.start_line in lines_of(n)]
            outer = next(node for node in around if isinstance(node, ast.FunctionDef))
            mutated = deep_replace(function, mutation.original_node, mutation.mutated_node)
            bare = [node.with_changes(leading_lines=()) for node in (function, mutated)]
            texts = map(module.code_for_node, bare)
            yield Mutant(path, lines_of(outer), lines_of(around[-1]), *texts)


def install(mutant, text):
    """Change the function in place, so that decorators and importers all hold the mutant."""
    live = LIVE[mutant.path, mutant.function.start]
    # In a class, where `super()` compiles, and on the lines that the function has in its file.
    source = "\n" * (mutant.function.start - 2) + "class Holder:\n" + textwrap.indent(text, " ")
    made = {}
    exec(compile(source, live.__code__.co_filename, "exec"), live.__globals__, made)
    function = vars(made["Holder"])[live.__code__.co_name]
    for attribute in ("__code__", "__defaults__", "__kwdefaults__"):
        setattr(live, attribute, getattr(function, attribute))


def in_fork(work):
    """The outcome of work that may crash, hang or leave processes behind."""
    child = os.fork()
    if child == 0:
        try:
            os.setpgid(0, 0)
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
            signal.alarm(900)
            os._exit(10 if work() else 0)
        finally:
            traceback.print_exc()
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    with contextlib.suppress(ProcessLookupError):
        os.killpg(child, signal.SIGKILL)
    return OUTCOMES[status]


def fails(test):
    return any(report.failed for report in runtestprotocol(ITEMS[test], log=False))


def survey(paths, mutants):
    """Find which tests reach each line, and their processor time. All must pass."""

    def work():
        for mutant in {mutant[:2]: mutant for mutant in mutants}.values():
            install(mutant, mutant.original)  # So installing, by itself, is seen to kill nothing.
        tracer = coverage.Coverage(data_file=None, config_file=False, include=list(map(str, paths)))
        seconds = []
        with tracer.collect():
            for test, item in enumerate(ITEMS):
                tracer.switch_context(str(test))
                start = time.process_time()
                assert not fails(test), f"{item.nodeid} fails with no mutant"
                seconds.append(time.process_time() - start)
        reached = [tracer.get_data().contexts_by_lineno(str(path.resolve())) for path in paths]
        Path("survey.json").write_text(json.dumps([seconds, reached]))

    in_fork(work)
    SECONDS[:], reached = json.loads(Path("survey.json").read_text())
    for path, lines in zip(paths, reached):
        REACHED.update({(path, int(line)): set(map(int, lines[line])) for line in lines})


def try_in_place(mutant, killers):
    """Run the tests that killed this function's other mutants, then the rest, quickest first."""
    tests = set().union(*(REACHED.get((mutant.path, line), ()) for line in mutant.statement))
    last = multiprocessing.RawValue("i")

    def work():
        install(mutant, mutant.mutated)
        for last.value in sorted(tests, key=lambda test: (test not in killers, SECONDS[test])):
            # Processor time, so that a busy machine does not turn a survivor into a time-out.
            signal.setitimer(signal.ITIMER_PROF, 2 + 10 * SECONDS[last.value])
            if fails(last.value):
                return True
        return False

    outcome = in_fork(work)
    if outcome == "killed":
        killers.add(last.value)
    return outcome


def try_from_import(mutant):
    with tempfile.TemporaryDirectory() as scratch:
        copy_project(Path(), scratch)
        lines = mutant.path.read_text().split("\n")
        first, stop = mutant.function.start - 1, mutant.function.stop - 1
        lines[first:stop] = [textwrap.indent(mutant.mutated, lines[first].partition("def")[0])]
        (scratch / mutant.path).write_text("\n".join(lines))
        commands = [  # The quickest first.
            [sys.executable, "-c", "import refmlc"],
            [*PYTEST, "tests/core/test_exact.py", "tests/metrics/test_errors.py"],
            [*PYTEST, *TESTS],
        ]
        runs = (subprocess.run(command, cwd=scratch, capture_output=True) for command in commands)
        return in_fork(lambda: any(run.returncode for run in runs))


def try_each(mutants, known):
    killers, outcomes = {}, []
    for mutant in mutants:
        if mutant.key in known:
            outcome = known[mutant.key]
        elif mutant.original.startswith(RUN_ON_IMPORT):
            outcome = try_from_import(mutant)
        else:
            outcome = try_in_place(mutant, killers.setdefault(mutant.function, set()))
        outcomes.append((mutant, outcome))
    return outcomes


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_makereport(item, call):
    """Spare pytest the work of explaining a failure."""
    if call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
        return pytest.TestReport(item.nodeid, item.location, {}, "failed", None, call.when)


def find_functions(paths):
    for path in paths:
        importlib.import_module(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
    starts = {
        (str(path.resolve()), min(n.lineno for n in [node, *node.decorator_list])): (path, node)
        for path in paths
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.FunctionDef)
    }
    for live in [live for live in gc.get_objects() if type(live) is FunctionType]:
        if (start := (live.__code__.co_filename, live.__code__.co_firstlineno)) in starts:
            path, node = starts[start]
            LIVE[path, node.lineno] = live


def pytest_runtestloop(session):
    assert not session.testsfailed, "the tests could not be collected"
    options = parse(json.loads(os.environ["MUTATION_ARGUMENTS"]))
    roots = options.paths or mutmut_settings().source_paths
    paths = [path for root in roots for path in sorted(root.rglob("*.py")) or [root]]
    ITEMS[:] = session.items
    find_functions(paths)
    given(st.floats(), st.text())(lambda number, text: None)()  # Fill hypothesis's caches once.
    by_file = [list(mutants_of(path)) for path in paths]
    gc.collect()
    gc.freeze()
    survey(paths, chain(*by_file))
    known = json.loads(options.resume.read_text()) if options.resume.exists() else {}
    counts = {path.parts[1]: Counter() for path in paths}
    with ProcessPoolExecutor(options.workers, multiprocessing.get_context("fork")) as pool:
        for outcomes in pool.map(try_each, by_file, repeat(dict(known))):
            for mutant, outcome in outcomes:
                counts[mutant.path.parts[1]][outcome] += 1
                if outcome == "survived":
                    print(mutant, flush=True)
                else:
                    known[mutant.key] = outcome
            options.resume.write_text(json.dumps(known))
    counts["all"] = sum(counts.values(), Counter())
    for package, count in counts.items():
        killed = count.total() - count["survived"]
        share = killed / count.total()
        print(f"{package}: {killed}/{count.total()} = {share:.1%} ({count['timed out']} timed out)")
    pytest.exit(f"the target is {TARGET:.0%}", returncode=int(share < TARGET))


def copy_project(root, scratch):
    for folder in ("refmlc", "spec", "tests"):
        shutil.copytree(root / folder, Path(scratch, folder))
    shutil.copy(root / "pyproject.toml", scratch)


def parse(arguments):
    parser = argparse.ArgumentParser(description="List the mutants that the quick tests miss.")
    parser.add_argument("paths", nargs="*", type=Path, help="mutate only these, as refmlc/metrics")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument(
        "--resume",
        type=lambda name: Path(os.environ["MUTATION_FOLDER"], name),
        help="a file that remembers the killed mutants, so that only the others are tried again",
    )
    options = parser.parse_args(arguments)
    options.resume = options.resume or Path("killed.json")
    return options


def main():
    os.environ.update(MUTATION_ARGUMENTS=json.dumps(sys.argv[1:]), MUTATION_FOLDER=os.getcwd())
    os.environ.update(HYPOTHESIS_PROFILE="mutation", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    parse(sys.argv[1:])
    os.nice(5)
    with tempfile.TemporaryDirectory() as scratch:
        copy_project(Path(__file__).parent.parent, scratch)
        return subprocess.run([*PYTEST, *TESTS, "-p", "tests.mutation"], cwd=scratch).returncode


if __name__ == "__main__":
    sys.exit(main())
