"""`refmlc list`."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from refmlc.cli.command import PASSED, Command, write
from refmlc.oracle.catalog import REFERENCES
from refmlc.oracle.suites.summary import Table, markdown_table, text_table


def _table() -> Table:
    return [["Reference and arguments", "Tasks", "Spec"]] + [
        [f"{each.name}({', '.join(each.argument_names)})", " ".join(each.tasks), each.spec]
        for each in REFERENCES
    ]


def _records() -> list[dict[str, object]]:
    return [
        {
            "name": reference.name,
            "arguments": reference.argument_names,
            "tasks": reference.tasks,
            "options": reference.options,
            "summary": reference.summary,
            "spec": reference.spec,
        }
        for reference in REFERENCES
    ]


FORMATS: dict[str, Callable[[], str]] = {
    "text": lambda: text_table(_table()),
    "json": lambda: json.dumps(_records()),
    "markdown": lambda: markdown_table(_table()),
}


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--format", choices=FORMATS, default="text", help="the output format (default: text)"
    )


def _run(given: Namespace) -> int:
    write(FORMATS[given.format]())
    return PASSED


COMMAND = Command("list", "list the functions that can be checked", _add_arguments, _run)
