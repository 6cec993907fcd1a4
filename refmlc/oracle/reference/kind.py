"""What a kind of argument knows about itself. The kinds themselves are in `cases/kinds.py`."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Literal

from refmlc.oracle.reference.values import Value, numbers, to_labels, to_value

if TYPE_CHECKING:
    from refmlc.oracle.cases.drawing import Draw
    from refmlc.oracle.reference.setting import Setting

Task = Literal["binary", "multiclass", "multilabel"]
Axis = Literal["rows", "columns", "features", "new rows"]
Axes = tuple[Axis, ...]


class Holds(Enum):
    """What an argument means."""

    TRUTH = auto()
    TARGETS = auto()
    """A truth that is probabilities."""
    PREDICTIONS = auto()
    GROUPS = auto()
    SCORES = auto()
    """Numbers of which only the order counts."""
    PROBABILITIES = auto()
    MARGINS = auto()
    """Numbers that are added up."""
    LOGITS = auto()
    DECISIONS = auto()
    """Scores that are compared with a threshold."""
    FEATURES = auto()
    PLACE = auto()
    """The index of one row or column of another argument."""
    OTHER = auto()


LABELS = Holds.TRUTH, Holds.PREDICTIONS, Holds.GROUPS
TRUTHS = Holds.TRUTH, Holds.TARGETS
MEASURES = Holds.SCORES, Holds.PROBABILITIES, Holds.MARGINS, Holds.LOGITS, Holds.DECISIONS


@dataclass(frozen=True, eq=False)
class Kind:
    """One kind of argument: how it is drawn, laid out, read and made plainer."""

    name: str
    holds: Holds
    draw: "Callable[[Draw], Value]"
    alphabet: "Callable[[Setting], Sequence[Value]] | None" = None
    """A few values of one cell, for enumerating and shrinking."""
    binary: Axes = ()
    multiclass: Axes | None = None
    multilabel: Axes | None = None
    points_into: Axis | None = None
    """The axis of which its value is an index."""
    is_setting: bool = False
    """Whether a check may fix it as an option, as it may a threshold."""
    is_one_row: bool = False
    """Whether it is one row's vector, so that its "rows" are classes."""
    is_index: bool = False
    """Whether its labels are the indices of columns, so that no class needs to occur."""
    is_graded: bool = False
    """Whether a label that is on may have a grade of relevance above 1."""
    usual_cells: int = 2_000_000
    """Where growth stops, unless `max_rows` asks for more."""
    most_cells: int = 15_000_000
    """The most that `max_rows` can ask for."""
    hunts: str = "a wrong formula"
    """For a single number, the faults that its alphabet is for."""

    def __repr__(self) -> str:
        return f"Kind({self.name!r})"

    @property
    def is_whole(self) -> bool:
        """Whether it holds labels or indices, which no number type rounds."""
        return self.holds in (*LABELS, Holds.PLACE)

    def axes(self, task: Task) -> Axes:
        """What its dimensions run over. Unless stated, that is the same for every task."""
        axes: Axes | None = getattr(self, task)
        return self.binary if axes is None else axes

    def encode(self, given: object) -> Value:
        """An argument as a user holds it, in the plain lists of a case."""
        return to_labels(given) if self.holds in LABELS else to_value(given)

    def plainer(self, setting: "Setting", cell: float) -> list[float]:
        """Values that may stand in for one cell and be easier to read."""
        letters = numbers([*self.alphabet(setting)][:3]) if self.alphabet else []
        if self.holds in (*MEASURES, Holds.FEATURES) and math.isfinite(cell):
            return letters + setting.held([float(f"{cell:.{digits}g}") for digits in (1, 2, 4)])
        return letters
