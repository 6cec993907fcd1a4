"""The other objectives that libraries minimise, and that mistakes lead to.

Each restates the coefficients as fits to other problems, which are then judged like any fit.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from refmlc.core.inputs import Label, Weights
from refmlc.core.inputs.sequences import show
from refmlc.core.number import real
from refmlc.linear.arrays import Cells, dot
from refmlc.linear.features import Features
from refmlc.linear.objective import logistic_objective
from refmlc.linear.problem import balanced_factors, times_factors
from refmlc.linear.standardizing import deviations, standardized
from refmlc.oracle.certify.fits import Fit, rounded

MOST_DEPARTURES = 3
UNEQUAL = 1.01
"""Class weights that are nearer to each other than this are another penalty in disguise."""


class Diagnosis(NamedTuple):
    """One finding: its name, and the same in words."""

    name: str
    reason: str


NO_INTERCEPT = Diagnosis(
    "no intercept", "No intercept was fitted. If that was meant, pass fit_intercept=False."
)
UNWANTED_INTERCEPT = Diagnosis(
    "unwanted intercept", "An intercept was fitted, although fit_intercept is False."
)
PENALISED_INTERCEPT = Diagnosis(
    "penalised intercept",
    "The intercept was penalised like a weight, as liblinear and nnet do; it should be free.",
)
CLASSES_SWAPPED = Diagnosis(
    "classes swapped",
    "The signs are reversed: they score the first of the sorted classes, not the second.",
)
ONE_VS_REST = Diagnosis(
    "one-vs-rest",
    "These are one-vs-rest coefficients: each row is a binary fit of its class against the rest,"
    " not a row of one softmax.",
)
SAMPLE_WEIGHT_IGNORED = Diagnosis("weights ignored", "The fit ignored sample_weight.")
CLASS_WEIGHT_IGNORED = Diagnosis("weights ignored", "The fit ignored class_weight.")
ALL_WEIGHTS_IGNORED = Diagnosis(
    "weights ignored", "The fit ignored sample_weight and class_weight."
)
BALANCED = Diagnosis(
    "class weights",
    'Each class had the same total weight. If that was meant, pass class_weight="balanced".',
)


class Rival(NamedTuple):
    """Departures from the stated objective, and the fits that the coefficients would then be."""

    departures: tuple[Diagnosis, ...]
    fits: list[Fit]
    class_weight: Mapping[Label, float] | None = None
    estimated: bool = False
    """Whether the class weights were estimated from the coefficients."""

    def then(self, other: "Rival") -> "Rival":
        """`other`, which was made from this one's fit, with the departures of both."""
        departures = (*self.departures, *other.departures)
        class_weight = self.class_weight or other.class_weight
        return other._replace(departures=departures, class_weight=class_weight)


def rivals(fit: Fit, held: Sequence[int]) -> Iterator[Rival]:
    """The stated objective, and then the others. `held` are the classes that may be pinned."""
    sample_weight = fit.problem.sample_weight or fit.problem.weights
    for penalty in _penalties(fit):
        for weighting in map(penalty.then, _weightings(penalty.fits[0], sample_weight)):
            for model in map(weighting.then, _models(weighting.fits[0], held)):
                if len(model.departures) <= MOST_DEPARTURES:
                    yield model
        yield from map(penalty.then, _estimated_class_weights(penalty.fits[0], sample_weight))


def _penalties(fit: Fit) -> Iterator[Rival]:
    """What the penalty is put on."""
    problem, weights = fit.problem, fit.sample_weight
    yield Rival((), [fit])
    if problem.fit_intercept:
        features = problem.features.with_columns([[1.0] * len(weights)])
        other = problem._replace(features=features, fit_intercept=False)
        yield Rival((PENALISED_INTERCEPT,), [Fit(other, [[*r, Fraction(0)] for r in fit.rows])])
    spark = sum(weight**2 for weight in weights) / fit.total_weight
    denominators: dict[int | Fraction, str] = {
        spark: "Σs − Σs²/Σs, as in Spark",
        0: "N, as in glmnet",
        1: "N − 1",
    }
    if spark == 1:
        denominators[1] += ", as in Spark and Weka"
    for less, denominator in denominators.items():
        units = deviations(problem.features.rows, weights, less)
        if all(map(math.isfinite, units)):
            features = Features(standardized(problem.features.rows, units), len(units))
            factors = [*(Fraction(unit or 1) for unit in units), Fraction(1)]
            rows = [[w * factor for w, factor in zip(row, factors)] for row in fit.rows]
            reason = (
                "The penalty was on the weights of standardised features, whose variance has the"
                f" denominator {denominator}."
            )
            departure = Diagnosis("standardised features", reason)
            yield Rival((departure,), [Fit(problem._replace(features=features), rows)])


def _reweighted(fit: Fit, weights: Weights) -> list[Fit]:
    return [Fit(fit.problem._replace(weights=weights), fit.rows)]


def _differ(first: Weights, second: Weights) -> bool:
    return any(a * second.scale != b * first.scale for a, b in zip(first.each(), second.each()))


