"""The result of a check, as data."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from refmlc.oracle.cases.case import Case, Stage
from refmlc.oracle.conventions import Convention
from refmlc.oracle.reports.formats import as_html, as_text
from refmlc.oracle.setting import Setting
from refmlc.oracle.values import Value, to_json

Verdict = Literal["conforms", "imprecise", "convention", "wrong"]

INTERRUPTED = "interrupted"


@dataclass(frozen=True)
class Counterexample:
    """The smallest input found on which the candidate and the reference differ."""

    case: Case
    expected: Value
    """NaN wherever the value is undefined."""
    actual: Value
    """What the candidate returned, as plain lists; or, if it `raised`, the error as text."""
    raised: bool
    undefined_because: str
    working: tuple[str, ...]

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
        return self.case.batch_of and self.case.call()[0][0]

    @property
    def rows(self) -> int:
        return self.case.rows

    def as_dict(self) -> dict[str, object]:
        parts = ["args", "sample_weight", "batches", "expected", "actual", "raised"]
        return {
            name: to_json(getattr(self, name)) for name in [*parts, "undefined_because", "working"]
        }


class WorstError(NamedTuple):
    """The largest error beyond the tolerance, once any conventions are allowed for."""

    absolute: float
    ulps: float
    only_extreme_weights: bool
    example: Counterexample
    """A small input with such an error."""

    def as_dict(self) -> dict[str, object]:
        return dict(zip(self._fields, map(to_json, self[:3]))) | {"example": self.example.as_dict()}


class Coverage(NamedTuple):
    """What was judged."""

    stages: Mapping[Stage, int]
    rows: int
    """The most in any case, as are the columns."""
    columns: int
    declined: Mapping[str, int]
    """The cases that the candidate was free to refuse, and did, by reason."""

    @property
    def cases(self) -> int:
        return sum(self.stages.values())


@dataclass(frozen=True, repr=False)
class Report:
    """A verdict and its grounds. Print it, or show it in a notebook."""

    candidate: str
    setting: Setting
    verdict: Verdict
    explanation: tuple[Convention, ...]
    counterexample: Counterexample | None
    worst_error: WorstError | None
    causes: tuple[str, ...]
    remarks: tuple[str, ...]
    """What the candidate did besides answering: it printed, warned or changed its input."""
    coverage: Coverage
    stopped: str = ""
    """Why the run ended early, if it did. Then the verdict is only that of the cases so far."""

    @property
    def reference(self) -> str:
        return self.setting.entry.name

    @property
    def conventions(self) -> tuple[str, ...]:
        """The names of the conventions that explain every difference."""
        return tuple(dict.fromkeys(convention.name for convention in self.explanation))

    def __bool__(self) -> bool:
        """Whether it conforms, so that `assert check(...)` can fail."""
        return self.verdict == "conforms" and not self.stopped

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self)

    def as_dict(self) -> dict[str, object]:
        """The report as strict JSON data, in which infinities and NaN are text."""
        example, worst = self.counterexample, self.worst_error
        return {
            "candidate": self.candidate,
            "reference": self.reference,
            "keywords": {name: to_json(value) for name, value in self.setting.keywords.items()},
            "task": self.setting.task,
            "verdict": self.verdict,
            "conventions": [
                {"name": one.name, "summary": one.summary, "remedy": one.remedy}
                for one in self.explanation
            ],
            "counterexample": example.as_dict() if example else None,
            "worst_error": worst.as_dict() if worst else None,
            "causes": list(self.causes),
            "remarks": list(self.remarks),
            "coverage": {"cases": self.coverage.cases, **self.coverage._asdict()},
            "stopped": self.stopped,
            "spec": self.setting.entry.spec,
        }
