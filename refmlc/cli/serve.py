"""`refmlc serve`."""

import sys
from argparse import ArgumentParser, Namespace

from refmlc.cli.command import PASSED, Command, read_timeout, until_the_reader_leaves
from refmlc.core.inputs import read_whole
from refmlc.oracle.protocol import server
from refmlc.oracle.protocol.limits import memory_limit

USUAL_MEMORY, LEAST_MEMORY, MOST_MEMORY = 2048, 512, 2**30

EXAMPLES = """example:
  $ echo '{"id":1,"function":"precision","args":[[1,0,0],[1,1,1]]}' | refmlc serve
  {"id":1,"value":0.3333333333333333,"exact":"1/3"}

Options go in "options", as in {"average":"macro"}. The function "certify" judges the
coefficients of a linear model. `refmlc show protocol` prints the format."""


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help=f"the most processor time for one request (default: {server.USUAL_SECONDS:g})",
    )
    parser.add_argument(
        "--max-memory",
        type=int,
        default=USUAL_MEMORY,
        metavar="MIB",
        help="the most memory for the process, if the system can limit it (default: %(default)s)",
    )


def _run(given: Namespace) -> int:
    seconds = read_timeout(given.timeout, server.USUAL_SECONDS)
    memory = read_whole(given.max_memory, "--max-memory", LEAST_MEMORY, MOST_MEMORY)
    with memory_limit(memory), until_the_reader_leaves():
        server.serve(sys.stdin.buffer, sys.stdout.buffer, seconds)
    return PASSED


COMMAND = Command(
    "serve", "answer lines of JSON with the reference's values", _add_arguments, _run, EXAMPLES
)
