"""The pytest plugin that runs the tests on each mutant."""

import builtins
import contextlib
import functools
import gc
import importlib
import json
import multiprocessing
import os
import pickle
import resource
import signal
import sys
import time
import traceback
import zlib
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol
from hypothesis import given
from hypothesis import strategies as st

from tests.mutation.mutant import LiveFunctions, Probes, forget_imports, import_package
from tests.mutation.ordering import Experience, Ledger

PYTEST = ["-qs", "--assert=plain", "--tb=no", "-p", "no:cacheprovider"]
# Each of these would make every fork slower, so the tests that need one are skipped.
PEERS = {"dask", "jax", "keras", "matplotlib", "polars", "pyarrow", "scipy", "sklearn"}
PEERS |= {"fairlearn", "imblearn", "optax", "river", "statsmodels", "torch", "torchmetrics"}
MEMORY = 2 << 30
# Any other exit, such as a fault in this file, stops the run and so never counts as a kill.
OUTCOMES = {0: "survived", 10: "killed", -signal.SIGSEGV: "killed", -signal.SIGPROF: "timed out"}
OUTCOMES[-signal.SIGALRM] = "survived"  # It waited, which a busy machine can also explain.
IMPORT = "import"


class WithoutPeers:
    def find_spec(self, name, *_):
        if name in PEERS:
            raise ModuleNotFoundError(name, name=name)


sys.meta_path.insert(0, WithoutPeers())


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_makereport(item, call):
    """Spare pytest the work of explaining a failure."""
    if call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
        return pytest.TestReport(item.nodeid, ("", 0, ""), {}, "failed", None, call.when)


def in_fork(work, patience=120):
    """The outcome of work that may crash, hang or leave processes behind."""
    child = os.fork()
    if child == 0:
        try:
            os.setpgid(0, 0)
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
            signal.alarm(patience)
            sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115
            os._exit(10 if work() else 0)
        finally:
            traceback.print_exc(file=sys.__stderr__)
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    with contextlib.suppress(ProcessLookupError):
        os.killpg(child, signal.SIGKILL)
    return OUTCOMES[status]


def mutants_in(path):
    return pickle.loads(path.with_suffix(".mutants").read_bytes())


def short(test):
    return str(zlib.crc32(test.encode()))


