"""A penalty that is off by a factor. No one answer tells that from a solver that stops early."""

import math
import statistics
from itertools import compress
from operator import mul, sub

from refmlc.oracle.conventions.fits import scaled_penalty
from refmlc.oracle.judging.comparison import Level, is_number, same_shape
from refmlc.oracle.judging.convention_search import spread
from refmlc.oracle.judging.examples import counterexample, smallest
from refmlc.oracle.judging.names import WRONG_PENALTY
from refmlc.oracle.judging.outcome import Finding
from refmlc.oracle.judging.trial import SMALL_CELLS, Observation, Trial
from refmlc.oracle.reference.convention import Explanation
from refmlc.oracle.reference.values import Value, leaves, numbers

SAMPLE = 7
LEAST_SAMPLE = 4
STEP = 0.01
MOST_ROUNDS = 5
MOST_LEFT = 0.2
"""The share of an error that the factor may leave unexplained."""


def wrong_penalty(trial: Trial) -> Finding | None:
    """The finding, if one factor accounts for the errors. It then joins the trial's explanation."""
    setting = trial.setting
    if setting.form.method == "predict" or not scaled_penalty(setting, WRONG_PENALTY, 1.0):
        return None
    for others in dict.fromkeys([(), trial.explanation]):
        inexact = [seen for seen in trial.history if _is_inexact(trial, others, seen)]
        sample = spread(inexact, SAMPLE)
        if len(sample) < LEAST_SAMPLE or not (factor := _factor(trial, others, sample)):
            continue
        scaled = _scaled(trial, others, factor)
        witnesses = [seen for seen in sample if _accounts_for(trial, others, scaled, seen)]
        if 3 * len(witnesses) > 2 * len(sample):
            trial.explanation = scaled
            return _finding(trial, others, factor, witnesses)
    return None


def _finding(
    trial: Trial, others: Explanation, factor: float, witnesses: list[Observation]
) -> Finding:
    def shows(seen: Observation) -> bool:
        is_inexact = _is_inexact(trial, others, seen)
        return is_inexact and _accounts_for(trial, others, trial.explanation, seen)

    example = counterexample(trial, smallest(trial, witnesses, shows, effort=0.3), explained=True)
    scope = f"it is the fit with a penalty {factor:.3g} times the right one"
    return Finding(WRONG_PENALTY, "wrong", scope, example)


def _is_inexact(trial: Trial, others: Explanation, seen: Observation) -> bool:
    case, value = seen.case, seen.answer.value
    if case.cells > SMALL_CELLS or case.has_extreme_weights or seen.expected.judged is None:
        return False
    is_alike = same_shape(seen.expected.value, value) and all(map(is_number, leaves(value)))
    return is_alike and trial.gap_under(others, seen).level is not Level.AGREES


def _scaled(trial: Trial, others: Explanation, factor: float) -> Explanation:
    # Innermost in its effect: each convention of a fit wraps the function that it is handed.
    return *scaled_penalty(trial.setting, WRONG_PENALTY, factor), *others


def _errors(trial: Trial, explanation: Explanation, seen: Observation) -> list[float]:
    """The answer less the right one, over the rows that are judged."""

    def judged(value: Value) -> list[float]:
        return leaves(list(compress(numbers(value), seen.expected.judged or ())))

    expected = trial.expected_under(explanation, seen)
    if not expected or not same_shape(expected.value, seen.answer.value):
        expected = seen.expected
    return list(map(sub, judged(seen.answer.value), judged(expected.value)))


def _accounts_for(
    trial: Trial, others: Explanation, scaled: Explanation, seen: Observation
) -> bool:
    before, after = (math.hypot(*_errors(trial, each, seen)) for each in (others, scaled))
    return after < MOST_LEFT * before


def _factor(trial: Trial, others: Explanation, sample: list[Observation]) -> float | None:
    """Gauss-Newton steps on the factor's logarithm, each the median over some cases."""
    factor = 1.0
    for _ in range(MOST_ROUNDS):
        here, there = (_scaled(trial, others, factor * math.exp(step)) for step in (0, STEP))
        steps = []
        for seen in sample:
            errors = _errors(trial, here, seen)
            slopes = [(a - b) / STEP for a, b in zip(errors, _errors(trial, there, seen))]
            if size := math.fsum(map(mul, slopes, slopes)):
                steps.append(sum(map(mul, errors, slopes)) / size)
        if not steps or not math.isfinite(step := statistics.median(steps)):
            return None
        factor *= math.exp(min(max(step, -2), 2))
        if abs(step) < STEP / 10:
            return factor
    return None
