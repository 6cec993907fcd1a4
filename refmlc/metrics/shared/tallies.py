"""The quickest ways to count true labels against predicted ones. All give the same numbers."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from operator import add, and_, countOf, getitem
from typing import NamedTuple, cast

from refmlc.core.inputs import Indicators, Label, Labels, Weights
from refmlc.core.inputs.arrays import TwoBytes
from refmlc.core.inputs.bitsets import marked_rows
from refmlc.core.inputs.bytewise import and_bytes
from refmlc.core.inputs.labels import ManyClasses
from refmlc.core.inputs.sequences import all_of_type

MOST_CELLS_BY_REMAINDER = 4_000


class Totals(NamedTuple):
    """The weight of the rows where each label is true and predicted, true, and predicted."""

    right: Sequence[int]
    true: Sequence[int]
    predicted: Sequence[int]


def _of_sets(true: list[int], predicted: list[int], weights: Weights) -> Totals:
    right = map(and_, true, predicted)
    return Totals(*[list(map(weights.of_set, sets)) for sets in (right, true, predicted)])


def class_totals(
    true: Labels, predicted: Labels, weights: Weights, order: Sequence[Label]
) -> Totals:
    """The diagonal, row sums and column sums of the confusion matrix, for the classes listed."""
    if true.codes and predicted.codes:
        if weights.prefers_sets(3 * len(order)):
            return _of_sets(true.row_sets(order), predicted.row_sets(order), weights)
        if len(order) < 255 and len(order) ** 2 < len(true):
            C = _by_codes(true, predicted, weights, order)
            sums = [[*map(sum, lines)][:-1] for lines in (C, zip(*C))]
            return Totals(list(map(getitem, C, range(len(order)))), *sums)
    zeros = [0] * 2**16 if _can_index(true, predicted, order) else defaultdict(int)
    hits = cast("dict[Label, int]", zeros)
    misses, false_alarms = hits.copy(), hits.copy()
    for y, guess, weight in zip(true.each(), predicted.each(), weights.each()):
        if y == guess:
            hits[y] += weight
        else:
            misses[y] += weight
            false_alarms[guess] += weight
    right = [*map(hits.__getitem__, order)]
    return Totals(
        right,
        [*map(add, right, map(misses.__getitem__, order))],
        [*map(add, right, map(false_alarms.__getitem__, order))],
    )


def _can_index(true: Labels, predicted: Labels, order: Sequence[Label]) -> bool:
    """Whether every label can index a list of 65,536 items, which is quicker than a dict."""
    return (
        type(true) is ManyClasses is type(predicted)
        and all_of_type(order, int)
        and {*true.classes, *predicted.classes}.issuperset(order)
    )


def totals_of_class(
    true: Labels, predicted: Labels, weights: Weights, label: Label
) -> Iterable[int]:
    """`class_totals` of one class."""
    if weights.prefers_sets(3):
        rows, other = marked_rows(true.marks(label)), marked_rows(predicted.marks(label))
        return map(weights.of_set, (rows & other, rows, other))
    if weights.scaled is None and not (true.codes or predicted.codes):
        y_true, y_pred = true.values, predicted.values
        right = countOf(zip(y_true, y_pred), (label, label))
        return right, y_true.count(label), y_pred.count(label)
    marks = true.marks(label), predicted.marks(label)
    return map(weights.marked, (and_bytes(*marks), *marks))


def confusion_counts(
    true: Labels, predicted: Labels, weights: Weights, order: Sequence[Label]
) -> list[list[int]]:
    """C[j][k], the weight of the rows of class `order[j]` that are predicted as `order[k]`."""
    K = len(order)
    if true.codes and predicted.codes and weights.prefers_sets(K**2):
        columns = predicted.row_sets(order)
        return [[weights.of_set(rows & of_k) for of_k in columns] for rows in true.row_sets(order)]
    count = _by_codes if true.codes and predicted.codes and K < 255 else _by_labels
    C = count(true, predicted, weights, order)
    del C[K]
    for row in C:
        del row[K]
    return C


def confusion_cells(
    true: Labels, predicted: Labels, weights: Weights, order: Sequence[Label]
) -> Mapping[tuple[int, int], int]:
    """The cells of `confusion_counts` that are not 0, with no more work for very many classes."""
    if true.codes and predicted.codes and len(order) ** 2 < len(true):
        rows = enumerate(confusion_counts(true, predicted, weights, order))
        return {(j, k): weight for j, row in rows for k, weight in compress(enumerate(row), row)}
    place = _places(true.classes + predicted.classes, order)
    at = place.__getitem__
    cells = weights.tally(zip(map(at, true.each()), map(at, predicted.each())))
    if len(place) == len(order):
        return cells
    return {cell: weight for cell, weight in cells.items() if len(order) not in cell}


def _places(classes: list[Label], order: Sequence[Label]) -> dict[Label, int]:
    """Each class's place in `order`. Those that it lacks share one more place."""
    places = dict.fromkeys(classes, len(order))
    places.update(zip(order, range(len(order))))
    return places


def _by_labels(
    true: Labels, predicted: Labels, weights: Weights, order: Sequence[Label]
) -> list[list[int]]:
    """The confusion matrix, with a last row and column for the classes outside `order`."""
    C = [[0] * (len(order) + 1) for _ in range(len(order) + 1)]
    place = _places(true.classes + predicted.classes, order)
    for y, guess, weight in zip(true.each(), predicted.each(), weights.each()):
        C[place[y]][place[guess]] += weight
    return C


def _by_codes(
    true: Labels, predicted: Labels, weights: Weights, order: Sequence[Label]
) -> list[list[int]]:
    """As `_by_labels`. A row's two places, side by side, are one 16-bit number."""
    rows, columns = (
        side.recoded(map(_places(side.classes, order).__getitem__, side.classes))
        for side in (true, predicted)
    )
    size = len(order) + 1
    cells, flat = TwoBytes(columns, rows).numbers(), [0] * (256 * size)
    if weights.scaled is None:
        for cell in cells:
            flat[cell] += 1
    else:
        for cell, weight in zip(cells, weights.scaled):
            flat[cell] += weight
    return [flat[start : start + size] for start in range(0, len(flat), 256)]


def weight_by_column(cells: bytes, width: int, weights: Weights) -> Sequence[int]:
    """The weight of the rows that have a 1, in each column of a 0/1 matrix."""
    if len(cells) < min(255 * width, MOST_CELLS_BY_REMAINDER) and weights.scaled is None:
        # Casting out nines: the rows are the digits of a number in base 256^width. None carries.
        return [*(int.from_bytes(cells) % ((1 << 8 * width) - 1)).to_bytes(width)]
    return [weights.marked(cells[k::width]) for k in range(width)]


def label_totals(true: Indicators, predicted: Indicators, weights: Weights) -> Totals:
    """The totals of each column of two 0/1 matrices."""
    if weights.prefers_sets(1):
        sets = [[marked_rows(Y.column(k)) for k in range(Y.width)] for Y in (true, predicted)]
        return _of_sets(sets[0], sets[1], weights)
    layers = and_bytes(true.cells, predicted.cells), true.cells, predicted.cells
    return Totals(*[weight_by_column(cells, true.width, weights) for cells in layers])
