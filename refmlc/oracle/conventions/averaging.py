"""A rival formula for one label, averaged over labels or rows as the reference would average."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import chain, compress
from typing import NamedTuple, TypeVar, cast

import refmlc
from refmlc.oracle.conventions.variations import (
    Exact,
    column_classes,
    is_table,
    positive_class,
    substitute,
    total_weight,
    weighted_mean,
    weights_of,
)
from refmlc.oracle.reference.convention import Call, Unrounded
from refmlc.oracle.reference.expectation import unrounded_under
from refmlc.oracle.reference.values import numbers, rows

Part = TypeVar("Part")


class Counts(NamedTuple):
    tp: Fraction
    fp: Fraction
    fn: Fraction
    tn: Fraction


class Scored(NamedTuple):
    """One binary problem, with truth of 0 and 1."""

    y_true: list[float]
    y_score: list[float]
    sample_weight: list[float]

    @property
    def positives(self) -> Fraction:
        return total_weight(compress(self.sample_weight, self.y_true))


def label_counts(call: Call) -> list[Counts]:
    """The four counts of each label of a call that has predictions."""
    return [Counts(*four) for four in cast(list[Counts], _counted(call, refmlc.label_counts))]


def averaged_rate(formula: Callable[[Counts], Exact | None], call: Call) -> Unrounded:
    """A formula on the four counts, which gives None for 0/0, with the call's average."""
    average = call.inputs.get("average", "binary")
    if average == "binary":
        parts = [(Counts(*cast(Counts, _counted(call, refmlc.binary_counts))), Fraction(1))]
    elif average == "samples":
        parts = list(_counts_by_row(call))
    elif average == "micro":
        parts = [(Counts._make(map(sum, zip(*label_counts(call)))), Fraction(1))]
    else:
        parts = [
            (counts, counts.tp + counts.fn if average == "weighted" else Fraction(1))
            for counts in label_counts(call)
        ]
    return _averaged(cache(formula), parts, call)


def averaged_area(formula: Callable[[Scored], Exact | None], call: Call) -> Unrounded:
    """A formula on binary truth and scores, which gives None for 0/0, with the call's average."""
    average, columns = call.inputs.get("average", "binary"), _scored_columns(call)
    if average == "samples":
        by_row = zip(
            zip(*(column.y_true for column in columns)),
            zip(*(column.y_score for column in columns)),
            weights_of(call),
        )
        parts = [
            (Scored([*truth], [*scores], [1] * len(truth)), Fraction(weight))
            for truth, scores, weight in by_row
        ]
    elif average == "micro":
        parts = [(Scored(*([*chain(*lists)] for lists in zip(*columns))), Fraction(1))]
    else:
        parts = [
            (column, column.positives if average == "weighted" else Fraction(1))
            for column in columns
        ]
    return _averaged(formula, parts, call)


def _averaged(
    formula: Callable[[Part], Exact | None], parts: list[tuple[Part, Fraction]], call: Call
) -> Unrounded:
    def value_of(part: Part) -> Exact:
        value = formula(part)
        return substitute(call, "a label or row has no value") if value is None else value

    terms = [(value_of(part), weight) for part, weight in parts if weight]
    if call.inputs.get("average", "binary") is None:
        return [value for value, _ in terms]
    return weighted_mean(terms) if terms else substitute(call, "no label occurs in y_true")


def _counted(call: Call, counter: Callable[..., object]) -> Unrounded:
    choice = "pos_label" if call.inputs.get("average", "binary") == "binary" else "labels"
    names = {"y_true", "y_pred", "sample_weight", choice} & {*call.inputs}
    return unrounded_under(
        (), Call(counter, {name: call.inputs[name] for name in names}, exact=True)
    )


def _counts_by_row(call: Call) -> Iterator[tuple[Counts, Fraction]]:
    """Each four counts that some rows have, with the weight of those rows."""
    truth, predictions = rows(call.inputs["y_true"]), rows(call.inputs["y_pred"])
    columns = _chosen_columns(call)
    alike = defaultdict(list)
    for true, predicted, weight in zip(truth, predictions, weights_of(call)):
        cells = [(true[k], predicted[k]) for k in columns]
        alike[tuple(map(cells.count, ((1, 1), (0, 1), (1, 0), (0, 0))))].append(weight)
    for counts, weights in alike.items():
        yield Counts(*map(Fraction, counts)), total_weight(weights)


def _chosen_columns(call: Call) -> list[int]:
    width = len(rows(call.inputs["y_true"])[0])
    return cast(list[int], call.inputs.get("labels") or range(width))


def _scored_columns(call: Call) -> list[Scored]:
    truth, scores, weights = call.inputs["y_true"], call.inputs["y_score"], weights_of(call)
    if not is_table(scores):
        positive = positive_class(call)
        return [Scored([int(y == positive) for y in numbers(truth)], numbers(scores), weights)]
    columns = list(map(list, zip(*rows(scores))))
    if is_table(truth):
        return [
            Scored([row[k] for row in rows(truth)], columns[k], weights)
            for k in _chosen_columns(call)
        ]
    return [
        Scored([int(y == label) for y in numbers(truth)], column, weights)
        for label, column in zip(column_classes(call, len(columns)), columns)
    ]
