"""What a candidate returned, as the value that is judged."""

from collections.abc import Mapping, Sequence
from typing import cast

from refmlc.core.inputs import plain
from refmlc.core.inputs.sequences import show
from refmlc.oracle.calling.answers import CandidateError
from refmlc.oracle.reference import Setting
from refmlc.oracle.reference.values import Value, numbers, rows, to_value


def parts_of(result: object) -> Mapping[object, object]:
    """The parts that `select` can name: a mapping's, a record's or a sequence's."""
    if isinstance(result, Mapping):
        return result
    named = getattr(result, "_fields", None) or getattr(result, "__slots__", None)
    names = cast(Sequence[str], named or [*getattr(result, "__dict__", ())])
    parts: dict[object, object] = {n: getattr(result, n, None) for n in names if n[:1] != "_"}
    items = plain(result)
    return parts | dict(enumerate(items)) if isinstance(items, list | tuple) else parts


def selected(result: object, select: str | int) -> object:
    """One part of a result. A result that says "undefined" as a whole says so of each part."""
    if result is None or (isinstance(result, float) and result != result):
        return result
    parts = parts_of(result)
    if select in parts:
        return parts[select]
    if isinstance(select, str) and not isinstance(result, Mapping) and hasattr(result, select):
        return getattr(result, select)
    has = f"only {show(list(parts))}" if parts else f"no parts: it is {show(result)}"
    raise NoSuchPart(f"select is {select!r}, but the result has {has}")


class NoSuchPart(CandidateError, LookupError):
    """A result lacks the part that `select` names."""


def read_result(setting: Setting, result: object) -> Value:
    """A result in the reference's shape, if it is in one of the usual shapes for that."""
    if setting.form.select is not None:
        result = selected(result, setting.form.select)
    value = to_value(result, setting.reference.fields)
    if setting.gives_one_number and hasattr(result, "shape"):
        while isinstance(value, list) and len(value) == 1:
            value = value[0]
    return _probabilities(setting, value) if setting.form.method == "predict_proba" else value


def _probabilities(setting: Setting, value: Value) -> Value:
    """A binary model may give one class's alone, and a multi-label one a table for each label."""
    if not isinstance(value, list) or not value:
        return value
    if setting.task == "binary" and all(isinstance(p, int | float) for p in value):
        return [[1 - p, p] for p in numbers(value)]
    if setting.task == "multilabel" and all(map(_is_table_of_pairs, value)):
        return [[pair[1] for pair in row] for row in zip(*map(rows, value))]
    return value


def _is_table_of_pairs(value: Value) -> bool:
    return isinstance(value, list) and all(isinstance(row, list) and len(row) == 2 for row in value)
