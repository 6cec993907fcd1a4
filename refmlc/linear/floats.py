"""The activations in plain floats, for models. `refmlc.formulas.activations` defines them."""

import math
from collections.abc import Callable, Iterable, Sequence
from operator import sub, truediv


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


def softmax_by_class(
    scores: Sequence[Sequence[float]],
    exp: Callable[[float], float] = math.exp,
    total: Callable[[Iterable[float]], float] = math.fsum,
) -> list[list[float]]:
    """e^zₖ / Σ e^zⱼ for each class and row. Classes that tie at an infinite score share equally.

    The solver passes the `exp` and the `total` of its decimals.
    """
    tops = list(map(max, zip(*scores)))
    infinite = math.inf in tops or -math.inf in tops
    powers = [list(map(exp, map(_gap if infinite else sub, each, tops))) for each in scores]
    totals = list(map(total, zip(*powers)))
    return [list(map(truediv, each, totals)) for each in powers]


def _gap(score: float, top: float) -> float:
    return 0.0 if score == top else score - top


def softmax_by_row(scores: Iterable[Sequence[float]]) -> list[list[float]]:
    """The same for each row and class.

    >>> softmax_by_row([[math.inf, 0, math.inf]])
    [[0.5, 0.0, 0.5]]
    """
    return list(map(list, zip(*softmax_by_class(list(zip(*scores))))))
