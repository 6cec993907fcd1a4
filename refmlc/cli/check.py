"""`refmlc check`."""

import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from refmlc.cli.command import CTRL_C, FAILED, PASSED, Command, read_timeout, write
from refmlc.core.errors import InputError
from refmlc.core.inputs import read_whole
from refmlc.oracle.keywords.reading import MOST_ROWS
from refmlc.oracle.protocol import client
from refmlc.oracle.protocol.calls import read_reference
from refmlc.oracle.reference.setting import USUAL_ROWS
from refmlc.oracle.suites import supervisor
from refmlc.oracle.suites.running import Rules, Run, run_claims
from refmlc.oracle.suites.summary import FORMATS

MOST_JOBS = 256
DATA_SUFFIXES = ".csv", ".tsv", ".tab", ".txt", ".dat", ".gz", ".xls", ".xlsx", ".ods", ".parquet"
ENDING_SIGNALS = "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK"

EXAMPLES = """A suite is a Python file such as this:

  import refmlc
  from refmlc.oracle import implements

  @implements(refmlc.f1_score, average="macro")
  def my_f1(y_true, y_pred): ...

A program in any language is asked the same questions as lines of JSON.
`refmlc show protocol` prints the format.

A check passes if the function differs from the reference only by rounding errors,
or by a known convention on degenerate input, such as 0/0. With allow=[...] in
@implements, only the findings that are named there pass.

The exit status is 0 if every check passed, 1 if one failed, 2 for misuse, and
130 after an interruption."""


def _add_arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True).add_argument
    source("suite", nargs="?", metavar="SUITE", help="a Python file that uses @implements")
    source("--command", metavar="PROGRAM", help="a program and its arguments, run without a shell")
    add = parser.add_argument
    add(
        "--only",
        action="append",
        metavar="FUNCTION",
        help="check only this reference; can be repeated",
    )
    add("--strict", action="store_true", help="fail on any finding that allow= does not name")
    add("--seed", type=int, metavar="N", help="the seed of the random inputs (default: 0)")
    add(
        "--max-rows",
        type=int,
        metavar="N",
        help=f"the most rows in an input (default: {USUAL_ROWS})",
    )
    add(
        "--jobs",
        type=int,
        default=1,
        metavar="N",
        help="how many processes check a suite (default: 1)",
    )
    add(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help=f"the longest wait for a call in a suite (default: {supervisor.USUAL_SECONDS:g}),"
        f" or for a reply from PROGRAM (default: {client.USUAL_SECONDS:g})",
    )
    add("--format", choices=FORMATS, default="text", help="the output format (default: text)")


def _run(given: Namespace) -> int:
    seed, rows = given.seed, given.max_rows
    rules = Rules(
        given.strict,
        None if seed is None else read_whole(seed, "--seed"),
        None if rows is None else read_whole(rows, "--max-rows", 1, MOST_ROWS),
        tuple(given.only or ()),
    )
    with _signals_as_ctrl_c():
        run = _check_suite(given, rules) if given.command is None else _check_program(given, rules)
    write(FORMATS[given.format](run))
    return CTRL_C if run.was_interrupted else PASSED if run.passed else FAILED


def _check_suite(given: Namespace, rules: Rules) -> Run:
    if Path(given.suite).suffix.casefold() in DATA_SUFFIXES:
        raise InputError(
            f"{given.suite} is data, and `check` judges code. To find which definition gives a"
            " number from a file of predictions, use `refmlc explain FILE --truth COLUMN"
            " --predicted COLUMN f1_score=0.71`"
        )
    jobs = read_whole(given.jobs, "--jobs", 1, MOST_JOBS)
    seconds = read_timeout(given.timeout, supervisor.USUAL_SECONDS)
    return supervisor.supervise(given.suite, rules, jobs=jobs, seconds=seconds, terminal=sys.stderr)


def _check_program(given: Namespace, rules: Rules) -> Run:
    if given.jobs != 1:
        raise InputError("--jobs is for a suite; a program answers one request at a time")
    for name in rules.only:
        read_reference(name)
    seconds = read_timeout(given.timeout, client.USUAL_SECONDS)
    with client.load_command(given.command, seconds) as declared:
        claims = rules.applied_to(declared)
        results = run_claims(claims, strict=rules.strict, terminal=sys.stderr)
    return Run(results, [claim.title for claim in claims[len(results) :]])


@contextmanager
def _signals_as_ctrl_c() -> Iterator[None]:
    """Left at their defaults, these signals would end us at once and leave a child running."""
    with ExitStack() as stack:
        for number in signal.Signals:  # No platform has them all. Under nohup, SIGHUP is ignored.
            if number.name in ENDING_SIGNALS and signal.getsignal(number) is signal.SIG_DFL:
                signal.signal(number, signal.default_int_handler)
                stack.callback(signal.signal, number, signal.SIG_DFL)
        yield


COMMAND = Command(
    "check",
    "check Python functions, or any program, against the reference",
    _add_arguments,
    _run,
    EXAMPLES,
)
