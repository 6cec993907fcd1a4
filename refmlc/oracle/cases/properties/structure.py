"""The properties of a case's labels, features and size."""

from collections import Counter
from statistics import fmean, pstdev

from refmlc.oracle.cases.editing import (
    CLASSES,
    length_of,
    select,
    translated,
    with_rows,
)
from refmlc.oracle.cases.properties.facts import Facts, Property
from refmlc.oracle.reference import Axis, Case, Holds
from refmlc.oracle.reference.setting import another_label
from refmlc.oracle.reference.values import numbers, rows

FEW_GROUPS = 2
FEW_FEATURES = 4
FEW_COLUMNS = 8
FEW_ROWS = 40


def _with_labelled_rows(facts: Facts) -> Case:
    at = facts.setting.place(Holds.TRUTH) or 0
    table = [row if any(row) else [1, *row[1:]] for row in rows(facts.case.args[at])]
    return facts.case.with_argument(at, table)


def _only_predicted(facts: Facts) -> list[float]:
    if facts.setting.task != "multiclass":
        return []
    return sorted(facts.predicted - facts.classes, key=repr)


def _lone_classes(facts: Facts) -> list[float]:
    counts = Counter(numbers(facts.counted(Holds.TRUTH)) if facts.classes else ())
    return [label for label, count in counts.items() if count == 1]


def _gaps(facts: Facts, *holds: Holds) -> dict[float, float]:
    """The numbers from 0 that would take the place of those that skip some."""
    order = sorted(set().union(*map(facts.distinct, holds)))
    return {old: new for new, old in enumerate(order) if old != new}


def _class_gaps(facts: Facts) -> dict[float, float]:
    setting = facts.setting
    free = setting.task == "multiclass" and not (setting.labels or setting.columns_are_classes)
    return _gaps(facts, *CLASSES) if free else {}


def _without_gaps(facts: Facts) -> Case:
    case = translated(facts.setting, facts.case, _class_gaps(facts), *CLASSES)
    return translated(facts.setting, case, _gaps(facts, Holds.GROUPS), Holds.GROUPS)


def _merged(facts: Facts, most: int, *holds: Holds) -> Case:
    """All but the first few classes or groups taken for those few, in turn."""
    order = sorted(set().union(*map(facts.distinct, holds)), key=repr)
    table = {old: order[at % most] for at, old in enumerate(order)}
    return translated(facts.setting, facts.case, table, *holds)


def _features(facts: Facts) -> list[tuple[float, float]]:
    """The mean and the deviation of each feature of a fit."""
    table = facts.setting.argument(facts.case, Holds.FEATURES) if facts.setting.is_fit else []
    return [(fmean(column), pstdev(column) or 1.0) for column in zip(*rows(table))]


def _standardised(facts: Facts) -> Case:
    case, features = facts.case, _features(facts)
    for at, kind in enumerate(facts.setting.reference.arguments):
        if kind.holds is Holds.FEATURES:
            table = [
                [
                    round(64 * (x - mean) / deviation) / 64
                    for x, (mean, deviation) in zip(row, features)
                ]
                for row in rows(case.args[at])
            ]
            case = case.with_argument(at, table)
    return case


