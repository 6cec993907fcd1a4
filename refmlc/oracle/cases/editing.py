"""Changes to a case that keep its arguments in step with each other."""

import math
from collections.abc import Mapping, Sequence
from typing import TypeVar

from refmlc.oracle.cases.drawing import distribution
from refmlc.oracle.reference import Axis, Case, Holds, Setting
from refmlc.oracle.reference.values import Value, laid_out_like, leaves, numbers, rows

Item = TypeVar("Item")

CLASSES = Holds.TRUTH, Holds.PREDICTIONS


def length_of(setting: Setting, case: Case, axis: Axis) -> int:
    """How far a case runs along an axis, or 0 if it has none."""
    for arg, axes in zip(case.args, setting.layouts):
        if axis in axes and isinstance(arg, list):
            return len(arg if axes[0] == axis else arg[0])
    return 0


def select(setting: Setting, case: Case, axis: Axis, kept: Sequence[int]) -> Case | None:
    """A case with only some of its rows, columns or features, in a given order.

    A place may be kept twice. The result is None where the options fix what would change.
    """
    reference = setting.reference
    if axis == "columns" and (setting.width or setting.labels):
        return None
    if axis == "rows" and setting.is_one_row and setting.width not in (None, len(kept)):
        return None
    args = list(case.args)
    for at, (kind, axes) in enumerate(zip(reference.arguments[: len(args)], setting.layouts)):
        if axes[:1] == (axis,):
            args[at] = _pick(numbers(args[at]), kept)
        if axes[1:] == (axis,):
            args[at] = [_pick(row, kept) for row in rows(args[at])]
        if kind.points_into == axis:
            if args[at] not in kept or reference.argument_names[at] in setting.options:
                return None
            args[at] = kept.index(int(numbers(args)[at]))
    chosen = case._replace(args=tuple(args))
    if axis == "rows":
        weights = case.sample_weight and _pick(case.sample_weight, kept)
        batches = case.batch_of and sorted(_pick(case.batch_of, kept))
        scores = case.scores and _pick(case.scores, kept)
        return chosen._replace(sample_weight=weights, batch_of=batches, scores=scores)
    if axis == "columns" and case.scores and setting.task == "multilabel":
        return chosen._replace(scores=[_pick(row, kept) for row in rows(case.scores)])
    if axis == "columns" and setting.columns_are_classes:
        return _renumbered(setting, case, chosen, kept)
    return chosen


def _pick(items: Sequence[Item], kept: Sequence[int]) -> list[Item]:
    return list(map(items.__getitem__, kept))


def _renumbered(setting: Setting, whole: Case, case: Case, kept: Sequence[int]) -> Case | None:
    """After a choice of class columns: only the rows of those classes, numbered afresh."""
    if setting.task == "binary" or len(kept) < 3:
        return None
    places: dict[float, float] = {old: new for new, old in enumerate(kept)}
    places |= {mark: mark for mark in numbers([setting.ignore_index]) if mark is not None}
    args, usable = list(case.args), set(range(case.rows))
    for at, kind in enumerate(setting.reference.arguments[: len(args)]):
        if kind.holds in CLASSES:
            args[at] = classes = [places.get(k, math.nan) for k in numbers(args[at])]
            usable -= {row for row, k in enumerate(classes) if k != k}
        elif len(kept) < whole.columns and sums_to_one(setting, whole, at):
            args[at] = [distribution(row, setting) for row in rows(args[at])]
    renumbered = case._replace(args=tuple(args))
    return select(setting, renumbered, "rows", sorted(usable)) if usable else None


def sums_to_one(setting: Setting, case: Case, at: int) -> bool:
    """Whether an argument is rows of class scores, each of which is a distribution."""
    scored = setting.reference.arguments[at].holds in (Holds.SCORES, Holds.PROBABILITIES)
    slack = max(1e-6, 2 * setting.number.roundoff)
    tabled = scored and setting.columns_are_classes
    return tabled and all(is_distribution(row, slack) for row in rows(case.args[at]))


def is_distribution(row: list[float], slack: float = 1e-6) -> bool:
    return min(row) >= 0 and abs(math.fsum(row) - 1) < slack


def translated(setting: Setting, case: Case, table: Mapping[float, float], *holds: Holds) -> Case:
    """A case with the values in a table replaced, in each argument that holds one of these."""
    args = (
        laid_out_like(arg, [table.get(cell, cell) for cell in leaves(arg)])
        if kind.holds in holds
        else arg
        for arg, kind in zip(case.args, setting.reference.arguments)
    )
    return case._replace(args=tuple(args))


def with_signs(setting: Setting, case: Case) -> Case:
    """A binary case with its labels written −1 and 1."""
    return translated(setting, case, {0: -1}, *CLASSES)


def with_rows(
    setting: Setting, case: Case, changes: Sequence[Mapping[Holds, Value]]
) -> Case | None:
    """A case with a row added for each change. It is like the heaviest row in all else."""
    weights = case.sample_weight or [1.0]
    kept = [*range(case.rows), *[weights.index(max(weights))] * len(changes)]
    if not any(setting.rowwise) or (longer := select(setting, case, "rows", kept)) is None:
        return None
    for at, kind in enumerate(setting.reference.arguments[: len(case.args)]):
        if setting.rowwise[at]:
            old = numbers(longer.args[at])
            new = [change.get(kind.holds, old[-1]) for change in changes]
            longer = longer.with_argument(at, [*old[: case.rows], *new])
    return longer
