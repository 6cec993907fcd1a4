"""The loss of one example, from its raw scores."""

import math

from refmlc.core.errors import InputError
from refmlc.core.inputs import (
    EXTENDED,
    SCORE,
    Data,
    Scalar,
    read_label,
    read_number,
    read_numbers,
    read_whole,
)
from refmlc.core.transcendental import nearest, plus
from refmlc.formulas.activations import shift, softplus


def logistic_loss(y: Scalar, score: Scalar) -> float:
    """log(1 + e^(−y·f)) for a label y of ±1, where 0 is read as −1, and a score f.

    >>> logistic_loss(1, 0), logistic_loss(-1, 800)
    (0.6931471805599453, 800.0)

    Spec: losses.md#logistic_loss
    """
    label = read_label(y, "y")
    if label not in (-1, 0, 1):
        raise InputError(f"y is {label!r}, but must be 1, or else -1 or 0")
    sign = 1 if label == 1 else -1
    return softplus(-sign * read_number(score, "score", EXTENDED))


def cross_entropy(y: Scalar, scores: Data) -> float:
    """−log softmax(z)_y = (max z − z_y) + log Σ e^(zⱼ − max z), for a class index y from 0.

    >>> cross_entropy(0, [45, 0, 0])
    5.725037161098787e-20

    Spec: losses.md#cross_entropy
    """
    shifted = shift(read_numbers(scores, "scores", SCORE))
    gap = shifted.gaps[read_whole(y, "y", 0, len(shifted.gaps) - 1)]
    if gap is None:
        return math.inf
    return nearest(lambda: plus((gap, shifted.scale), shifted.log_normaliser()))
