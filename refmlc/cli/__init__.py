"""The command line. Each command is a module that defines a `Command`, and a line of `COMMANDS`."""

import argparse
import sys
from collections.abc import Sequence

import refmlc
from refmlc.cli import check, explain, listing, serve, show, vectors
from refmlc.cli.command import CTRL_C, MISUSE, Command
from refmlc.core.errors import InputError
from refmlc.oracle.protocol.messages import VERSION
from refmlc.oracle.reports.wording import printable
from refmlc.oracle.vectors.files import FORMAT

COMMANDS = (
    check.COMMAND,
    explain.COMMAND,
    listing.COMMAND,
    show.COMMAND,
    serve.COMMAND,
    vectors.COMMAND,
)

EXAMPLES = """examples:
  refmlc list                               list what can be checked
  refmlc show f1_score                      print a function's formula and code
  refmlc check suite.py                     check the Python functions in a file
  refmlc check --command "node adapter.js"  check a program in any language
  refmlc explain run.csv --truth gold --predicted model f1_score=0.71
                                            find the definition that gives a number
  refmlc vectors tests/vectors              write inputs and right answers as JSON

`refmlc COMMAND --help` describes a command."""


def _parser() -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="refmlc", description=refmlc.__doc__, epilog=EXAMPLES, formatter_class=layout
    )
    version = f"refmlc {refmlc.__version__} (protocol {VERSION}, vector format {FORMAT})"
    parser.add_argument("--version", action="version", version=version)
    parsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for command in COMMANDS:
        own = parsers.add_parser(
            command.name,
            help=command.summary,
            description=f"{command.summary[0].upper()}{command.summary[1:]}.",
            epilog=command.epilog,
            formatter_class=layout,
        )
        own.set_defaults(chosen=command)
        command.add_arguments(own)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0 if all passed, 1 for a failure and 2 for misuse."""
    parser = _parser()
    given = parser.parse_args(arguments)
    if "chosen" not in given:
        parser.print_help(sys.stderr)
        return MISUSE
    command: Command = given.chosen
    try:
        return command.run(given)
    except InputError as error:
        print(f"refmlc: {printable(str(error))}", file=sys.stderr)
        return MISUSE
    except KeyboardInterrupt:
        return CTRL_C
