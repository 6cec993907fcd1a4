"""`refmlc vectors`."""

from argparse import ArgumentParser, Namespace

from refmlc.cli.command import PASSED, Command, write
from refmlc.oracle.reports.wording import printable
from refmlc.oracle.vectors.files import write_vectors


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "directory", metavar="DIR", help="the folder to write to, which is made if need be"
    )


def _run(given: Namespace) -> int:
    paths = write_vectors(given.directory)
    write(printable(f"wrote {len(paths)} files to {given.directory}"))
    return PASSED


COMMAND = Command(
    "vectors", "write test vectors, a JSON file for each function", _add_arguments, _run
)