def _thinned(facts: Facts, axis: Axis, most: int) -> Case | None:
    """Places spread evenly along an axis, with the one that another argument points at."""
    setting, case = facts.setting, facts.case
    length = length_of(setting, case, axis)
    kinds = setting.reference.arguments
    needed = {int(arg) for arg, kind in zip(numbers(case.args), kinds) if kind.points_into == axis}
    if axis == "columns" and setting.columns_are_classes and facts.columns > case.rows:
        # Of so many columns, an even spread would hold no row's class.
        needed |= {*map(int, sorted(facts.distinct(Holds.TRUTH) & {*range(length)})[: most // 2])}
    count = most - len(needed)
    kept = needed | {at * (length - 1) // (count - 1) for at in range(count)}
    return select(setting, case, axis, sorted(kept))


def _width(facts: Facts) -> int:
    return facts.columns or len(facts.distinct(Holds.TRUTH) | facts.distinct(Holds.PREDICTIONS))


def _narrowed(facts: Facts) -> Case | None:
    if not facts.columns:
        return _merged(facts, FEW_COLUMNS, *CLASSES)
    return _thinned(facts, "rows" if facts.setting.is_one_row else "columns", FEW_COLUMNS)


def _with_another_prediction(facts: Facts) -> Case | None:
    (only,) = facts.predicted
    if facts.label_sets:
        return with_rows(
            facts.setting, facts.case, [{Holds.PREDICTIONS: [1 - only] * facts.columns}]
        )
    others = [label for label in [*facts.known_classes, *facts.classes] if label != only]
    other = others[0] if others else another_label([only])
    return (
        None
        if other is None
        else with_rows(facts.setting, facts.case, [{Holds.PREDICTIONS: other}])
    )


ONE_PREDICTION = Property(
    "one-prediction",
    "every prediction is the same",
    "the predictions vary",
    lambda facts: len(facts.predicted) == 1,
    _with_another_prediction,
    awkward=True,
)
GRADES = Property(
    "grades",
    "a grade of relevance is above 1",
    "every relevance is 0 or 1",
    lambda facts: facts.grades,
    lambda facts: translated(
        facts.setting, facts.case, dict.fromkeys(facts.grades, 1), Holds.TRUTH
    ),
    awkward=True,
)
EMPTY_ROW = Property(
    "empty-row",
    "a row of y_true has no label",
    "every row of y_true has a label",
    lambda facts: not all(map(any, facts.label_sets)),
    _with_labelled_rows,
    awkward=True,
)
PREDICTED_ONLY_CLASS = Property(
    "predicted-only-class",
    "a predicted class is not in y_true",
    "every predicted class is in y_true",
    _only_predicted,
    lambda facts: with_rows(
        facts.setting, facts.case, [{Holds.TRUTH: label} for label in _only_predicted(facts)]
    ),
    awkward=True,
)
LONE_CLASS = Property(
    "lone-class",
    "a class has only one row",
    "every class has several rows",
    _lone_classes,
    lambda facts: with_rows(
        facts.setting, facts.case, [{Holds.TRUTH: label} for label in _lone_classes(facts)]
    ),
    awkward=True,
    is_only_refused=True,  # Nearly every small case has it, so it would seem to bound any fault.
)
LABEL_GAPS = Property(
    "label-gaps",
    "the classes or groups skip a number",
    "the classes and groups are numbered 0, 1, 2, …",
    lambda facts: _class_gaps(facts) or _gaps(facts, Holds.GROUPS),
    _without_gaps,
    awkward=True,
)
BADLY_SCALED = Property(
    "badly-scaled",
    "a feature is far from unit size",
    "the features are near unit size",
    lambda facts: any(abs(mean) > 3 or not 1 / 3 < size < 3 for mean, size in _features(facts)),
    _standardised,
)
MANY_GROUPS = Property(
    "many-groups",
    "there are over two groups",
    "there are at most two groups",
    lambda facts: len(facts.distinct(Holds.GROUPS)) > FEW_GROUPS,
    lambda facts: _merged(facts, FEW_GROUPS, Holds.GROUPS),
    awkward=True,
)
MANY_FEATURES = Property(
    "many-features",
    f"there are over {FEW_FEATURES} features",
    f"there are at most {FEW_FEATURES} features",
    lambda facts: length_of(facts.setting, facts.case, "features") > FEW_FEATURES,
    lambda facts: _thinned(facts, "features", FEW_FEATURES),
)
MANY_ROWS = Property(
    "many-rows",
    f"there are over {FEW_ROWS} rows",
    f"there are at most {FEW_ROWS} rows",
    lambda facts: facts.has_rows and facts.case.rows > FEW_ROWS,
    lambda facts: _thinned(facts, "rows", FEW_ROWS),
)
MANY_COLUMNS = Property(
    "many-columns",
    f"there are over {FEW_COLUMNS} classes or labels",
    f"there are at most {FEW_COLUMNS} classes or labels",
    lambda facts: _width(facts) > FEW_COLUMNS,
    _narrowed,
)
