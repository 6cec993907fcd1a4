"""Class labels and groups."""

import math
from collections.abc import Collection, Hashable
from enum import Enum
from numbers import Number
from typing import NamedTuple, cast

from refmlc.core.errors import InputError
from refmlc.core.inputs.sequences import (
    describe,
    holds_rows,
    read_item,
    read_rows,
    read_sequence,
    require_same_length,
    show,
)

Label = Hashable
"""A whole number, a bool, text, or any other value that can be hashed and sorted."""


class Labels(NamedTuple):
    """A label for each row, and the distinct ones in sorted order."""

    values: list[Label]
    classes: list[Label]


def read_label(value: object, name: str) -> Label:
    """One label."""
    label = read_item(value, name, "label")
    if isinstance(label, Number) and not isinstance(label, int):
        number = cast(float, label)
        if isinstance(label, complex) or number in (math.inf, -math.inf) or number != int(number):
            raise InputError(
                f"{name} is {show(label)}, which looks like a score, not a label;"
                " turn scores into labels with apply_threshold or argmax"
            )
        return float(label) if isinstance(label, float) else int(number)
    if not isinstance(label, Hashable):
        raise InputError(f"{name} is the {describe(label)}, which cannot serve as a label")
    return label


def read_labels(values: object, name: str) -> Labels:
    """A flat list of labels of one kind."""
    labels: list[Label] = read_sequence(values, name)
    try:
        distinct = set(labels)
    except TypeError:
        distinct = {None}  # Reading them one by one will name the culprit.
    if not all(map(_is_plain, distinct)):
        labels = [read_label(label, f"{name}[{index}]") for index, label in enumerate(labels)]
        distinct = set(labels)
    return Labels(labels, sorted_labels(distinct, name))


def _is_plain(label: object) -> bool:
    return type(label) in (int, str, bool) or (type(label) is float and label.is_integer())


def sorted_labels(distinct: Collection[Label], name: str) -> list[Label]:
    """Labels in order. Those that have no order, such as "1" and 1, are refused."""
    try:
        return sorted(distinct, key=_order)
    except TypeError:
        kinds = {type(label): describe(label) for label in sorted(distinct, key=repr)}
        raise InputError(
            f"the labels in {name} cannot be compared: they mix the "
            + " and the ".join(kinds.values())
            + "; convert them to one type"
        ) from None


def _order(label: Label) -> str:
    return cast(str, label.value if isinstance(label, Enum) else label)


def read_label_pair(
    y_true: object,
    y_pred: object,
    *,
    names: tuple[str, str] = ("y_true", "y_pred"),
    listed: bool = False,
) -> tuple[Labels, Labels]:
    """True and predicted labels that can be compared. `listed`: the caller named the classes."""
    true, predicted = read_labels(y_true, names[0]), read_labels(y_pred, names[1])
    require_same_length(names[0], len(true.values), names[1], len(predicted.values))
    if true.classes != predicted.classes:
        sorted_labels({*true.classes, *predicted.classes}, " and ".join(names))
        negatives = {*true.classes} - {1}, {*predicted.classes} - {1}
        if negatives in (({0}, {-1}), ({-1}, {0})) and not listed:
            raise InputError(
                f"{names[0]} has the labels {true.classes} but {names[1]} has {predicted.classes}:"
                " 0/1 against -1/+1. Convert one of them; if these are three classes,"
                " number them from 0, or list them in labels= where it is taken"
            )
    return true, predicted


def read_label_order(
    labels: object, present: Collection[Label], *, complete: bool = False
) -> list[Label]:
    """The `labels` option: distinct, of the data's kind, and, if `complete`, all that it has."""
    order, distinct = read_labels(labels, "labels")
    if len(distinct) < len(order):
        raise InputError(f"labels names a label twice: {show(order)}")
    known = sorted_labels({*distinct, *present}, "labels and the data")
    if complete and len(known) > len(order):
        lacking = sorted_labels({*known} - {*order}, "the data")
        raise InputError(f"labels lacks {show(lacking)}, which the data has")
    return order


def column_classes(present: list[Label], labels: object, width: int, name: str) -> list[Label]:
    """The class of each column of a matrix: `labels`, or else the sorted classes in the data."""
    if labels is not None:
        order = read_label_order(labels, present, complete=True)
        require_same_length("labels", len(order), f"{name}[0]", width)
        return order
    if len(present) == width:
        return present
    if width == 2 and present in ([-1], [0], [1]):
        return [0, 1] if present == [1] else [*present, 1]
    raise InputError(
        f"{name} has {width} columns, but the data has {len(present)} labels, {show(present)};"
        " say which class each column is for with labels="
    )


def positive_label(classes: list[Label], pos_label: object) -> Label:
    """The positive one of at most two labels. It is 1 for 0/1 and -1/+1, and never guessed."""
    if len(classes) > 2:
        raise InputError(
            f"this needs two classes, but y_true (with y_pred, if any) has {len(classes)} labels:"
            f" {show(classes)}"
        )
    if pos_label is None:
        if {*classes} <= {0, 1} or {*classes} <= {-1, 1}:
            return 1
        raise InputError(
            f"the labels are {show(classes)}, not 0/1 or -1/+1; name the positive one: pos_label="
        )
    positive = read_label(pos_label, "pos_label")
    if len(sorted_labels({*classes, positive}, "pos_label and the data")) > 2:
        raise InputError(f"pos_label is {positive!r}, but the labels are {show(classes)}")
    return positive


def read_signs(values: object, name: str) -> Labels:
    """Binary labels that are all 0/1 or all -1/+1."""
    labels = read_labels(values, name)
    if not ({*labels.classes} <= {0, 1} or {*labels.classes} <= {-1, 1}):
        raise InputError(f"{name} must hold 0/1 or -1/+1, but has {show(labels.classes)}")
    return labels


def read_groups(groups: object, length: int) -> Labels:
    """A group for each row. With several columns, each combination of values is a group."""
    items = read_sequence(groups, "groups")
    require_same_length("y_true", length, "groups", len(items))
    if not holds_rows(items):
        return read_labels(items, "groups")
    combinations: list[Label] = [
        tuple([read_label(value, f"groups[{index}][{column}]") for column, value in enumerate(row)])
        for index, row in enumerate(read_rows(items, "groups"))
    ]
    if not combinations[0]:
        raise InputError("groups has no columns: its rows are empty")
    return Labels(combinations, sorted_labels({*combinations}, "groups"))
