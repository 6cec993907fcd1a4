"""A first suite. Run it with: python3 -m refmlc check docs/examples/quickstart.py

Three textbook implementations conform, one differs by a convention, and one has a real fault.
"""

import math

import refmlc
from refmlc.oracle import implements


@implements(refmlc.softmax)
def softmax(z):
    largest = max(z)
    powers = [math.exp(score - largest) for score in z]
    total = sum(powers)
    return [power / total for power in powers]


@implements(refmlc.f1_score)
def f1(y_true, y_pred):
    hits = sum(true and predicted for true, predicted in zip(y_true, y_pred))
    return 2 * hits / (sum(y_true) + sum(y_pred))


@implements(refmlc.auroc)
def auroc_by_pairs(y_true, y_score):
    positives = [score for label, score in zip(y_true, y_score) if label]
    negatives = [score for label, score in zip(y_true, y_score) if not label]
    wins = sum((high > low) + (high == low) / 2 for high in positives for low in negatives)
    return wins / (len(positives) * len(negatives))


@implements(refmlc.precision)
def precision(y_true, y_pred):
    hits = sum(true and predicted for true, predicted in zip(y_true, y_pred))
    return hits / sum(y_pred) if any(y_pred) else 0.0


@implements(refmlc.auroc, known="tied scores are ranked in row order")
def auroc_by_ranks(y_true, y_score):
    order = sorted(range(len(y_true)), key=y_score.__getitem__)
    rank_sum = sum(rank for rank, row in enumerate(order, 1) if y_true[row])
    positives = sum(y_true)
    return (rank_sum - positives * (positives + 1) / 2) / (positives * (len(y_true) - positives))
