"""Row weights, as integers, so that every weighted sum is exact."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from itertools import compress, repeat
from operator import lshift, mul
from typing import TypeVar, cast

from refmlc.core.errors import InputError
from refmlc.core.inputs.bitsets import bit_planes, marked_rows
from refmlc.core.inputs.bytewise import equal_to
from refmlc.core.inputs.labels import Label, Labels, sorted_labels
from refmlc.core.inputs.numbers import NON_NEGATIVE, common_scale, read_numbers, scaled_floats
from refmlc.core.inputs.sequences import Item, picker, require_same_length
from refmlc.core.inputs.slicing import LEAST_SLICED, Slices, sliced

Key = TypeVar("Key", bound=Hashable)

LEAST_FOR_SETS = 600
"""With fewer rows than this, a pass over them is quicker than making sets of them."""
SETS_IN_A_PASS, SETS_IN_A_WEIGHTED_PASS = 450, 2_000
"""About how many sets of rows can be counted in the time of one pass over the rows."""
LEAST_FOR_COUNTER = 50


class Weights:
    """Row i weighs `scaled[i] / scale`, or 1 when `scaled` is None. The scale cancels in a rate."""

    __slots__ = ("scale", "scaled", "total")

    def __init__(self, scaled: list[int] | None, total: int, scale: int = 1) -> None:
        self.scaled, self.total, self.scale = scaled, total, scale

    def prefers_sets(self, count: int) -> bool:
        """Whether `of_set` weighs this many sets of rows sooner than one pass over the rows."""
        return (
            self.total >= LEAST_FOR_SETS + 3 * count
            and count <= SETS_IN_A_PASS
            and self.scaled is None
        )

    def of_set(self, rows: int) -> int:
        """The weight of a set of rows, where `prefers_sets` holds."""
        return rows.bit_count()

    def all_count(self) -> bool:
        """Whether no row has weight 0."""
        return self.scaled is None or all(self.scaled)

    def each(self) -> Iterable[int]:
        """The scaled weight of each row."""
        return repeat(1, self.total) if self.scaled is None else self.scaled

    def times(self, values: Iterable[int]) -> Iterable[int]:
        """weightᵢ · valueᵢ for each row."""
        return values if self.scaled is None else map(mul, self.scaled, values)

    def sum(self, values: Iterable[int]) -> int:
        """Σ weightᵢ · valueᵢ."""
        if type(values) is bytes and self.prefers_sets(1):
            return sum(map(lshift, map(self.of_set, bit_planes(values)), range(8)))
        return sum(values if self.scaled is None else map(mul, self.scaled, values))

    def marked(self, marks: bytes, mark: int = 1) -> int:
        """The weight of the rows that carry a mark."""
        if not (by_sets := self.prefers_sets(1)) and self.scaled is None:
            return marks.count(mark)
        chosen = equal_to(marks, mark)
        return self.of_set(marked_rows(chosen)) if by_sets else sum(compress(self.each(), chosen))

    def tally(
        self, keys: Iterable[Key], where: Iterable[object] | None = None
    ) -> Mapping[Key, int]:
        """The weight of each distinct key, among the rows marked by `where`, if it is given."""
        if self.scaled is None and self.total >= LEAST_FOR_COUNTER:
            return Counter(keys if where is None else compress(keys, where))
        rows = zip(keys, repeat(1) if self.scaled is None else self.scaled)
        totals: defaultdict[Key, int] = defaultdict(int)
        for key, weight in rows if where is None else compress(rows, where):
            if weight:
                totals[key] += weight
        return totals

    def grouped(self, items: list[Item]) -> Mapping[int, list[Item]]:
        """The items of the rows of each weight other than 0."""
        if self.scaled is None:
            return {1: items}
        groups = defaultdict(list)
        for weight, item in self.counted(zip(self.scaled, items)):
            groups[weight].append(item)
        return groups

    def counted(self, items: Iterable[Item]) -> Iterable[Item]:
        """The items of the rows that count: a row of weight 0 is no row at all."""
        return items if self.scaled is None else compress(items, self.scaled)

    def classes(self, labels: Labels) -> list[Label]:
        """The sorted labels of the rows that count."""
        if self.all_count():
            return labels.classes
        present = set(self.counted(labels.each()))
        return [label for label in labels.classes if label in present]

    def joint_classes(self, true: Labels, predicted: Labels) -> list[Label]:
        """The classes that are true or predicted in a row that counts, in their own order."""
        present = {*self.classes(true), *self.classes(predicted)}
        if true.order:
            return [label for label in true.order if label in present]
        return sorted_labels(present, "y_true and y_pred")

    def select(self, rows: list[int]) -> "Weights":
        """The weights of some of the rows."""
        if self.scaled is None:
            return Weights(None, len(rows))
        scaled = list(picker(rows)(self.scaled))
        return Weights(scaled, sum(scaled), self.scale)


class SlicedWeights(Weights):
    """Many weights, held as sets of rows. `scaled` is made if it is used."""

    __slots__ = ("_slices",)

    def __init__(self, slices: Slices) -> None:
        self._slices, self.scale = slices, slices.scale
        self.total = self.of_set(-1)

    def __getattr__(self, name: str) -> list[int]:
        if name != "scaled":
            raise AttributeError(name)
        numbers = cast("list[float]", self._slices.numbers())
        if self.scale == 1:  # They may be ints, which a float would round.
            whole = list(map(math.floor, numbers))
        else:
            whole = scaled_floats(numbers, self.scale)
        self.scaled = whole
        return whole

    def prefers_sets(self, count: int) -> bool:
        return count * len(self._slices.sets) <= SETS_IN_A_WEIGHTED_PASS

    def of_set(self, rows: int) -> int:
        sets = self._slices.sets.items() if rows else ()
        return sum(amount * (rows & having).bit_count() for amount, having in sets)

    def all_count(self) -> bool:
        return self._slices.all_positive


def read_weights(sample_weight: object, length: int, rows_name: str = "y_true") -> Weights:
    """The `sample_weight` option, for an argument with `length` rows."""
    if sample_weight is None:
        return Weights(None, length)
    if length >= LEAST_SLICED and (slices := sliced(sample_weight, length)):
        return SlicedWeights(slices)
    numbers = read_numbers(sample_weight, "sample_weight", NON_NEGATIVE)
    require_same_length(rows_name, length, "sample_weight", len(numbers))
    scaled, scale = common_scale(numbers)
    if not (total := sum(scaled)):
        raise InputError("sample_weight is 0 everywhere, which leaves the data empty")
    return Weights(scaled, total, scale)
