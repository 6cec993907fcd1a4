"""Probabilities that are kept from 0 by some ε before their logarithm is taken."""

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import refmlc
from refmlc.core.errors import InputError
from refmlc.core.number import log
from refmlc.oracle.conventions.variations import (
    ask_about,
    column_classes,
    exact,
    is_table,
    on_each_number,
    positive_class,
    total_weight,
    weights_of,
)
from refmlc.oracle.reference import Setting
from refmlc.oracle.reference.convention import (
    Call,
    Convention,
    Family,
    Layer,
    Model,
    Probe,
    Unrounded,
    Variation,
)
from refmlc.oracle.reference.expectation import call_for, finely_rounded, unrounded_under
from refmlc.oracle.reference.values import Value, leaves, numbers, rows

USUAL_EPSILONS = 1e-15, 1e-7, 2.0**-52, 2.0**-23
LARGEST_EPSILON = 1.001e-3
HOPELESS = 1000.0
"""A lead in raw scores that leaves a probability of 0 in every type of float."""


class Forecasts(NamedTuple):
    """For each row or cell: its probabilities, the place of its true class, and its weight."""

    probabilities: Iterable[list[float]]
    own: Iterable[int]
    weights: list[float]


Guard = Callable[[float, float, list[float], int], float]
"""From ε, 1 − ε as the candidate holds it, and a forecast, the probability that is scored."""


def _clip(low: float, high: float, row: list[float], own: int) -> float:
    return min(max(row[own], low), high)


def _clip_positive(low: float, high: float, row: list[float], own: int) -> float:
    # 1 − (1 − ε) is not ε once 1 − ε has been rounded.
    positive = _clip(low, high, row, 1)
    return positive if own else 1 - positive


def _clip_and_scale(low: float, high: float, row: list[float], own: int) -> float:
    clipped = [_clip(low, high, row, k) for k in range(len(row))]
    return clipped[own] / math.fsum(clipped)


def _then_add(guard: Guard) -> Guard:
    return lambda low, high, row, own: guard(low, high, row, own) + low


GUARDS: dict[str, Guard] = {
    "probabilities are clipped to [ε, 1 − ε]": _clip,
    "probabilities are raised to at least ε": lambda low, _, row, own: max(row[own], low),
    "ε is added to each probability": lambda low, _, row, own: row[own] + low,
    "probabilities are clipped to [ε, 1 − ε], and then ε is added": _then_add(_clip),
}
CLASS_GUARDS: dict[str, Guard] = {
    "probabilities are clipped to [ε, 1 − ε] and renormalised": _clip_and_scale
}
POSITIVE = "the positive class's probability is clipped to [ε, 1 − ε]"
BINARY_GUARDS: dict[str, Guard] = {
    POSITIVE: _clip_positive,
    POSITIVE + ", and then ε is added to both": _then_add(_clip_positive),
}


def _as_rows(setting: Setting, call: Call) -> tuple[list[float], list[float], list[float]]:
    """The truth, the scores or probabilities, and the weights, with an item for each term."""
    truth, given = (numbers(call.inputs[name]) for name in setting.reference.argument_names)
    if not isinstance(truth, list):
        return [truth], numbers([given]), [1]
    if setting.task != "multilabel":
        return truth, given, weights_of(call)
    weights = [weight for weight, row in zip(weights_of(call), rows(truth)) for _ in row]
    return leaves(truth), leaves(given), weights


def _of_probabilities(setting: Setting, call: Call) -> Forecasts:
    truth, given, weights = _as_rows(setting, call)
    if is_table(given):
        columns = map(column_classes(call, len(rows(given)[0])).index, truth)
        return Forecasts(rows(given), columns, weights)
    positive = positive_class(call)
    positives = (int(label == positive) for label in truth)
    return Forecasts(([1 - p, p] for p in given), positives, weights)


def _of_scores(setting: Setting, call: Call) -> Forecasts:
    truth, given, weights = _as_rows(setting, call)
    if is_table(truth) or any(target % 1 for target in truth):
        raise InputError("this clipping is defined for hard targets")
    if is_table(given):
        return Forecasts(map(refmlc.softmax, rows(given)), map(int, truth), weights)
    pairs = (refmlc.softmax([0, z]) if z < math.inf else [0.0, 1.0] for z in given)
    return Forecasts(pairs, (int(target == 1) for target in truth), weights)


Reader = Callable[[Setting, Call], Forecasts]


def _guarded(setting: Setting, read: Reader, guard: Guard, epsilon: float) -> Variation:
    high = setting.held([1 - epsilon])[0]

    def vary(_: Model, call: Call) -> Unrounded:
        probabilities, own, weights = read(setting, call)
        scored = list(map(partial(guard, epsilon, high), probabilities, own))
        # An added ε can carry a probability past 1, which log_loss refuses, so all are halved.
        share = 1 if max(scored) <= 1 else 2
        inputs = {"y_true": [1] * len(scored), "y_prob": [p / share for p in scored]}
        loss = Call(refmlc.log_loss, inputs, fine=True).given(pos_label=1, sample_weight=weights)
        mean = finely_rounded(exact(unrounded_under((), loss)) - log(share))
        return mean * total_weight(weights) if call.inputs.get("reduction") == "sum" else mean

    return vary


