"""From a chain's conditionals to its joint, and from a joint to the best prediction."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import compress

from refmlc.core.inputs import Real, common_scale
from refmlc.multilabel.tagging import LabelSet

Conditionals = Callable[[Sequence[LabelSet]], Sequence[Real]]
"""From some beginnings of label sets, all of one length, to P(next = 1) after each."""

Joint = Mapping[LabelSet, int]
"""Whole numbers in proportion to the probabilities, so that sums are exact and a tie is a tie."""


def search(
    conditionals: Conditionals, n_labels: int, *, beam: int | None = None, floor: Real = 0
) -> tuple[Joint, int]:
    """Apply the chain rule a label at a time. Gives the sets reached, and their common denominator.

    Each step keeps the `beam` most probable beginnings, among those of probability `floor` or more.

    >>> search(lambda beginnings: [Fraction(1, 3)] * len(beginnings), 2, beam=3)
    ({(0, 0): 4, (1, 0): 2, (0, 1): 2}, 9)
    """
    joint: dict[LabelSet, int] = {(): 1}
    denominator = 1
    for _ in range(n_labels):
        chances, one = common_scale(conditionals(list(joint)))
        denominator *= one
        least = max(1, math.ceil(Fraction(floor) * denominator))
        longer = [
            (weight * share, (*labels, on))
            for (labels, weight), chance in zip(joint.items(), chances)
            for on, share in enumerate((one - chance, chance))
        ]
        if beam is not None:
            longer = sorted(longer, reverse=True)[:beam]  # At a tie, 1 comes before 0.
        joint = {labels: weight for weight, labels in longer if weight >= least}
    return joint, denominator


def contenders(conditionals: Conditionals, n_labels: int) -> Joint:
    """The sets at least as probable as the greedy one. The mode is one, and they are mostly few."""
    greedy, denominator = search(conditionals, n_labels, beam=1)
    return search(conditionals, n_labels, floor=Fraction(sum(greedy.values()), denominator))[0]


def joint_marginals(joint: Joint) -> list[Fraction]:
    """P(yₗ = 1) for each label."""
    total = sum(joint.values())
    return [Fraction(sum(compress(joint.values(), has)), total) for has in zip(*joint)]


def best_for_subset_accuracy(joint: Joint) -> LabelSet:
    """The mode; among equals, the one that has a 1 first."""
    return max(joint, key=lambda labels: (joint[labels], labels))


def best_for_hamming_loss(joint: Joint) -> LabelSet:
    """The labels whose marginal is at least one half."""
    return tuple(int(2 * marginal >= 1) for marginal in joint_marginals(joint))


def best_for_f1_score(joint: Joint) -> LabelSet:
    """The set h with the largest expected F1, taking F1 = 1 when y and h are both empty.

    For h of k labels, E[F1] = Σ_{l ∈ h} Σ_s 2·P(yₗ = 1, |y| = s) / (s + k): a sum of one gain a
    label, so the best h takes the k largest gains. Among equals: the larger h, then a 1 first.

    >>> best_for_f1_score({(0, 0): 4, (1, 0): 3, (0, 1): 3})
    (1, 1)
    """
    labels = range(len(next(iter(joint))))
    by_size: list[Counter[int]] = [Counter() for _ in labels]
    for label_set, weight in joint.items():
        size = sum(label_set)
        for sizes in compress(by_size, label_set):
            sizes[size] += weight
    possible = [label for label in labels if by_size[label]]
    one = math.lcm(*range(1, 2 * len(possible) + 1))  # Every s + k divides it.
    best, most = [], one * joint.get((0,) * len(labels), 0)
    for k in range(1, len(possible) + 1):
        gains = {
            label: sum(2 * weight * (one // (s + k)) for s, weight in by_size[label].items())
            for label in possible
        }
        top = sorted(possible, key=gains.__getitem__, reverse=True)[:k]
        if (expected := sum(gains[label] for label in top)) >= most:
            best, most = top, expected
    return tuple(int(label in best) for label in labels)
