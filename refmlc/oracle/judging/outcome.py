"""What a check found, as plain data that can be pickled whatever was checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from refmlc.oracle.reference import Case
from refmlc.oracle.reference.values import Value, copy, literal

Verdict = Literal["conforms", "imprecise", "convention", "wrong"]

WORST_FIRST: tuple[Verdict, ...] = "wrong", "convention", "imprecise", "conforms"
INTERRUPTED = "interrupted"


class Written(str):
    """The source of a label whose class another process may lack, such as a member of an Enum."""

    def __repr__(self) -> str:
        return str(self)


def portable(value: Value) -> Value:
    """A value that holds nothing of a user's own classes."""
    if isinstance(value, list):
        return list(map(portable, value))
    return value if type(value) in (int, float, str, bool) else Written(literal(value))


class Given(NamedTuple):
    """An input in the candidate's form."""

    arguments: Mapping[str, Value]
    """What it got, in its own order, by the reference's names."""
    pasted: tuple[Value, ...]
    """The same as `assert_agrees` takes it."""
    calls: tuple[str, ...]
    """For a streaming metric, each call that was made."""


@dataclass(frozen=True)
class Counterexample:
    """A shrunk input on which the candidate and the reference differ in some way."""

    case: Case
    given: Given
    expected: Value
    """The reference's value, with NaN wherever it is undefined."""
    actual: Value
    """What the candidate returned, as plain lists; or, if it `raised`, the error as text."""
    raised: bool
    undefined_because: str = ""
    working: tuple[str, ...] = ()
    expected_by_convention: Value | None = None
    """The value under the conventions that were found, if they change it here."""
    request: str = ""
    """For a program in another language, the line that asks it about this input."""

    def __getstate__(self) -> dict[str, object]:
        values = {"expected": self.expected, "actual": self.actual}
        if self.expected_by_convention is not None:
            values["expected_by_convention"] = self.expected_by_convention
        case = self.case._replace(args=tuple(map(portable, self.args)))
        given = self.given._replace(
            arguments={name: portable(value) for name, value in self.given.arguments.items()},
            pasted=tuple(map(portable, self.given.pasted)),
        )
        plain = {name: portable(value) for name, value in values.items()}
        return vars(self) | plain | {"case": case, "given": given}

    @property
    def args(self) -> tuple[Value, ...]:
        """The reference's positional arguments."""
        return self.case.args

    @property
    def sample_weight(self) -> list[float] | None:
        return self.case.sample_weight

    @property
    def batches(self) -> object:
        """What a batched candidate was given; None for any other."""
        case = self.case
        return case.batch_of and [tuple(map(copy, case.part(part))) for part in case.batch_slices]

    @property
    def rows(self) -> int:
        return self.case.rows


class WorstError(NamedTuple):
    """The largest error beyond the tolerance, once any conventions are allowed for."""

    absolute: float
    ulps: float
    only_extreme_weights: bool
    example: Counterexample
    """A small input with such an error."""


@dataclass(frozen=True)
class Finding:
    """One distinct way in which the candidate differs from the reference."""

    name: str
    """What `allow=` calls it."""
    verdict: Verdict
    scope: str
    """One line on where it shows, as far as that was tested."""
    counterexample: Counterexample | None = None
    minor: bool = False
    """Whether it is an imprecision, or a convention that shows only on degenerate input."""
    causes: tuple[str, ...] = ()
    """What probes showed the answer to depend on."""
    advice: tuple[str, ...] = ()
    """Keywords of `check` under which a second run did not show it."""
    remedy: str = ""
    """For a convention, the call that gives the same from refmlc."""
    spec: str = ""
    """For a convention, its definition in the specification."""
    worst_error: WorstError | None = None


class Coverage(NamedTuple):
    """What was judged, and what was not."""

    stages: Mapping[str, int]
    """How many cases of each stage were judged."""
    rows: int
    """The most in any case, as are the columns."""
    columns: int
    declined: Mapping[str, int]
    """How many cases the candidate called unsupported, by its reason."""
    not_assumed: int = 0
    """How many cases `assume` left out."""
    stand_ins: int = 0
    """How many of the cases judged took the place of one that was left out."""
    not_reached: str = ""
    """Why growth ended early and what it missed, if it did."""
    is_one_row: bool = False
    """Whether each case is one row, as for a softmax, so that `rows` counts that row's columns."""

    @property
    def cases(self) -> int:
        return sum(self.stages.values())

    @property
    def left_out(self) -> int:
        return self.not_assumed + sum(self.declined.values())

    @property
    def planned(self) -> int:
        return self.cases + self.left_out - self.stand_ins

    @property
    def is_enough(self) -> bool:
        """Whether at least half of the cases were judged."""
        return 0 < self.planned <= 2 * self.cases


class Suggestion(NamedTuple):
    """Keywords that describe the candidate better, and what a whole check with them found."""

    checked: "Subject"
    findings: tuple[str, ...]


class Subject(NamedTuple):
    """What was checked against what, in the words that a report needs."""

    reference: str
    source: str
    """How a test names the reference, or nothing if it cannot."""
    argument_names: tuple[str, ...]
    keywords: Mapping[str, Value | None]
    """Those of `check` that are not at their defaults. An object is there as its `repr`."""
    keyword_sources: Mapping[str, str]
    """The same as Python source, or nothing where only the user can write it."""
    task: str
    dtype: str
    seed: int
    spec: str
    """The reference's entry in the specification. A user's own has none."""
    candidate_source: str | None
    """How a test names the candidate: nothing if it cannot, and None if it is not Python."""


@dataclass(frozen=True, repr=False)
class Outcome:
    """The findings of a check and their grounds."""

    candidate: str
    checked: Subject
    findings: tuple[Finding, ...]
    """Worst first."""
    coverage: Coverage
    remarks: tuple[str, ...] = ()
    """What the candidate did besides answering: it printed, warned or changed its input."""
    stopped: str = ""
    """Why the run ended early, if it did. Then the findings are only those of the cases so far."""
    suggestion: Suggestion | None = None

    @property
    def reference(self) -> str:
        return self.checked.reference

    @property
    def verdict(self) -> Verdict:
        """That of the worst finding."""
        return self.findings[0].verdict if self.findings else "conforms"

    @property
    def conventions(self) -> tuple[str, ...]:
        """The names of the conventions that explain every difference; none if it is wrong."""
        named = (finding.name for finding in self.findings if finding.verdict == "convention")
        return tuple(named) if self.verdict == "convention" else ()

    @property
    def counterexample(self) -> Counterexample | None:
        """That of the worst finding that has one."""
        return next(filter(None, (finding.counterexample for finding in self.findings)), None)

    @property
    def worst_error(self) -> WorstError | None:
        """The worst imprecision, and under ordinary weights if there is any there."""
        errors = filter(None, (finding.worst_error for finding in self.findings))
        return max(errors, key=lambda e: (not e.only_extreme_weights, e.absolute), default=None)

    @property
    def causes(self) -> tuple[str, ...]:
        """What the probes showed, for every finding."""
        return tuple(cause for finding in self.findings for cause in finding.causes)

    def __bool__(self) -> bool:
        """Whether it conforms, so that `assert check(...)` can fail."""
        return not self.findings and not self.stopped
