"""Any metric on each group's rows alone, and how far apart the groups are."""

import inspect
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import pairwise
from typing import NamedTuple, TypeVar, cast

from refmlc.core.errors import InputError, UndefinedError
from refmlc.core.inputs import (
    EXTENDED,
    Data,
    Label,
    Scalar,
    Weights,
    Whole,
    column_classes,
    holds_rows,
    picker,
    plain,
    positive_label,
    read_callable,
    read_groups,
    read_label_pair,
    read_labels,
    read_number,
    read_sequence,
    read_weights,
    require_aligned,
    require_same_length,
)
from refmlc.core.inputs.sequences import is_collection
from refmlc.core.number import Real, real
from refmlc.core.rounding import NAN, NotFinite, Value
from refmlc.metrics.shared.measure import Body, Measure, Outcome, metric, without_rounding
from refmlc.metrics.shared.passed import Rows, called, reusable, unrounded, with_zero_division

Result = TypeVar("Result")


class Group(NamedTuple):
    name: Label
    rows: Rows


def _on_each_group(
    formula: Body,
    /,
    metric: Callable[..., Result],
    y_true: Data,
    y_pred: Data,
    groups: Data,
    *,
    sample_weight: Data | None = None,
    **options: object,
) -> dict[Label, Result]:
    def of_group(group: Group) -> Result:
        return called(metric, group.rows, "in the rows of group", group.name)

    split = _split(read_callable(metric, "metric"), y_true, y_pred, groups, sample_weight, options)
    return cast("dict[Label, Result]", formula(of_group, list(split)))


@without_rounding(_on_each_group)
def by_group(metric: Callable[[Group], Result], groups: Iterable[Group]) -> dict[Label, Result]:
    """A metric on the rows of each group, in the groups' sorted order. `options` go to the metric.

    >>> from refmlc import recall
    >>> by_group(recall.exact, [1, 1, 1], [1, 1, 0], ["a", "b", "b"])
    {'a': Fraction(1, 1), 'b': Fraction(1, 2)}

    Spec: groups.md#by_group
    """
    return {group.name: metric(group) for group in groups}


def _split(
    metric: Callable[..., object],
    y_true: Data,
    y_pred: Data,
    groups: Data,
    sample_weight: Data | None,
    options: Mapping[str, object],
) -> Iterator[Group]:
    """The rows of each group, in the groups' sorted order."""
    require_aligned(y_true=y_true, y_pred=y_pred, groups=groups, sample_weight=sample_weight)
    true, predicted = Whole(y_true, "y_true"), Whole(y_pred, "y_pred")
    require_same_length("y_true", len(true), "y_pred", len(predicted))
    given = None if sample_weight is None else read_sequence(sample_weight, "sample_weight")
    weights = read_weights(given, len(true))
    shared = reusable(options)
    shared |= _shared_classes(metric, true, predicted, weights, shared)
    labels = read_groups(groups, len(true))
    members: dict[Label, list[int]] = {group: [] for group in weights.classes(labels)}
    for position, group in weights.counted(enumerate(labels.values)):
        members[group].append(position)
    for group, rows in members.items():
        own = {"sample_weight": list(picker(rows)(given))} if given else {}
        yield Group(group, Rows(true.take(rows), predicted.take(rows), shared | own))


def _shared_classes(
    metric: Callable[..., object],
    true: Whole,
    predicted: Whole,
    weights: Weights,
    options: dict[str, object],
) -> dict[str, object]:
    """Where one of our metrics gives each class a place, the options that fix it for all groups."""
    while isinstance(metric, partial):
        options = metric.keywords | options
        metric = metric.func
    if not _looks_ours(metric) or holds_rows(true.items) or options.get("labels") is not None:
        return {}
    parameters = inspect.signature(metric).parameters
    if "labels" not in parameters:
        return {}
    average = options.get("average", "binary" if "average" in parameters else None)
    every_row = range(len(true))
    if holds_rows(predicted.items):
        present = weights.classes(read_labels(true.take(every_row), "y_true"))
        width = len(read_sequence(predicted.items[0], "y_pred[0]"))
        classes = column_classes(present, None, width, "y_pred", predicted.names, true.order)
        if average == "binary" and width == 2 and not options.get("multi_class"):
            # Listing the classes must not make the second one positive.
            positive = positive_label(classes, options.get("pos_label"))
            return {"labels": classes, "pos_label": positive}
        return {"labels": classes}
    if "y_pred" not in parameters or average is not None:
        return {}
    first, second = read_label_pair(true.take(every_row), predicted.take(every_row))
    categories = first.scale() if options.get("weights") else None
    return {"labels": categories or weights.joint_classes(first, second)}


