"""0/0, 0 × ∞, and values that are taken for undefined."""

import math

import refmlc
from tests.oracle.faulty.parts import (
    by_convention,
    cells,
    f1_of,
    fault,
    mean,
)


@by_convention(refmlc.f1_score, "f-undefined-without-true-positives")
def f1_from_undefined_precision(y, p):
    precision, recall = refmlc.precision(y, p), refmlc.recall(y, p)
    return 2 * precision * recall / (precision + recall)


@by_convention(refmlc.f1_score, "f-undefined-without-true-positives", zero_division=1)
def f1_without_hits_as_undefined(y, p):
    return f1_of(y, p, 1) if cells(y, p)[0] else 1.0


@by_convention(refmlc.average_precision, "refuses-one-class")
def average_precision_insists_on_both_classes(y, s):
    return refmlc.average_precision(y, s) if len(set(y)) == 2 else math.nan


@fault(refmlc.recall, average="weighted")
def weighted_recall_is_zero_times_nan(y, p):
    labels = sorted({*y, *p})
    recalls = refmlc.recall(y, p, average=None, zero_division=math.nan)
    return sum(y.count(label) * recall for label, recall in zip(labels, recalls)) / len(y)


@fault(refmlc.log_loss)
def log_loss_is_zero_times_infinity(y, p):
    def log(x):
        return math.log(x) if x else -math.inf

    return -mean(t * log(q) + (1 - t) * log(1 - q) for t, q in zip(y, p))


@fault(refmlc.cross_entropy)
def cross_entropy_by_one_hot(y, scores):
    return -sum((k == y) * value for k, value in enumerate(refmlc.log_softmax(scores)))


@fault(refmlc.precision, zero_division=0)
def precision_ignores_the_stated_zero_division(y, p):
    return refmlc.precision(y, p, zero_division=1)


@fault(refmlc.log_loss)
def log_loss_skips_infinite_rows(y, p):
    return mean(-math.log(q) if q else 0 for q in (q if t else 1 - q for t, q in zip(y, p)))
