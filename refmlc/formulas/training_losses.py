"""The losses that people train with: smoothed, weighted, padded and reduced.

Each body is the loss of one row or cell, and its share of the mean's denominator. Sample weights,
`ignore_index` and `reduction` are applied around it, in `shared/reduction.py`.
"""

from refmlc.core.number import Real, Vector, exp, real, times, total, vanishes
from refmlc.formulas.activations import log_sigmoid, log_sum_exp
from refmlc.formulas.shared.reduction import Loss, training_loss
from refmlc.formulas.shared.targets import Target, binary_targets, class_targets, hard_targets


@training_loss(class_targets)
def mean_cross_entropy(y: Target, z: Vector, w: Vector, epsilon: Real) -> Loss:
    """The mean of −Σₖ wₖ·qₖ·log softmax(z)ₖ over rows of raw scores: what training makes small.

    `y` holds a class index for each row, or a row of probabilities.

    class_weight: a weight wₖ for each class. The mean divides by Σᵢ Σₖ wₖ·yᵢₖ.
    label_smoothing: the ε, from 0 to 1, in q = (1 − ε)·y + ε/K.

    >>> mean_cross_entropy([0, 1], [[0, 0], [800, 0]])
    400.34657359027995

    Spec: training-losses.md#mean_cross_entropy
    """
    q = y if vanishes(epsilon) else smoothed(y, epsilon, len(z))
    normaliser = log_sum_exp(z)
    return Loss(
        total(times(w[k] * q[k], normaliser - z[k]) for k in q),
        denominator=total(w[k] * y[k] for k in y),
    )


def smoothed(y: Target, epsilon: Real, K: int) -> Target:
    """A share ε of the target is spread evenly over all K classes."""
    even_share = epsilon / K
    return dict.fromkeys(range(K), even_share) | {k: (1 - epsilon) * y[k] + even_share for k in y}


@training_loss(binary_targets)
def mean_logistic_loss(y: Real, z: Real, pos_weight: Real, epsilon: Real) -> Loss:
    """The mean over cells of −(pos_weight·q·log σ(z) + (1 − q)·log σ(−z)): binary cross-entropy.

    `y` holds targets from 0 to 1 in the shape of the raw scores: flat, or a row of labels each.

    pos_weight: the weight of the positive term: one number, or one for each label.
    label_smoothing: the ε, from 0 to 1, in q = (1 − ε)·y + ε/2.

    >>> mean_logistic_loss([[1, 0]], [[0, 800]])
    400.34657359027995

    Spec: training-losses.md#mean_logistic_loss
    """
    q = (1 - epsilon) * y + epsilon / 2
    loss = -(times(pos_weight * q, log_sigmoid(z)) + times(1 - q, log_sigmoid(-z)))
    return Loss(loss, denominator=real(1))


@training_loss(hard_targets)
def focal_loss(log_p: Real, gamma: Real) -> Real:
    """The mean of −(1 − pₜ)^γ·log pₜ, where pₜ is the probability given to the truth.

    pₜ comes from a sigmoid of each score if `y` has the shape of the scores, and from a softmax of
    each row if `y` holds class indices.

    gamma: how much less an easy example counts. At 0 this is cross-entropy.
    alpha: with a sigmoid, the weight of the positives; the negatives get 1 − alpha.
    class_weight: with a softmax, a weight for each class. The mean divides by the rows' weights.

    >>> focal_loss([1], [0])
    0.17328679513998632

    Spec: training-losses.md#focal_loss
    """
    if log_p == 0:  # The loss is 0 at pₜ = 1, where (1 − pₜ)^γ has an infinite slope for γ < 1.
        return log_p
    return -((1 - exp(log_p)) ** gamma) * log_p
