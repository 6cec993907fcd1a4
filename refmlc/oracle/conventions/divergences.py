"""Divergences whose probabilities are kept from 0 by some ε, so that they are always finite."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from refmlc.core.number import log, mean, real, total
from refmlc.oracle.conventions.clipping import LARGEST_EPSILON, USUAL_EPSILONS
from refmlc.oracle.conventions.variations import ask_about, is_table, weights_of
from refmlc.oracle.reference import Setting
from refmlc.oracle.reference.convention import (
    Call,
    Convention,
    Family,
    Layer,
    Model,
    Probe,
    Unrounded,
)
from refmlc.oracle.reference.expectation import finely_rounded
from refmlc.oracle.reference.values import rows

Guard = Callable[[float, float, float], tuple[float, float]]
"""From ε and a class's two probabilities, the two that are used. They are not renormalised."""

GUARDS: dict[str, Guard] = {
    "both distributions are raised to at least ε": lambda low, p, q: (max(p, low), max(q, low)),
    "the second distribution is raised to at least ε": lambda low, p, q: (p, max(q, low)),
    "ε is added to both distributions": lambda low, p, q: (p + low, q + low),
    "ε is added to the second distribution": lambda low, p, q: (p, q + low),
}


def _guarded(guard: Guard, epsilon: float, _: Model, call: Call) -> Unrounded:
    truth, model = call.inputs["p"], call.inputs["q"]
    pairs = zip(rows(truth), rows(model)) if is_table(truth) else zip(rows([truth]), rows([model]))
    divergences = [
        total(p * log(real(p) / q) for p, q in map(partial(guard, epsilon), *pair) if p)
        for pair in pairs
    ]
    return finely_rounded(mean(divergences, weights_of(call) if is_table(truth) else None))


def _variants(epsilon: float) -> Iterator[Convention]:
    for at, (words, guard) in enumerate(GUARDS.items()):
        summary = f"{words}, with ε = {epsilon:.3g}"
        yield Convention("clipping", summary, partial(_guarded, guard, epsilon), None, 1 + bool(at))


def _measured(setting: Setting, ask: Probe) -> Iterator[Convention]:
    """When the second distribution rules out what the first is sure of, the result is −log ε."""
    sure = [1.0] + [0.0] * ((setting.width or 2) - 1)
    divergence = ask_about(setting, ask, [[*sure]], [[*reversed(sure)]])
    if isinstance(divergence, float) and 0 < divergence < 700:
        for found in (math.exp(-divergence), 2**-divergence):  # It may be in bits.
            usual = (one for one in USUAL_EPSILONS if math.isclose(one, found, rel_tol=1e-3))
            yield from _variants(next(usual, found)) if found <= LARGEST_EPSILON else ()


CLIPPING = Family(
    Layer.FORMULA, lambda _: [next(_variants(epsilon)) for epsilon in USUAL_EPSILONS], _measured
)
