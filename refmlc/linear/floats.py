"""The activations in plain floats, for models. `refmlc.formulas.activations` defines them."""

import math
from collections.abc import Sequence


def float_sigmoid(z: float) -> float:
    """σ(z), from an exponential that cannot overflow.

    >>> float_sigmoid(0), float_sigmoid(-math.inf), float_sigmoid(math.inf)
    (0.5, 0.0, 1.0)
    """
    small = math.exp(-abs(z))
    return (small if z < 0 else 1) / (1 + small)


def float_log_sigmoid(z: float) -> float:
    """log σ(z) = min(z, 0) − log(1 + e^−|z|).

    >>> float_log_sigmoid(-800)
    -800.0
    """
    return min(z, 0) - math.log1p(math.exp(-abs(z)))


def float_softmax(scores: Sequence[float]) -> list[float]:
    """e^zₖ / Σ e^zⱼ. Classes that tie at an infinite largest score share equally.

    >>> float_softmax([math.inf, 0, math.inf])
    [0.5, 0.0, 0.5]
    """
    top = max(scores)
    exponentials = [1.0 if score == top else math.exp(score - top) for score in scores]
    total = math.fsum(exponentials)
    return [exponential / total for exponential in exponentials]
