"""What is to be fitted: the data and the options, read and checked."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeVar

from refmlc.core.errors import InputError
from refmlc.core.inputs import (
    NON_NEGATIVE,
    Domain,
    Label,
    Labels,
    PlainNumber,
    Weights,
    common_scale,
    read_data,
    read_flag,
    read_groups,
    read_label,
    read_labels,
    read_number,
    read_weights,
    require_aligned,
    require_same_length,
)
from refmlc.core.inputs.sequences import require_at_most, show
from refmlc.core.number import Real, real
from refmlc.linear.features import FLOAT, Features, read_features
from refmlc.linear.objective import logistic_objective

Key = TypeVar("Key", bound=Label)
Objective = Callable[..., Real]

PENALTY = Domain("a finite number that is not negative", 0.0, FLOAT.high)
MOST_BYTES = 3_000_000_000
# What a fit holds for each cell, for each that is not 0, and for each class in a row or a column.
CELL_BYTES, FILLED_BYTES, CLASS_BYTES = 80, 160, 800


class Problem(NamedTuple):
    """Minimise Σ weightᵢ·lossᵢ + l1·‖w‖₁ + (l2/2)·‖w‖². `targets` index each row's class."""

    features: Features
    targets: list[int]
    classes: list[Label]
    weights: Weights
    l1: Fraction
    l2: Fraction
    fit_intercept: bool
    objective: Objective
    """`logistic_objective` or `softmax_objective`."""
    reference_class: bool = False
    """Whether a softmax holds its first class at zero, as some libraries do."""
    sample_weight: Weights | None = None
    """If `weights` count a class_weight: what they would be without it."""

    def objective_at(self, rows: Sequence[Sequence[PlainNumber]]) -> Real:
        """The objective's exact value. Each row holds a score's weights and then its intercept."""
        weights = [real(Fraction(each, self.weights.scale)) for each in self.weights.each()]
        W, b = [list(map(real, row[:-1])) for row in rows], [real(row[-1]) for row in rows]
        coefficients = (W[0], b[0]) if self.logistic else (W, b)
        return self.objective(
            self.features.rows, self.targets, weights, *coefficients, real(self.l1), real(self.l2)
        )

    @property
    def logistic(self) -> bool:
        """Whether there is one score, and not one for each class."""
        return self.objective is logistic_objective

    @property
    def pinned(self) -> bool:
        """Whether the objective itself holds class 0 at zero."""
        return self.logistic or self.reference_class

    @property
    def centred(self) -> bool:
        """Whether the weights of the optimum sum to zero over the classes."""
        return not self.pinned and not self.l1

    @property
    def moving_classes(self) -> range:
        """The classes whose weights the solver looks for. The rest follow from them."""
        return range(self.pinned or self.centred, len(self.classes))

    def with_pinned(self, position: int) -> "Problem":
        """The softmax that holds one class at zero. The classes are rotated to put it first."""
        targets = [(target - position) % len(self.classes) for target in self.targets]
        return self._replace(targets=targets, reference_class=True)


