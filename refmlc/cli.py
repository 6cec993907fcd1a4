"""The command line: `refmlc check` and `refmlc list`."""

import argparse
import contextlib
import sys
from collections.abc import Callable, Sequence

import refmlc
from refmlc.core.errors import InputError
from refmlc.core.inputs import read_whole
from refmlc.oracle.reports.report import INTERRUPTED
from refmlc.oracle.reports.summary import FORMATS, format_catalog, format_results
from refmlc.oracle.reports.wording import printable
from refmlc.oracle.setting import MOST_ROWS
from refmlc.oracle.suites import load_suite, run_claims

PASSED, FAILED, MISUSE, CTRL_C = 0, 1, 2, 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="refmlc", description=refmlc.__doc__)
    parser.add_argument("--version", action="version", version=refmlc.__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    check = commands.add_parser("check", help="judge the functions that a suite marks")
    check.add_argument("suite", metavar="SUITE", help="a Python file that uses @implements")
    check.add_argument("--seed", type=int, help="for the random cases (default: 0)")
    check.add_argument("--max-rows", type=int, help="the largest case (default: 200000)")
    check.add_argument("--strict", action="store_true", help="let only 'conforms' pass")
    check.set_defaults(run=_check)

    listing = commands.add_parser("list", help="show what can be checked")
    listing.set_defaults(run=_list)
    for command in (check, listing):
        command.add_argument("--format", choices=FORMATS, default="text")
    return parser


def _check(given: argparse.Namespace) -> int:
    seed = None if given.seed is None else read_whole(given.seed, "--seed")
    rows = (
        None if given.max_rows is None else read_whole(given.max_rows, "--max-rows", 1, MOST_ROWS)
    )
    claims = load_suite(given.suite)
    results = run_claims(claims, strict=given.strict, seed=seed, max_rows=rows, terminal=sys.stderr)
    _print(format_results(results, len(claims), given.format))
    if results[-1].report.stopped == INTERRUPTED:
        return CTRL_C
    return PASSED if all(result.passed for result in results) else FAILED


def _list(given: argparse.Namespace) -> int:
    _print(format_catalog(given.format))
    return PASSED


def _print(text: str) -> None:
    """Formulas have symbols that not every terminal can encode, and `head` closes its pipe."""
    encoding = sys.stdout.encoding or "utf-8"
    with contextlib.suppress(BrokenPipeError):
        print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0 if all passed, 1 for a failure and 2 for misuse."""
    given = _parser().parse_args(arguments)
    run: Callable[[argparse.Namespace], int] = given.run
    try:
        return run(given)
    except InputError as error:
        print(f"refmlc: {printable(str(error))}", file=sys.stderr)
        return MISUSE
    except KeyboardInterrupt:
        return CTRL_C
