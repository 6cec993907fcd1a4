"""The properties for which a library may refuse a case on purpose."""

import math
from collections.abc import Callable
from functools import partial

from refmlc.oracle.cases.drawing import distribution
from refmlc.oracle.cases.editing import CLASSES, select, sums_to_one, translated, with_rows
from refmlc.oracle.cases.properties.facts import Facts, Property
from refmlc.oracle.reference import Axis, Case, Holds
from refmlc.oracle.reference.padding import real_rows
from refmlc.oracle.reference.setting import another_label
from refmlc.oracle.reference.values import Value, leaves, numbers, rows

Degenerate = partial(Property, degenerate=True)
RANKED = Holds.SCORES, Holds.DECISIONS


def _lacks(side: int) -> Callable[[Facts], bool]:
    """Whether the truth has no negative (0) or no positive (1)."""

    def test(facts: Facts) -> bool:
        if facts.label_sets:
            return not any(side in label_set for label_set in facts.label_sets)
        binary = facts.setting.task == "binary" and bool(facts.classes)
        return binary and facts.setting.pair[side] not in facts.classes

    return test


def _with_every_class(facts: Facts) -> Case | None:
    """A row added for each class that is lacking, or with the opposite of the first label set."""
    lacking: list[Value]
    if facts.label_sets:
        lacking = [[1 - bit for bit in facts.label_sets[0]]]
    else:
        known = [*facts.known_classes] if facts.known_classes else [another_label([*facts.classes])]
        lacking = [label for label in known if label is not None and label not in facts.classes]
    return with_rows(facts.setting, facts.case, [{Holds.TRUTH: label} for label in lacking])


def _with_another_group(facts: Facts) -> Case | None:
    """Every row again, in a second group."""
    setting, case, at = facts.setting, facts.case, facts.setting.place(Holds.GROUPS)
    doubled = select(setting, case, "rows", [*range(case.rows)] * 2)
    other = another_label([*facts.distinct(Holds.GROUPS)])
    if doubled is None or at is None or other is None:
        return None
    return doubled.with_argument(at, numbers(case.args[at]) + [other] * case.rows)


def _missing_from_groups(facts: Facts) -> list[dict[Holds, Value]]:
    if not facts.groups or facts.setting.task != "binary":
        return []
    seen = {*zip(numbers(facts.counted(Holds.GROUPS)), numbers(facts.counted(Holds.TRUTH)))}
    pairs = ((group, label) for group in sorted(facts.groups) for label in facts.setting.pair)
    return [{Holds.GROUPS: pair[0], Holds.TRUTH: pair[1]} for pair in pairs if pair not in seen]


def without_weightless_rows(facts: Facts) -> Case | None:
    kept = [row for row, weight in enumerate(facts.weights) if weight]
    return select(facts.setting, facts.case, "rows", kept)


def _with_more_columns(facts: Facts, count: int) -> Case | None:
    """The columns repeated in turn."""
    if facts.setting.columns_are_classes:
        return None
    axis: Axis = "rows" if facts.setting.is_one_row else "columns"
    return select(facts.setting, facts.case, axis, [at % facts.columns for at in range(count)])


def _is_constant(cells: list[float] | tuple[float, ...]) -> bool:
    return cells.count(cells[0]) == len(cells)


def _with_mixed_rows(facts: Facts) -> Case:
    at = facts.setting.place(Holds.TRUTH) or 0
    table = [
        row if any(row) and not all(row) else [int(not row[0]), *row[1:]]
        for row in rows(facts.case.args[at])
    ]
    return facts.case.with_argument(at, table)


def _with_finite_scores(facts: Facts) -> Case:
    lowest = min(facts.finite_scores, default=0.0)
    return facts.changed(lambda score: max(score, lowest - 1 - abs(lowest)), *RANKED)


def _unlisted(facts: Facts) -> set[float]:
    if not facts.setting.labels or facts.label_sets:
        return set()
    seen = facts.distinct(Holds.TRUTH) | facts.distinct(Holds.PREDICTIONS)
    return seen - {*facts.setting.labels}


def _listed(facts: Facts) -> Case:
    table = dict.fromkeys(_unlisted(facts), facts.setting.labels[0])
    return translated(facts.setting, facts.case, table, *CLASSES)


