"""What a case is to be like."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from refmlc.oracle.cases.palettes import FRACTIONAL, UNIFORM, Palette, Weighting
from refmlc.oracle.reference import Setting

Balance = Literal[
    "even", "rare", "common", "none", "all", "sorted", "linked", "always-on", "always-off"
]
Skill = Literal[
    "perfect", "good", "chance", "bad", "inverted", "drifting", "first", "last", "one", "moved"
]
Padding = Literal["none", "some", "end", "all"]

SMALL_WIDTH = 7
MOST_COMPLETED_CELLS = 50_000


@dataclass(frozen=True)
class Plan:
    """The outline of a case. A field that means nothing for a function is ignored."""

    rows: int = 6
    width: int = 3
    """Classes or labels."""
    balance: Balance = "even"
    """How common the positives, or the last class, are. "linked" labels depend on each other;
    with "always-on" or "always-off", one label is."""
    skill: Skill = "chance"
    """"first" and "last" always predict that class; "one" errs in one cell of some rows;
    "moved" puts a row's only label a power of two away."""
    palette: Palette = UNIFORM
    weights: Weighting = FRACTIONAL
    gaps: bool = False
    """Whether classes and groups skip numbers."""
    groups: int = 2
    batch: int = 2
    """The most rows in a batch."""
    features: int = 2
    offset: float = 0.0
    scale: float = 1.0
    lone: bool = False
    """Whether the last two rows, which the model gets wrong, have a class, label or group alone."""
    measured: bool = False
    """Whether features are like raw measurements: correlated, and each in a unit of its own."""
    complete: bool = False
    """Whether every group has every class, and no label set is empty or full."""
    absent: int | None = None
    """The place of a class that has a column but no row."""
    mask: Literal["start", "end"] | None = None
    """Where a long run of logits is −inf."""
    lead: float = 0.0
    """If it is not 0, how far each row's true class is ahead of all the other logits."""
    repeated: bool = False
    """Whether all the rows of class scores are the same, so that they cost as much as one."""
    graded: bool = False
    """Whether the labels that are on have grades of relevance, where the truth can have them."""
    padding: Padding = "some"
    """Which rows are marked with `ignore_index`, if there is one."""

    def shape(self, setting: Setting) -> tuple[int, int]:
        """The rows and the width that it has in a setting."""
        tabled, single = setting.columns_are_classes, setting.task != "multilabel"
        width = max(self.width, setting.least_width, 3 if tabled else 2 if setting.is_fit else 1)
        # A small plan keeps its width in proportion to the cut, as it has with a cut of 2.
        width = max(width, min(min(width, SMALL_WIDTH) * -(-setting.cut // 2), setting.cut + 30))
        width = 2 if setting.task == "binary" else setting.width or width
        if setting.is_one_row:
            return setting.width or self.rows, width
        if self.complete and 2 * width * width <= MOST_COMPLETED_CELLS:
            return max(self.rows, min(2 * width, setting.max_rows)), width
        every_class = single and (self.complete or needs_every_class(setting))
        return max(self.rows, width if every_class else 1), width


def needs_every_class(setting: Setting) -> bool:
    """Whether nothing but the truth says which classes there are."""
    indexed = any(kind.is_index for kind in setting.reference.arguments)
    return setting.is_fit or (setting.columns_are_classes and not setting.labels and not indexed)


class Aim(NamedTuple):
    """A plan with a stable name, and the fault that it is for."""

    name: str
    hunts: str
    plan: Plan
