"""`refmlc explain`."""

import ast
import gc
import math
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from refmlc.cli.command import FAILED, PASSED, Command, write
from refmlc.cli.explain_formats import FORMATS, Answers
from refmlc.core.errors import InputError
from refmlc.core.inputs import read_number
from refmlc.core.inputs.sequences import show
from refmlc.oracle.catalog import BY_NAME
from refmlc.oracle.explain import files
from refmlc.oracle.explain.evaluating import Evaluator
from refmlc.oracle.explain.explaining import (
    answer,
    find_metric,
    read_options,
    survey,
)
from refmlc.oracle.explain.reported import WRITTEN, read_reported
from refmlc.oracle.explain.starting import USUAL_WORK, Question
from refmlc.oracle.explain.table import MOST_BYTES, header_names, read_text
from refmlc.oracle.reference import Reference
from refmlc.oracle.reference.option import LABELS, POSITIVE_LABEL
from refmlc.oracle.reports.progress import ProgressLine

OWN_FLAGS = {LABELS.name: "--labels", POSITIVE_LABEL.name: "--positive"}
ROLES = {
    files.TRUTH: "the column of true classes, or a column of 0 and 1 for each label",
    files.PREDICTED: "the column of predicted classes, or a column of 0 and 1 for each label",
    files.SCORES: "probabilities or logits: one column, or one for each class or label",
    files.WEIGHTS: "the column with the weight of each row",
    files.GROUPS: "the column with the group of each row, for fairness metrics",
}
EXAMPLES = f"""examples:
  Find the definitions that give two reported numbers:
    refmlc explain run.csv --truth gold --predicted model f1_score=0.71 f1_score=67.5%
  Explain an area, when you know its average:
    refmlc explain run.csv --truth gold --scores 'p_*' auroc=0.912 --option average=macro
  List the values that one metric can have on this file:
    refmlc explain run.csv --truth gold --predicted model f1_score
  Show every metric that these columns allow:
    refmlc explain run.csv --truth gold --predicted model

Write a number with the digits that were reported, since they say how it was rounded.
A file may have up to {MOST_BYTES // 2**20} MiB. `refmlc show explain` prints the rules.

It exits with 0 when each number has a match, 1 when one has none, and 2 for misuse."""


def _add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE --truth COLUMN [--predicted COLUMN] [options] [METRIC=NUMBER ...]"
    add = parser.add_argument
    add("file", metavar="FILE", help="a CSV file with a header, or - for standard input")
    # With nargs="*", argparse would look for these only right after the file.
    add(
        "numbers",
        nargs="+",
        metavar="METRIC=NUMBER",
        help="a reported number, such as f1_score=0.71",
    ).required = False
    for role, meaning in ROLES.items():
        add(role, nargs="+", action="extend", default=[], metavar="COLUMN", help=meaning)
    add("--labels", metavar="A,B,...", help="the classes, in the order of the columns of scores")
    add("--positive", metavar="CLASS", help="which of two classes is the positive one")
    add(
        "--threshold",
        type=float,
        metavar="X",
        help="predict positive from this score up (default: 0.5, or 0 for logits)",
    )
    add(
        "--option",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="try only this value of an option, such as average=macro",
    )
    add("--thorough", action="store_true", help="try every definition, even on large data")
    add(
        "--decimal",
        choices=[".", ","],
        metavar="MARK",
        help="the decimal mark, . or , where the file leaves it unclear",
    )
    add(
        "--encoding",
        default="utf-8-sig",
        metavar="NAME",
        help="the file's encoding (default: UTF-8)",
    )
    add("--format", choices=FORMATS, default="text", help="the output format (default: text)")


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """The collector would walk the file's millions of numbers again and again, and free none."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # Nor need it walk them once more, just before the process ends.
        if was_enabled:
            gc.enable()


@_without_cycle_collection()
def _run(given: Namespace) -> int:
    with ProgressLine(sys.stderr, "reading", patience=0) as line, _naming(given.file):
        line.show(lambda: given.file)
        text = _read(given.file, given.encoding)
        columns, numbers = _columns_and_numbers(given, text)
        labels = [label.strip() for label in given.labels.split(",")] if given.labels else []
        file = files.read_file(text, files.Layout(columns, labels, given.positive, given.decimal))
    for number in filter(_is_number, numbers):
        raise InputError(f"say which metric {number} is, as in f1_score={number}")
    asked = [(find_metric(name), number) for name, number in map(_split, numbers)]
    options = dict(map(_read_option, given.option))
    threshold = (
        None if given.threshold is None else float(read_number(given.threshold, "--threshold"))
    )
    work = math.inf if given.thorough else USUAL_WORK
    questions = [
        Question(
            metric,
            file.data,
            None if number is None else read_reported(number),
            read_options(metric, _own(metric, options, [one for one, _ in asked]) | file.options),
            threshold,
            work / len(asked),
        )
        for metric, number in asked
    ]
    evaluator = Evaluator()
    with files.in_terms_of_the_file(file.lines, file.score_names):
        explained = [answer(question, evaluator) for question in questions]
        surveyed = [] if asked else survey(file.data, options | file.options, threshold, work)
    write(FORMATS[given.format](Answers(file, explained, surveyed)))
    return PASSED if all(found or not found.number for found in explained) else FAILED


@contextmanager
def _naming(file: str) -> Iterator[None]:
    name = "standard input" if file == "-" else file
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None


def _read(file: str, encoding: str) -> str:
    if file == "-":
        return read_text(sys.stdin.buffer, encoding)
    with Path(file).open("rb") as stream:
        return read_text(stream, encoding)


def _columns_and_numbers(given: Namespace, text: str) -> tuple[dict[str, list[str]], list[str]]:
    """A list of columns runs on into the numbers. A name in the header is always a column's."""
    header, columns, numbers = header_names(text), {}, []
    for role in ROLES:
        words = getattr(given, role.removeprefix("--"))
        own = [word for word in words[1:] if word not in header and _is_question(word)]
        numbers += own
        if words:
            columns[role] = [word for word in words if word not in own]
    if files.TRUTH not in columns or not columns.keys() & {files.PREDICTED, files.SCORES}:
        raise InputError(
            f"name its columns with {files.TRUTH}, and {files.PREDICTED} or {files.SCORES};"
            f" it has {show(header)}"
        )
    return columns, numbers + (given.numbers or [])


def _is_question(word: str) -> bool:
    return ("=" in word and "*" not in word) or word in BY_NAME or _is_number(word)


def _is_number(word: str) -> bool:
    return bool(WRITTEN.fullmatch(word)) and not word.isdigit()


def _split(word: str) -> tuple[str, str | None]:
    name, equals, value = word.partition("=")
    return name.strip(), value if equals else None


def _read_option(word: str) -> tuple[str, object]:
    name, value = _split(word)
    if value is None:
        raise InputError(f"--option is {show(word)}, but must be such as average=macro")
    if name in OWN_FLAGS:
        raise InputError(f"give {name} with {OWN_FLAGS[name]}, not with --option")
    with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return name, ast.literal_eval(value)
    return name, {"nan": math.nan, "true": True, "false": False}.get(value.casefold(), value)


def _own(
    metric: Reference, options: Mapping[str, object], asked: list[Reference]
) -> dict[str, object]:
    """The options for one metric. One that no metric has is kept, so that it is refused."""
    return {
        name: value
        for name, value in options.items()
        if name in metric.parameters or not any(name in one.parameters for one in asked)
    }


COMMAND = Command(
    "explain", "say which definition of a metric gives a number", _add_arguments, _run, EXAMPLES
)
