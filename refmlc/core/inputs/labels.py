"""Class labels and groups."""

import math
from collections.abc import Collection, Hashable, Iterable, Sequence
from contextlib import suppress
from enum import Enum
from itertools import repeat
from numbers import Number
from operator import attrgetter, eq, ne
from typing import cast

from refmlc.core.errors import InputError
from refmlc.core.inputs import arrays
from refmlc.core.inputs.bitsets import bit_planes, rows_by_number
from refmlc.core.inputs.bytewise import nonzero, translated, xor_bytes
from refmlc.core.inputs.containers import (
    array_behind,
    attribute,
    is_array,
    is_too_large,
    plain,
    shape_of,
)
from refmlc.core.inputs.names import category_order
from refmlc.core.inputs.numbers import require_modest
from refmlc.core.inputs.sequences import (
    all_of_type,
    describe,
    holds_rows,
    read_data,
    read_item,
    read_rows,
    read_sequence,
    require_same_length,
    show,
)
from refmlc.core.inputs.spelling import spelling

Label = Hashable
"""A whole number, a bool, text, or any other value that can be hashed and sorted."""

_PLAIN_TYPES = frozenset({int, str, bool})

SCORES_ADVICE = (
    "get labels from probabilities with apply_threshold(scores, 0.5), from raw scores with"
    " apply_threshold(scores, 0), from a score for each class with"
    " [classes[argmax(row)] for row in rows], or from a probability for each label with"
    " [apply_threshold(row, 0.5) for row in rows]"
)


class Labels:
    """A label for each row."""

    __slots__ = ("_values", "classes", "codes", "disorder", "height", "order")

    def __init__(self, values: list[Label], classes: list[Label], codes: bytes = b"") -> None:
        self._values = values
        self.classes = classes
        """The distinct labels, sorted."""
        self.codes = codes
        """For many rows of few numbers, each row's position in `classes`."""
        self.height = len(codes or values)
        self.order: list[Label] | None = None
        """Every category of an ordered categorical, used or not, lowest first."""
        self.disorder: str | None = None
        """Why a pair of ordered categoricals has no one order, if it has none."""

    @property
    def values(self) -> list[Label]:
        if not self._values:
            self._values = list(map(self.classes.__getitem__, self.codes))
        return self._values

    def __len__(self) -> int:
        return self.height

    def each(self) -> Iterable[Label]:
        """`values`, for one pass over them."""
        return self._values or self.values

    def row_sets(self, order: Sequence[Label]) -> list[int]:
        """For each of these labels, the set of its rows. It needs `codes`."""
        by_code = rows_by_number(bit_planes(self.codes), len(self.codes))
        by_label = {self.classes[code]: rows for code, rows in by_code.items()}
        return [by_label.get(label, 0) for label in order]

    def scale(self) -> list[Label] | None:
        """`order`, for a metric whose value depends on it."""
        if self.disorder:
            raise InputError(f"{self.disorder}; give the order of the classes with labels=")
        return self.order

    def recoded(self, codes: Iterable[int]) -> bytes:
        """Each row's byte, given one for each of `classes`."""
        return translated(self.codes, bytes(codes))

    def marks(self, label: Label) -> bytes:
        """A 1 for each row that has this label, and a 0 for each other."""
        if self.codes:
            return self.recoded(map(eq, self.classes, repeat(label)))
        return bytes(map(eq, self.each(), repeat(label)))

    def differences(self, other: "Labels") -> bytes:
        """A 1 for each row where the two differ, and a 0 for each other."""
        if self.codes and other.codes and len(self.classes) < 256:
            theirs = other.codes
            if other.classes != self.classes:
                code = {label: index for index, label in enumerate(self.classes)}
                theirs = other.recoded(code.get(label, 255) for label in other.classes)
            return nonzero(xor_bytes(self.codes, theirs))
        return bytes(map(ne, self.each(), other.each()))


class ManyClasses(Labels):
    """Labels from an array of class numbers that are too many for a byte each."""

    __slots__ = ("parts",)

    def __init__(self, parts: arrays.TwoBytes) -> None:
        super().__init__([], [*parts.distinct()])
        self.parts, self.height = parts, len(parts.low)

    @property
    def values(self) -> list[Label]:
        self._values = self._values or [*self.parts.numbers()]
        return self._values

    def each(self) -> Iterable[Label]:
        return self.parts.numbers()

    def differences(self, other: Labels) -> bytes:
        if not isinstance(other, ManyClasses):
            return super().differences(other)
        low, high, other_low, other_high = map(int.from_bytes, (*self.parts, *other.parts))
        return nonzero((low ^ other_low | high ^ other_high).to_bytes(len(self)))