def _looks_ours(metric: object) -> bool:
    """Or a wrapper of one of ours, which takes the same options."""
    return (getattr(metric, "__module__", None) or "").startswith("refmlc.")


def _as_outcome(value: object) -> Outcome:
    if isinstance(value, Real | NotFinite):
        return value
    if hasattr(value, "rounded") or is_collection(plain(value)):
        raise InputError("metric gives several numbers for a group, but a gap or a ratio needs one")
    number = plain(value)
    return NAN if number != number else real(read_number(number, "the metric's value", EXTENDED))


class GroupValues(NamedTuple):
    values: list[Real]

    @property
    def non_negative_values(self) -> list[Real]:
        if min(self.values) < 0:
            raise UndefinedError(
                "the metric is negative in a group, so it has no ratio", "Use group_gap"
            )
        return self.values


def compare(measure: Measure, values: Iterable[Outcome]) -> Outcome:
    """A gap or a ratio of the groups' values. It leaves NaN out, and is NaN if nothing is left."""
    kept = [value for value in values if isinstance(value, Real)]
    if kept and abs(kept[0]) == math.inf and all(value == kept[0] for value in kept):
        raise UndefinedError("the metric is infinite in every group, so they cannot be compared")
    if any(value.enclosure[2] for value in kept):
        kept = _told_apart(kept)
    return measure.of(GroupValues(kept)) if kept else NAN


def _told_apart(values: list[Real]) -> list[Real]:
    """One of each run of values that no float parts. Equal sums of many logs cannot be compared."""

    def differ(a: Real, b: Real) -> bool:
        are_ratios = not (a.enclosure[2] or b.enclosure[2])
        return are_ratios or a.rounded() != b.rounded() or (b - a).rounded() != 0

    ordered = sorted(values, key=Real.rounded)
    return [ordered[0], *(b for a, b in pairwise(ordered) if differ(a, b))]


def _on_any_metric(
    measure: Measure,
    /,
    metric: Callable[..., object],
    y_true: Data,
    y_pred: Data,
    groups: Data,
    *,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
    **options: object,
) -> Value:
    measure, function = measure.given(zero_division), unrounded(read_callable(metric, "metric"))
    options |= with_zero_division(metric, zero_division)
    values = by_group(function, y_true, y_pred, groups, sample_weight=sample_weight, **options)
    return compare(measure, map(_as_outcome, values.values()))


@metric(_on_any_metric)
def group_gap(values: list[Real]) -> Real:
    """The largest value of a metric in any group, less the smallest. `options` go to the metric.

    >>> from refmlc import accuracy
    >>> group_gap.exact(accuracy, [1, 1, 1, 0], [1, 1, 0, 0], ["a", "b", "b", "b"])
    Fraction(1, 3)

    Spec: groups.md#group_gap
    """
    return max(values) - min(values)


@metric(
    _on_any_metric,
    fault="the ratio of the metric is 0/0",
    undefined_when="it is 0 in every group",
)
def group_ratio(non_negative_values: list[Real]) -> Real:
    """The smallest value of a metric in any group, over the largest. `options` go to the metric.

    >>> from refmlc import accuracy
    >>> group_ratio.exact(accuracy, [1, 1, 1, 0], [1, 1, 0, 0], ["a", "b", "b", "b"])
    Fraction(2, 3)

    Spec: groups.md#group_ratio
    """
    return min(non_negative_values) / max(non_negative_values)