def _is_unnormalised(facts: Facts) -> bool:
    setting, at = facts.setting, facts.setting.place(Holds.SCORES)
    return (
        at is not None and setting.columns_are_classes and not sums_to_one(setting, facts.case, at)
    )


def _normalised(facts: Facts) -> Case:
    """Each row's scores replaced by shares of 1 in the same order."""
    at = facts.setting.place(Holds.SCORES) or 0
    order = sorted({*leaves(facts.case.args[at])})
    ranks = {score: float(rank) for rank, score in enumerate(order, 1)}
    table = [[ranks[score] for score in row] for row in rows(facts.case.args[at])]
    return facts.case.with_argument(at, [distribution(row, facts.setting) for row in table])


ONE_ROW = Degenerate(
    "one-row",
    "there is one row",
    "there are several rows",
    lambda facts: facts.has_rows and sum(real_rows(facts.setting, facts.case)) == 1,
    lambda facts: select(facts.setting, facts.case, "rows", [*range(facts.case.rows)] * 2),
)
ONE_CLASS = Degenerate(
    "one-class",
    "y_true has one class",
    "y_true has several classes",
    lambda facts: len(facts.classes) == 1,
    _with_every_class,
)
NO_POSITIVE = Degenerate(
    "no-positive", "y_true has no positive", "y_true has a positive", _lacks(1), _with_every_class
)
NO_NEGATIVE = Degenerate(
    "no-negative", "y_true has no negative", "y_true has a negative", _lacks(0), _with_every_class
)
ONE_GROUP = Degenerate(
    "one-group",
    "there is one group",
    "there are several groups",
    lambda facts: len(facts.groups) == 1,
    _with_another_group,
)
ONE_CLASS_GROUP = Degenerate(
    "one-class-group",
    "a group has one class",
    "every group has both classes",
    _missing_from_groups,
    lambda facts: with_rows(facts.setting, facts.case, _missing_from_groups(facts)),
)
WEIGHTLESS_GROUP = Degenerate(
    "weightless-group",
    "a group's weights are all 0",
    "every group has weight",
    lambda facts: facts.distinct(Holds.GROUPS) - facts.groups,
    without_weightless_rows,
)
ONE_COLUMN = Degenerate(
    "one-column",
    "there is one column",
    "there are several columns",
    lambda facts: facts.columns == 1,
    lambda facts: _with_more_columns(facts, 2),
)
ABSENT_CLASS = Degenerate(
    "absent-class",
    "y_true lacks one of the classes",
    "every class occurs in y_true",
    lambda facts: (
        facts.setting.task == "multiclass"
        and facts.classes
        and {*facts.known_classes} - facts.classes
    ),
    _with_every_class,
)
CONSTANT_COLUMN = Degenerate(
    "constant-column",
    "a label is always on or always off",
    "every label is on in some rows and off in others",
    lambda facts: not facts.setting.by_row and any(map(_is_constant, zip(*facts.label_sets))),
    _with_every_class,
)
CONSTANT_ROW = Degenerate(
    "constant-row",
    "a row has no label or every label",
    "every row has some labels and lacks others",
    lambda facts: facts.setting.by_row and any(map(_is_constant, facts.label_sets)),
    _with_mixed_rows,
)
INFINITE_SCORE = Degenerate(
    "infinite-score",
    "a score is infinite",
    "every score is finite",
    lambda facts: -math.inf in facts.distinct(*RANKED),
    _with_finite_scores,
)
UNLISTED_CLASS = Degenerate(
    "unlisted-class", "a class is outside labels=", "every class is in labels=", _unlisted, _listed
)
UNNORMALISED_SCORES = Degenerate(
    "unnormalised-scores",
    "a row's class scores do not sum to 1",
    "each row's class scores sum to 1",
    _is_unnormalised,
    _normalised,
    advice={"probabilities": True},
)
LARGE_K = Degenerate(
    "large-k",
    "k is at least the number of columns",
    "there are more than k columns",
    lambda facts: 0 < facts.columns <= facts.setting.cut,
    lambda facts: _with_more_columns(facts, facts.setting.cut + 1),
)
