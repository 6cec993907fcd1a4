"""The seam between the oracle and a candidate: a case goes in, and an answer comes out."""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol, runtime_checkable

from refmlc.core.errors import InputError
from refmlc.oracle.reference import Case
from refmlc.oracle.reference.values import Value, literal

MOST_QUOTED = 300

AnswerKind = Literal["value", "undefined", "unsupported", "error", "exhausted"]
"""A value; a refusal; a case declined; an accident; or a lack of memory."""


class Remark(NamedTuple):
    """Something that a candidate did besides answering. A report shows the first of each kind."""

    kind: str
    text: str
    """It reads after "it", as in "printed 'debug'"."""


class Answer(NamedTuple):
    """What a candidate made of a case."""

    kind: AnswerKind
    value: Value = math.nan
    message: str = ""
    remarks: tuple[Remark, ...] = ()
    is_deliberate: bool = False
    """Whether a refusal is known to come from a `raise` statement of the candidate's own."""
    is_a_slip: bool = False
    """Whether an accident is known to be a programming error, as a division by zero need not be."""

    @property
    def is_refusal(self) -> bool:
        """Whether it is NaN, None, or an error of a type with which code refuses its input."""
        return self.kind in ("value", "undefined") and self.value != self.value

    def describe(self, most: int) -> str:
        if self.kind == "value":
            return literal(self.value, most)
        return self.message or self.kind


Answerer = Callable[[Case], Answer]


@runtime_checkable
class Replayable(Protocol):
    """An answerer that is a program in another language."""

    def request(self, case: Case) -> str:
        """The line that asks the program about a case."""


@runtime_checkable
class Sourced(Protocol):
    """An answerer that calls a Python object."""

    source: str
    """The identifier by which a test can name that very object, or nothing if it has none."""


class Abort(Exception):
    """Raised by an answerer that cannot go on. The report keeps the results so far."""


class Unsupported(Exception):
    """Raise this from a candidate to decline a case. The report counts the cases left out.

    Spec: oracle.md#cases-left-out
    """


def one_line(text: str) -> str:
    """As much of a candidate's own words as a report quotes."""
    return " ".join(text.split())[:MOST_QUOTED]


def quote(error: object) -> str:
    return f"{type(error).__name__}: {one_line(str(error))}"


class CandidateError(InputError):
    """The candidate cannot be judged at all, as when it lacks a method or a library.

    Spec: forms.md#no-verdict
    """