def read_label(value: object, name: str) -> Label:
    """One label."""
    label = read_item(value, name, "label")
    # NumPy's durations claim to be numbers.
    if isinstance(label, Number) and not isinstance(label, int) and not _is_duration(label):
        require_modest(label, name)
        number = cast(float, label)
        if isinstance(label, complex) or number in (math.inf, -math.inf) or number != int(number):
            raise InputError(
                f"{name} is {show(label)}, which looks like a score, not a label; {SCORES_ADVICE}"
            )
        return float(label) if isinstance(label, float) else int(number)
    if not isinstance(label, Hashable):
        raise InputError(f"{name} is the {describe(label)}, which cannot serve as a label")
    return label


def _is_duration(label: object) -> bool:
    return attribute(label, "dtype", "kind") == "m"


def read_labels(values: object, name: str) -> Labels:
    """A flat list of labels of one kind."""
    if not isinstance(values, list) and is_array(values) and 0 < values.size < arrays.LEAST_PACKED:
        values = plain(values)
    if isinstance(values, list) and 0 < len(values) < arrays.LEAST_PACKED_LIST:
        labels = _read_items(values, name)
    else:
        labels = _read_long(values, name) or _read_items(read_sequence(values, name), name)
    if type(values) is not list:
        labels.order = category_order(values)
    return labels


def _read_long(values: object, name: str) -> Labels | None:
    """Many labels, by the quickest way that applies to what holds them; or None."""
    if isinstance(values, list):
        packed = arrays.pack_list(values) if values else None
        return _read_packed(packed, values, name) if packed else None
    shape = shape_of(values)
    if len(shape) != 1 or not arrays.LEAST_PACKED <= shape[0] <= arrays.MOST_PACKED:
        return None
    if (array := array_behind(values)) is None:
        return None
    # A Series is not packed as text, since NumPy's text would lose a final NUL.
    if packed := arrays.pack(array, 1) or (arrays.pack_text(array) if array is values else None):
        return _read_packed(packed, [], name)
    if parts := arrays.two_bytes(array):
        return ManyClasses(parts)
    if array is not values and array.dtype.kind == "O" and not is_too_large(shape):
        texts = array.tolist()  # A Series of text takes far longer to list its own items.
        return _read_items(texts, name) if all_of_type(texts, str) else None
    return None


def _read_packed(packed: arrays.Packed, items: list[Label], name: str) -> Labels | None:
    if not all(map(_is_plain, packed.numbers.values())):
        return None
    classes = sorted_labels({*packed.numbers.values()}, name)
    return Labels(items, classes, packed.codes(classes))


def _read_items(labels: list[Label], name: str) -> Labels:
    try:
        distinct = set(labels)
    except TypeError:
        distinct = {None}  # Reading them one by one will name the culprit.
    if not (_PLAIN_TYPES.issuperset(map(type, distinct)) or all(map(_is_plain, distinct))):
        labels = [read_label(label, f"{name}[{index}]") for index, label in enumerate(labels)]
        distinct = set(labels)
    return Labels(labels, sorted_labels(distinct, name))


def _is_plain(label: object) -> bool:
    return type(label) in _PLAIN_TYPES or (type(label) is float and label.is_integer())


def sorted_labels(distinct: Collection[Label], name: str) -> list[Label]:
    """Labels in order; an enum's by value. Those that have none, such as "1" and 1, are refused."""
    try:
        return [*sorted(cast("Collection[str]", distinct))]
    except TypeError:
        kinds = {
            type(label): describe(label)
            for label in sorted(sorted(distinct, key=show), key=spelling)
        }
    if len(kinds) == 1 and issubclass(next(iter(kinds)), Enum):
        with suppress(TypeError):
            return sorted(distinct, key=attrgetter("value"))
    raise InputError(
        f"the labels in {name} cannot be compared: they mix the "
        + " and the ".join(kinds.values())
        + "; convert them to one type"
    )


def read_signs(values: object, name: str) -> Labels:
    """Binary labels that are all 0/1 or all -1/+1."""
    labels = read_labels(values, name)
    if not ({*labels.classes} <= {0, 1} or {*labels.classes} <= {-1, 1}):
        raise InputError(f"{name} must hold 0/1 or -1/+1, but has {show(labels.classes)}")
    return labels


def read_groups(groups: object, length: int, truth: str = "y_true") -> Labels:
    """A group for each row. With several columns, each combination of values is a group."""
    data = read_data(groups, "groups")
    labels = _read_combinations(data) if holds_rows(data) else read_labels(data, "groups")
    require_same_length(truth, length, "groups", len(labels))
    if not labels.order:
        return labels
    present = {*labels.classes}
    return Labels(labels.values, [group for group in labels.order if group in present])


def _read_combinations(items: object) -> Labels:
    combinations: list[Label] = [
        tuple([read_label(value, f"groups[{index}][{column}]") for column, value in enumerate(row)])
        for index, row in enumerate(read_rows(items, "groups"))
    ]
    if not combinations[0]:
        raise InputError("groups has no columns: its rows are empty")
    return Labels(combinations, sorted_labels({*combinations}, "groups"))