def _clamped(setting: Setting, epsilon: float) -> Variation:
    """The reference, on the scores whose probabilities are the clipped ones, renormalised."""
    name = setting.reference.argument_names[1]
    low, high = log(epsilon), log(1 - Fraction(epsilon))
    bounds = (low, high) if setting.task == "multiclass" else (low - high, high - low)
    least, most = (bound.rounded() for bound in bounds)

    def clamp(score: float | Fraction) -> float:
        return float(min(max(score, least), most))

    def vary(model: Model, call: Call) -> Unrounded:
        scores = numbers(call.inputs[name])
        if setting.task == "multiclass":
            logs = list(map(refmlc.log_softmax, rows(scores) if is_table(scores) else [scores]))
            scores = numbers(logs if is_table(scores) else logs[0])
        return model(call.given(**{name: on_each_number(clamp, scores)}))

    return vary


def _guards(setting: Setting) -> dict[str, Guard]:
    return GUARDS | (CLASS_GUARDS if setting.task == "multiclass" else BINARY_GUARDS)


def _clipping(setting: Setting, epsilon: float) -> Iterator[Convention]:
    for at, (words, guard) in enumerate(_guards(setting).items()):
        vary = _guarded(setting, _of_probabilities, guard, epsilon)
        complexity = 1 + (at > 0) + (at > 2)  # Of two guards that fit, the plainer is named.
        yield Convention("clipping", f"{words}, with ε = {epsilon:.3g}", vary, None, complexity)


def _clamping(setting: Setting, epsilon: float) -> Iterator[Convention]:
    words = "probabilities are clipped to [ε, 1 − ε]" + " and renormalised" * (
        setting.task == "multiclass"
    )
    summary = f"the scores become probabilities, and {words}, with ε = {epsilon:.3g}"
    yield Convention("clipping-inside-loss", summary, _clamped(setting, epsilon), complexity=2)


def _clipping_inside(setting: Setting, epsilon: float) -> Iterator[Convention]:
    # The guards are defined for the plain loss. They come first, so that plain clipping wins a tie.
    for words, guard in ({} if setting.options else _guards(setting)).items():
        summary = f"the scores become probabilities, and {words}, with ε = {epsilon:.3g}"
        vary = _guarded(setting, _of_scores, guard, epsilon)
        yield Convention("clipping-inside-loss", summary, vary, complexity=2)
    yield from _clamping(setting, epsilon)


def _one_hopeless_row(setting: Setting, never: float, surely: float) -> list[Value]:
    """Arguments in which one true class has the value `never`, and all the others `surely`."""
    if setting.task == "binary":
        truth, given = numbers(setting.pair), numbers([never, never])
    elif setting.task == "multiclass":
        classes = setting.labels or range(setting.width or 3)
        places = range(len(classes))
        last = len(classes) - 1
        truth = numbers([*classes])
        given = numbers([[surely if k == row % last else never for k in places] for row in places])
    else:
        width = setting.width or 2
        truth = numbers([[0] * width, [1] * width])
        given = numbers([[never] * width, [surely] * (width - 1) + [never]])
    has_rows = any(setting.rowwise) and not setting.is_one_row
    return [truth, given] if has_rows else [truth[-1], given[-1]]


def _tidy(epsilon: float) -> float:
    """The round number, in binary or in decimal, that a measured ε stands for."""
    power, digit = 2.0 ** round(math.log2(epsilon)), float(f"{epsilon:.0e}")
    if math.isclose(power, epsilon, rel_tol=1e-3):
        return power
    return digit if math.isclose(digit, epsilon, rel_tol=0.02) else epsilon


Variants = Callable[[Setting, float], Iterator[Convention]]


def _family(variants: Variants, never: float, surely: float) -> Family:
    def usual(setting: Setting) -> list[Convention]:
        return [next(variants(setting, epsilon)) for epsilon in USUAL_EPSILONS]

    def measured(setting: Setting, ask: Probe) -> Iterator[Convention]:
        """The loss of a true class of probability 0 is in proportion to −log ε."""
        args = _one_hopeless_row(setting, never, surely)
        loss, known = leaves(ask_about(setting, ask, *args))[-1], 2.0**-50
        call = call_for(setting, setting.case(args))
        unit = leaves(numbers(unrounded_under((next(variants(setting, known)),), call)))[-1]
        if isinstance(loss, str) or not 0 < loss < 1e6:
            return
        terms = len(leaves(args[0]))
        scales = (1, math.log(2), 1 / terms, math.log(2) / terms)  # It may be in bits, or summed.
        found = [known ** (scale * loss / unit) for scale in scales]
        for epsilon in dict.fromkeys(_tidy(one) for one in found if one > 1e-300):
            if epsilon <= LARGEST_EPSILON:
                yield from variants(setting, epsilon)
        if 1e-300 < found[0] <= 2 * LARGEST_EPSILON:  # Clipping and then adding leaves 2ε.
            yield from variants(setting, _tidy(found[0] / 2))

    return Family(Layer.FORMULA, usual, measured)


CLIPPING = _family(_clipping, 0.0, 1.0)
CLIPPING_INSIDE = _family(_clipping_inside, -HOPELESS, HOPELESS)
CLAMPING_INSIDE = _family(_clamping, -HOPELESS, HOPELESS)
"""For a loss of raw scores that is not the plain −log p."""
