"""Rows whose truth is `ignore_index`, for the references that have no such option."""

from itertools import compress
from typing import TYPE_CHECKING

from refmlc.oracle.reference.case import Case
from refmlc.oracle.reference.kind import TRUTHS
from refmlc.oracle.reference.option import IGNORE_INDEX
from refmlc.oracle.reference.values import Value, laid_out_like, leaves, numbers

if TYPE_CHECKING:
    from refmlc.oracle.reference.setting import Setting


def real_rows(setting: "Setting", case: Case) -> list[bool]:
    """Whether each row counts. One that is a list is padding only if every cell is."""
    truth, ignored = setting.argument(case, *TRUTHS), setting.ignore_index
    if ignored is None or not isinstance(truth, list):
        return [True] * case.rows
    return [{*row} != {ignored} if isinstance(row, list) else row != ignored for row in truth]


def without_padding(setting: "Setting", case: Case) -> Case:
    """The case as the reference takes it: with no padded rows, unless it skips them itself."""
    if IGNORE_INDEX.name not in setting.cues:
        return case
    kept = real_rows(setting, case)
    args = (
        [*compress(numbers(arg), kept)] if rowwise else arg
        for arg, rowwise in zip(case.args, setting.rowwise)
    )
    weights = case.sample_weight and [*compress(case.sample_weight, kept)]
    return case._replace(args=tuple(args), sample_weight=weights, batch_of=None)


def with_padding_at_zero(setting: "Setting", case: Case, gradient: Value) -> Value:
    """A gradient by the rows that `without_padding` left, as one by all the rows."""
    if IGNORE_INDEX.name not in setting.cues or not isinstance(gradient, list):
        return gradient
    slopes, width = iter(leaves(gradient)), len(leaves(gradient[0]))
    cells = [
        next(slopes) if real else 0.0 for real in real_rows(setting, case) for _ in range(width)
    ]
    return laid_out_like(gradient, cells)