class Run:
    """The tests of one part. A name without `::` is a file of tests, to be imported afresh."""

    def __init__(self, items, paths, options):
        self.items = {item.nodeid: item for item in items}
        self.paths, self.options = paths, options
        import_package("refmlc")
        self.live, self.ledger = LiveFunctions(paths), Ledger(options.ledger / "killers.jsonl")
        kind = type(functools.cache(len))
        self.caches = [
            each
            for each in gc.get_objects()
            if type(each) is kind and str(each.__module__).startswith("refmlc")
        ]
        self.place = multiprocessing.RawValue("i")
        given(st.floats(), st.text())(lambda number, text: None)()  # Fill hypothesis's caches once.
        self.empty_caches()
        gc.collect()
        gc.freeze()

    def empty_caches(self):
        """A remembered value would hide the function that works it out."""
        for cache in self.caches:
            cache.cache_clear()

    def fails(self, test):
        if test == IMPORT:
            try:
                for path in self.paths:
                    parts = path.with_suffix("").parts
                    importlib.import_module(".".join(parts).removesuffix(".__init__"))
            except Exception:
                return True
            return False
        if test not in self.items:
            return pytest.main([*PYTEST, "-x", test]) != 0
        try:
            return any(report.failed for report in runtestprotocol(self.items[test], log=False))
        except KeyboardInterrupt:  # The test's own, since the terminal's does not reach a fork.
            return True

    def survey(self):
        """Find which tests reach each statement, their processor time, and what runs on import."""

        def work():
            for path in self.paths:  # So installing, by itself, is also seen to fail no test.
                for mutant in {mutant.function: mutant for mutant in mutants_in(path)}.values():
                    self.live.install(mutant._replace(mutated=mutant.original), Probes(path).visit)
            seconds, reached, builtins.REACHED = {}, defaultdict(list), {}
            for test in self.items:
                self.empty_caches()
                builtins.REACHED.clear()
                start = time.process_time()
                if self.fails(test):
                    print(f"left out, as it fails with no mutant: {test}", file=sys.__stderr__)
                    continue
                seconds[test] = time.process_time() - start
                for place in builtins.REACHED:
                    reached[place].append(test)
            codes = set()
            forget_imports()
            sys.setprofile(lambda frame, *_: codes.add(frame.f_code))
            assert not self.fails(IMPORT)
            sys.setprofile(None)
            for path in self.paths:
                own = {place: reached[place] for place in reached if place.startswith(f"{path}:")}
                names = [code.co_name for code in codes if code.co_filename == str(path.resolve())]
                path.with_suffix(".reached").write_text(json.dumps(own | {IMPORT: names}))
            Path("seconds.json").write_text(json.dumps(seconds | {IMPORT: 0}))

        in_fork(work, patience=0)
        self.seconds = json.loads(Path("seconds.json").read_text())
        self.files = defaultdict(lambda: 0.2)
        for test, seconds in self.seconds.items():
            self.files[test.partition("::")[0]] += seconds
        self.seconds |= self.files

    def attempt(self, mutant, tests, seconds):
        """Run tests until one fails or the time is up. Gives the outcome and the tests that ran."""

        def work():
            gc.disable()
            if tests[0] not in self.items:
                forget_imports(mutant)
            elif mutant:
                try:
                    self.live.install(mutant)
                except Exception:
                    return False  # It is tried on a fresh import instead.
            for self.place.value, test in enumerate(tests):
                # Processor time, so that a busy machine does not turn a survivor into a time-out.
                signal.setitimer(signal.ITIMER_PROF, 0.5 + 5 * self.seconds[test])
                if self.fails(test):
                    return True
                if time.process_time() > seconds and test != IMPORT:
                    break
                gc.enable()
            return False

        self.place.value = -1
        outcome = in_fork(work) if tests else "survived"
        return outcome, tests[: self.place.value + 1]

    @functools.cache  # noqa: B019
    def passes_alone(self, test):
        """A test that fails in a fork with no mutant kills nothing."""
        return self.attempt(None, [test], 0)[0] == "survived"

    def attempts(self, mutant, reached, experience):
        """The last killer; the tests that reach the statement; and those on a fresh import."""
        if (killer := self.ledger.killers.get(mutant.key)) in self.seconds:
            yield [killer]
        missed = set(self.ledger.missed.get(mutant.key, "").split())

        def ordered(tests):
            seconds = {test: self.seconds[test] for test in tests if test in self.seconds}
            return sorted(experience.order(mutant, seconds), key=lambda test: short(test) in missed)

        places = (f"{mutant.path}:{line}" for line in mutant.statement)
        tests = {test for place in places for test in reached.get(place, ())}
        yield ordered(tests)
        could_not_be_installed = tests and self.place.value < 0
        if could_not_be_installed or mutant.name.rstrip("'") in reached[IMPORT]:
            users = {test.partition("::")[0] for tests in reached.values() for test in tests}
            yield [IMPORT, *ordered(users & self.files.keys())]

    def judge(self, mutant, reached, experience):
        missed = []
        for tests in self.attempts(mutant, reached, experience):
            outcome, ran = self.attempt(mutant, tests, self.options.seconds)
            if outcome != "survived" and ran and self.passes_alone(ran[-1]):
                experience.learn(mutant, ran[-1], ran[:-1])
                self.ledger.record(mutant, ran[-1], [])
                return outcome
            missed += ran
        self.ledger.record(mutant, None, list(map(short, missed)))
        print(mutant, flush=True)
        return "survived"


def count_outcomes(path):
    RUN.place = multiprocessing.RawValue("i")  # One for each worker.
    mutants = mutants_in(path)
    reached, experience = json.loads(path.with_suffix(".reached").read_text()), Experience()
    for mutant in mutants:
        if killer := RUN.ledger.killers.get(mutant.key):
            experience.learn(mutant, killer)
    if RUN.options.unkilled:
        mutants = [mutant for mutant in mutants if not RUN.ledger.killers.get(mutant.key)]
    return Counter(RUN.judge(mutant, reached, experience) for mutant in mutants)


def pytest_runtestloop(session):
    global RUN
    paths, options = pickle.loads(Path("request.pickle").read_bytes())
    RUN = Run(session.items, paths, options)
    RUN.survey()
    with ProcessPoolExecutor(options.workers, multiprocessing.get_context("fork")) as pool:
        counts = sum(pool.map(count_outcomes, paths), Counter())
    Path("counts.json").write_text(json.dumps(counts))
    return True