def _weightings(fit: Fit, sample_weight: Weights) -> Iterator[Rival]:
    """How much each row counts."""
    stated, targets = fit.problem.weights, fit.problem.targets
    yield Rival((), [fit])
    ones, by_class = Weights(None, len(targets)), _differ(stated, sample_weight)
    if by_class:
        yield Rival((CLASS_WEIGHT_IGNORED,), _reweighted(fit, sample_weight))
    if _differ(ones, sample_weight):
        ignored = ALL_WEIGHTS_IGNORED if by_class else SAMPLE_WEIGHT_IGNORED
        yield Rival((ignored,), _reweighted(fit, ones))
    factors = balanced_factors(sample_weight, targets)
    balanced = times_factors(sample_weight, targets, factors)
    if _differ(balanced, stated) and _differ(balanced, sample_weight):
        by_label = {fit.problem.classes[k]: real(factors[k]).rounded() for k in sorted(factors)}
        yield Rival((BALANCED,), _reweighted(fit, balanced), by_label)


def _models(fit: Fit, held: Sequence[int]) -> Iterator[Rival]:
    """What the rows of coefficients stand for."""
    problem, rows = fit.problem, fit.rows
    yield Rival((), [fit])
    if problem.fit_intercept != any(row[-1] for row in rows):
        other = problem._replace(fit_intercept=not problem.fit_intercept)
        departure = NO_INTERCEPT if problem.fit_intercept else UNWANTED_INTERCEPT
        yield Rival((departure,), [Fit(other, rows)])
    if problem.logistic:
        yield Rival((CLASSES_SWAPPED,), [Fit(problem, [[-cell for cell in rows[0]]])])
    else:
        yield Rival((ONE_VS_REST,), [_against_rest(fit, k) for k in range(len(rows))])
    for k in held:
        reason = (
            f"The class {show(problem.classes[k])} was held at zero and only the others were"
            " penalised, as in nnet and Weka, so the fit depends on which class that is."
        )
        rotated = [[a - b for a, b in zip(row, rows[k])] for row in rows[k:] + rows[:k]]
        yield Rival((Diagnosis("pinned class", reason),), [Fit(problem.with_pinned(k), rotated)])


def _against_rest(fit: Fit, k: int) -> Fit:
    targets = [int(target == k) for target in fit.problem.targets]
    binary = fit.problem._replace(targets=targets, classes=[0, 1], objective=logistic_objective)
    return Fit(binary, [fit.rows[k]])


def _estimated_class_weights(fit: Fit, sample_weight: Weights) -> Iterator[Rival]:
    """The intercepts' slopes give the ratios of the class weights, and the penalty their size."""
    problem, [plain] = fit.problem, _reweighted(fit, sample_weight)
    # With fewer weights than this, some class weights would explain any coefficients.
    if not problem.fit_intercept or problem.features.width * (len(problem.classes) - 1) < 2:
        return
    flows = [[0.0] * len(problem.classes) for _ in problem.classes]
    for share, y, probabilities in zip(plain.shares, problem.targets, plain.probabilities):
        flows[y] = [flow + share * p for flow, p in zip(flows[y], probabilities)]
    try:
        ratios = dict(enumerate(map(Fraction, _balancing(flows))))
        [weighted] = _reweighted(fit, times_factors(sample_weight, problem.targets, ratios))
        weights = [w for row in fit.rows for w in row[:-1]]
        penalty_slope = sum(problem.l1 * abs(w) + problem.l2 * w**2 for w in weights)
        loss_slope = -Fraction(dot(chain(*weighted.rough_slopes), chain(*fit.floats)))
        size = (
            penalty_slope / (loss_slope * weighted.total_weight)
            if penalty_slope
            else 1 / min(ratios.values())
        )
    except (ArithmeticError, ValueError):  # The coefficients are too wild to tell anything.
        return
    factors = rounded(size * ratio for ratio in ratios.values())
    if 0 < UNEQUAL * min(factors) < max(factors) < math.inf:
        for digits in 2, 12:
            near = {k: Fraction(f"{factor:.{digits}g}") for k, factor in enumerate(factors)}
            by_label = dict(zip(problem.classes, rounded(near.values())))
            reason = f"The classes were weighted, as by class_weight={show(by_label)}."
            fits = _reweighted(fit, times_factors(sample_weight, problem.targets, near))
            if len({*near.values()}) > 1:
                yield Rival((Diagnosis("class weights", reason),), fits, by_label, digits > 2)


def _balancing(flows: list[Cells]) -> Cells:
    """Factors under which each class's rows give others as much probability as it gets from them.

    `flows[c][k]` is what the rows of class c give to class k. The last class is eliminated by
    passing what it gets on to the others.
    """
    *others, (*given, _) = flows
    if not others:
        return [1.0]
    total = sum(given)
    factors = _balancing([[a + row[-1] * b / total for a, b in zip(row, given)] for row in others])
    return [*factors, dot(factors, (row[-1] for row in others)) / total]