def read_problem(
    objective: Objective,
    X: object,
    y: object,
    l1: object,
    l2: object,
    fit_intercept: object,
    sample_weight: object,
    class_weight: object,
    advice: str = "use fit_softmax or fit_one_vs_rest",
) -> Problem:
    """The problem of minimising an objective on some data, with some penalties.

    Rows of weight 0 are left out, and so are the classes that only those rows have.
    `advice` says what to do about more classes than logistic regression takes.
    """
    require_aligned(X=X, y=y, sample_weight=sample_weight)
    if not isinstance(X, Features):
        X = read_data(X, "X")
        require_at_most(MOST_BYTES // CELL_BYTES, X, "X", row_cost=2 * CLASS_BYTES // CELL_BYTES)
    features, labels = read_features(X), read_labels(y, "y")
    require_same_length("X", len(features), "y", len(labels))
    weights = plain = read_weights(sample_weight, len(features), "X")
    if class_weight is not None:
        weights = _times_class_weights(weights, labels, class_weight)
    classes = weights.classes(labels)
    if len(classes) == 1:
        cause = "sample_weight" if class_weight is None else "weight"
        among = "" if classes == labels.classes else f" among the rows of positive {cause}"
        raise InputError(f"y has only one class{among}, {show(classes[0])}; a fit needs two")
    if objective is logistic_objective and len(classes) > 2:
        raise InputError(
            f"y has {len(classes)} classes, {show(classes)}, but logistic regression is for two;"
            f" {advice}"
        )
    _require_room(features, len(classes))
    counted = list(weights.counted(range(len(features))))
    if len(counted) < len(features):
        features = features.select(counted)
        weights, plain = weights.select(counted), plain.select(counted)
    index = {label: position for position, label in enumerate(classes)}
    targets = [index[label] for label in map(labels.values.__getitem__, counted)]
    lasso, ridge = (Fraction(read_number(*each, PENALTY)) for each in [(l1, "l1"), (l2, "l2")])
    intercept = read_flag(fit_intercept, "fit_intercept")
    problem = Problem(features, targets, classes, weights, lasso, ridge, intercept, objective)
    return problem if class_weight is None else problem._replace(sample_weight=plain)


def read_grouped_problem(
    X: object, y: object, groups: object, l2: object, fit_intercept: object, sample_weight: object
) -> tuple[Problem, dict[Label, list[int]]]:
    """A logistic problem, and the positions in it of each group's rows."""
    require_aligned(X=X, y=y, groups=groups, sample_weight=sample_weight)
    y, groups = read_data(y, "y"), read_data(groups, "groups")
    given = None if sample_weight is None else read_data(sample_weight, "sample_weight")
    advice = "fit one class against the rest"
    problem = read_problem(logistic_objective, X, y, 0, l2, fit_intercept, given, None, advice)
    rows = len(read_labels(y, "y"))
    labels, weights = read_groups(groups, rows, "y"), read_weights(given, rows, "X")
    members: dict[Label, list[int]] = {group: [] for group in labels.classes}
    for position, group in enumerate(weights.counted(labels.values)):
        members[group].append(position)
    if empty := [group for group, positions in members.items() if not positions]:
        raise InputError(
            f"the group {show(empty[0])} is empty: each of its rows has a sample_weight of 0, so it"
            " has no mean loss. Leave those rows out"
        )
    return problem, members


def _require_room(features: Features, classes: int) -> None:
    """Refuse a fit that would not have room."""
    rows, width = len(features), features.width
    needed = CELL_BYTES * rows * width + FILLED_BYTES * features.filled
    needed += CLASS_BYTES * (rows + width) * classes
    if needed > MOST_BYTES:
        raise InputError(
            f"a fit of {rows:,} rows, {width:,} columns and {classes:,} classes would take about"
            f" {needed / 1e9:.1f} GB, and the limit is {MOST_BYTES / 1e9:g}; use a sample of the"
            " rows, or fewer columns"
        )


def _times_class_weights(weights: Weights, labels: Labels, class_weight: object) -> Weights:
    """The weights of the rows, with `class_weight` read and counted."""
    factors = dict.fromkeys(labels.classes, Fraction(1))
    if isinstance(class_weight, str) and class_weight == "balanced":
        factors |= balanced_factors(weights, labels.values)
    elif isinstance(class_weight, Mapping):
        for key, value in class_weight.items():
            if (label := read_label(key, "a key of class_weight")) not in factors:
                raise InputError(
                    f"class_weight has the key {show(key)}, but the classes of y are"
                    f" {show(labels.classes)}"
                )
            name = f"class_weight[{show(key)}]"
            factors[label] = Fraction(read_number(value, name, NON_NEGATIVE))
    else:
        raise InputError(
            f'class_weight is {show(class_weight)}, but must be "balanced" or a dict from classes'
            " to weights"
        )
    product = times_factors(weights, labels.values, factors)
    if not product.total:
        raise InputError("class_weight leaves every row with a weight of 0")
    return product


def balanced_factors(weights: Weights, y: Sequence[Key]) -> dict[Key, Fraction]:
    """The factors that give each class the same part of the total weight."""
    totals = weights.tally(y)
    return {k: Fraction(weights.total, len(totals) * each) for k, each in totals.items()}


def times_factors(weights: Weights, y: Sequence[Key], factors: Mapping[Key, Fraction]) -> Weights:
    """Each row's weight times the factor of its class."""
    whole, denominator = common_scale(list(factors.values()))
    scaled = list(weights.times(map(dict(zip(factors, whole)).__getitem__, y)))
    return Weights(scaled, sum(scaled), weights.scale * denominator)
