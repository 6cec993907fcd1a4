"""One input."""

import math
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from typing import Literal, NamedTuple

from refmlc.oracle.reference.values import Value

Stage = Literal["aimed", "exhaustive", "random", "growing"]
Extra = Literal["read", "reset", "merge"]

ORDINARY_SPREAD = 1e4
ORDINARY_TOTAL = 0.01, 1e9


class Case(NamedTuple):
    """The reference's positional arguments, and what goes with them."""

    args: tuple[Value, ...]
    sample_weight: list[float] | None = None
    batch_of: list[int] | None = None
    """For a batched candidate, the batch that each row is in. The numbers never fall."""
    stage: Stage = "random"
    name: str = ""
    """Unique in a run. An aimed case has the same name and data under every seed."""
    hunts: str = ""
    """The fault that an aimed or a growing case is for."""
    rowwise: tuple[bool, ...] = ()
    """Whether each argument has an item for each row."""
    scores: Sequence[Value] | None = None
    """Under `predictions=`, the scores that stand for the predicted labels, or plain ones do."""
    calls: tuple[Extra, ...] = ()
    """What is done to a streaming metric besides updating it."""

    @property
    def rows(self) -> int:
        lists = (arg for arg, rowwise in zip(self.args, self.rowwise) if rowwise)
        return next((len(arg) for arg in lists if isinstance(arg, list)), 1)

    @property
    def columns(self) -> int:
        """The most columns in any argument."""
        firsts = [arg[0] for arg in self.args if isinstance(arg, list) and arg]
        return max((len(first) for first in firsts if isinstance(first, list)), default=1)

    @property
    def length(self) -> int:
        """Its rows, or its columns if they are more."""
        return max(self.rows, self.columns)

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def has_extreme_weights(self) -> bool:
        """Whether the weights other than 0 lie far apart, or have a tiny or a vast sum."""
        counted = list(filter(None, self.sample_weight or ()))
        if not counted:
            return False
        least, most = ORDINARY_TOTAL
        apart = max(counted) > ORDINARY_SPREAD * min(counted)
        return apart or max(counted) > most or not least <= math.fsum(counted) <= most

    def with_argument(self, at: int, value: Value) -> "Case":
        return self._replace(args=(*self.args[:at], value, *self.args[at + 1 :]))

    @property
    def batch_slices(self) -> list[slice]:
        """The rows of each batch. A case that is not batched has none."""
        sizes = [len(list(rows)) for _, rows in groupby(self.batch_of or ())]
        return [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]

    def part(self, part: slice) -> Sequence[Value]:
        """The arguments for some of the rows."""
        return [
            arg[part] if rowwise and isinstance(arg, list) else arg
            for arg, rowwise in zip(self.args, self.rowwise)
        ]
