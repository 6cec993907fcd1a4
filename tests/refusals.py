"""Tables of calls that must fail. A line is `call  ->  words … more words` of the message."""

import math
import re

import pytest

import refmlc


def refusals(table):
    """Run a test on each line of a table."""
    lines = [line.strip().split("  ->  ") for line in table.strip().splitlines()]
    return pytest.mark.parametrize(("call", "words"), lines, ids=[call for call, _ in lines])


def assert_refused(error, call, words):
    """The message must start with the first words, and hold the others in order."""
    with pytest.raises(error, match="^" + ".*".join(map(re.escape, words.split(" … ")))):
        eval(call, vars(refmlc) | {"inf": math.inf, "nan": math.nan})


def refused(message, error=refmlc.InputError):
    """A context that must raise an error with just this message."""
    return pytest.raises(error, match=f"^{re.escape(message)}$")
