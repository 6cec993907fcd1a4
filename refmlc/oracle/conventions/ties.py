"""Ties within a row of scores, settled by putting the tied columns in some order."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import chain, combinations, compress, count, pairwise, product, repeat
from operator import add
from typing import NamedTuple

from refmlc.oracle.conventions.variations import (
    column_classes,
    exact,
    is_nan,
    is_table,
    weights_of,
)
from refmlc.oracle.reference.convention import Call, Convention, Model, Unrounded, Variation
from refmlc.oracle.reference.values import numbers, rows

MOST_ORDERS = 200
"""Of one row. With more, its values are taken to fill the range between its worst and its best."""
MOST_SUMS = 20_000

Priority = Callable[[float, int], float | tuple[float, int]]
"""From whether a column is true and its index, a key: of tied columns, the greater goes first."""


class Block(NamedTuple):
    """Labels of one score: how many labels and true labels are above it, and how many in it.

    A run of false labels is one block whatever their scores, since their order changes nothing.
    """

    above: int
    true_above: int
    size: int
    true: int


def label_sets(call: Call) -> list[list[float]]:
    """The truth as rows of 0/1, also where each row has one class."""
    truth = call.inputs["y_true"]
    if is_table(truth):
        return rows(truth)
    classes = column_classes(call, len(rows(call.inputs["y_score"])[0]))
    one_hot = {own: [label == own for label in classes] for own in {*numbers(truth)}}
    return rows([*map(one_hot.__getitem__, numbers(truth))])


def blocks_by_row(call: Call) -> Iterator[tuple[Block, ...]]:
    table = rows(call.inputs["y_score"])
    blocks = cache(partial(_blocks, len(table[0])))
    for truth, scores in zip(label_sets(call), table):
        ascending, spans = sorted(scores), []
        for score in compress(scores, truth):
            spans.append((bisect_left(ascending, score), bisect_right(ascending, score)))
        yield blocks(*sorted(spans))


def _blocks(width: int, *spans: tuple[int, int]) -> tuple[Block, ...]:
    """From where each true label's tie starts and ends, counting from the row's lowest score."""
    true_at = Counter(width - end for _, end in spans)
    edges = sorted({0, width, *(width - edge for span in spans for edge in span)})
    blocks, true_above = [], 0
    for above, end in pairwise(edges):
        blocks.append(Block(above, true_above, end - above, true_at[above]))
        true_above += true_at[above]
    return tuple(blocks)


def where_tied(vary: Variation) -> Variation:
    """A way to treat ties, which leaves scores that have none to the reference."""

    def varied(model: Model, call: Call) -> Unrounded:
        table = rows(call.inputs["y_score"])
        has_ties = any(len({*row}) < len(row) for row in table)
        return vary(model, call) if has_ties else model(call)

    return varied


def settled_by(priority: Priority) -> Variation:
    """The reference, on scores whose ties are settled. Columns of one priority stay level."""

    def vary(model: Model, call: Call) -> Unrounded:
        truths, scores = [*map(tuple, label_sets(call))], rows(call.inputs["y_score"])
        keys = {truth: [*map(priority, truth, count())] for truth in {*truths}}
        order = sorted({*chain.from_iterable(keys.values())})
        # Each score becomes the number of lower ones in its row, plus a lift of less than 1.
        lift = {key: place / len(order) for place, key in enumerate(order)}
        lifts = {truth: [*map(lift.__getitem__, own)] for truth, own in keys.items()}
        table = [
            [*map(add, map(bisect_left, repeat(sorted(row)), row), lifts[truth])]
            for truth, row in zip(truths, scores)
        ]
        return model(call.given(y_score=table))

    return where_tied(vary)


true_labels_ahead = settled_by(lambda on, _: on)
true_labels_first = settled_by(lambda on, column: (on, column))
true_labels_last = settled_by(lambda on, column: (not on, column))


def _orders(blocks: tuple[Block, ...]) -> Iterator[list[int]]:
    """The places that a row's true labels can take, from all first to all last."""
    choices = (combinations(range(b.above, b.above + b.size), b.true) for b in blocks)
    return (list(chain(*places)) for places in product(*choices))


def _rises(model: Model, call: Call, blocks: tuple[Block, ...]) -> list[Fraction] | None:
    """How far each order moves one row's value from that with its true labels first."""
    orders = math.prod(math.comb(block.size, block.true) for block in blocks)
    if orders == 1:
        return [Fraction(0)]
    if orders > MOST_ORDERS:
        return None
    width, alone = blocks[-1].above + blocks[-1].size, call.of(call.function, "sample_weight")
    alone = alone.given(y_score=[list(range(width, 0, -1))])
    if is_table(call.inputs["y_true"]):
        truths = [[[int(k in places) for k in range(width)]] for places in _orders(blocks)]
        values = [exact(model(alone.given(y_true=truth))) for truth in truths]
    else:
        alone = alone.given(labels=range(width))
        values = [exact(model(alone.given(y_true=places))) for places in _orders(blocks)]
    return [Fraction(value) - Fraction(values[0]) for value in values]


def _nearest_share(model: Model, call: Call, wanted: Fraction) -> Fraction:
    """Of the way from true labels first to true labels last, the share that some order reaches."""
    rises = cache(partial(_rises, model, call))
    moves: Counter[tuple[Fraction, ...]] = Counter()
    for (blocks, weight), times in Counter(zip(blocks_by_row(call), weights_of(call))).items():
        if weight and (steps := rises(blocks)) is None:
            return wanted
        if weight and steps and steps[-1]:
            moves[tuple(sorted({step * Fraction(weight) for step in steps}, key=abs))] += times
    whole = sum(steps[-1] * times for steps, times in moves.items())
    if len(moves) == 1 and len(next(iter(moves))) == 2:  # Each tied row is right or wrong.
        return Fraction(round(wanted * moves.total()), moves.total())
    sums = {Fraction(0)}
    work = 0
    for steps in map(list, moves.elements()):
        if (work := work + len(sums) * len(steps)) > MOST_SUMS:
            return wanted
        sums = {reached + step for reached in sums for step in steps}
    return min((reached / whole for reached in sums), key=lambda share: abs(share - wanted))


def _in_any_order(model: Model, call: Call) -> Unrounded:
    """Of the results that some order of each row's ties gives, the nearest to the candidate's."""
    first, last = exact(true_labels_first(model, call)), exact(true_labels_last(model, call))
    answer = call.answer
    if first == last or is_nan(first) or not isinstance(answer, int | float) or is_nan(answer):
        return first
    wanted = min(max((exact(answer) - first) / (last - first), Fraction(0)), Fraction(1))
    share = _nearest_share(model, call, Fraction(wanted)) if 0 < wanted < 1 else wanted
    return first + share * (last - first)


COLUMN_ORDERS = (
    Convention(
        "first-column-wins-ties",
        "of the tied columns of a row, the earlier goes first",
        settled_by(lambda _, column: -column),
    ),
    Convention(
        "last-column-wins-ties",
        "of the tied columns of a row, the later goes first",
        settled_by(lambda _, column: column),
    ),
    Convention(
        "ties-in-any-order",
        "the tied columns of each row are taken in some order, which follows no simple rule",
        _in_any_order,
        complexity=3,
        needs_answer=True,
    ),
)
