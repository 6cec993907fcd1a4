"""Correct implementations in many styles. Each must conform. Those in `WITH_NUMPY` import it."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from fractions import Fraction
from functools import partial
from itertools import groupby

import refmlc
from tests.oracle.faulty import cells, columns, fault, float32, logistic, mean

SOUND, WITH_NUMPY = [], []
sound = partial(fault, verdict="conforms", into=SOUND)
with_numpy = partial(fault, verdict="conforms", into=WITH_NUMPY)


@sound(refmlc.auroc)
def auroc_by_pairs(y, s):
    negatives = [b for b, label in zip(s, y) if not label]
    return mean((a > b) + (a == b) / 2 for a, label in zip(s, y) if label for b in negatives)


@sound(refmlc.auroc)
def auroc_by_rank_sum(y, s):
    ordered, positives = sorted(s), sum(y)
    if positives in (0, len(y)):
        return None
    ranks = ((bisect_left(ordered, x) + bisect_right(ordered, x) + 1) / 2 for x in s)
    excess = sum(rank * label for rank, label in zip(ranks, y)) - positives * (positives + 1) / 2
    return excess / (positives * (len(y) - positives))


@sound(refmlc.auroc, weighted=True)
def auroc_by_weighted_blocks(y, s, sample_weight):
    below = wins = positives = 0.0
    for _, block in groupby(sorted(zip(s, y, sample_weight)), key=lambda row: row[0]):
        mass = [0.0, 0.0]
        for _, label, weight in block:
            mass[label] += weight
        wins += mass[1] * (below + mass[0] / 2)
        below, positives = below + mass[0], positives + mass[1]
    return wins / (below * positives)


@sound(refmlc.average_precision)
def average_precision_for_each_positive(y, s):
    return mean(mean(t for t, b in zip(y, s) if b >= a) for label, a in zip(y, s) if label)


@sound(refmlc.f1_score, average="macro")
def macro_f1_in_fractions(y, p):
    true, guessed, hits = Counter(y), Counter(p), Counter(a for a, b in zip(y, p) if a == b)
    return mean(Fraction(2 * hits[k], true[k] + guessed[k]) for k in true | guessed)


@sound(refmlc.f1_score, batched=True)
def streaming_f1(batches):
    tp, fp, fn, _ = map(sum, zip(*(cells(*batch) for batch in batches)))
    return tp / (tp + (fp + fn) / 2) if tp + fp + fn else math.nan


@sound(refmlc.brier_score, batched=True, weighted=True)
def running_brier_score(batches, sample_weight):
    total = average = 0.0
    for (y, p), weights in zip(batches, sample_weight):
        for label, chance, weight in zip(y, p, weights):
            total += weight
            average += weight and weight / total * ((chance - label) ** 2 - average)
    return average


@sound(refmlc.recall, average=None, labels=["elm", "oak", "ash"])
def recall_of_named_classes(y, p):
    hits = Counter(a for a, b in zip(y, p) if a == b)
    return [hits[k] / y.count(k) if k in y else None for k in ("elm", "oak", "ash")]


@sound(refmlc.precision, pos_label="spam", zero_division=1)
def precision_of_spam(y, p):
    return mean([a == "spam" for a, b in zip(y, p) if b == "spam"] or [1])


@sound(refmlc.binary_counts)
def counts_in_a_dict(y, p):
    return dict(zip(("tn", "fn", "fp", "tp"), reversed(cells(y, p))))


@sound(refmlc.matthews_correlation)
def matthews_correlation_of_four_counts(y, p):
    tp, fp, fn, tn = cells(y, p)
    return (tp * tn - fp * fn) / math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))


@sound(refmlc.log_loss)
def log_loss_by_a_plain_sum(y, p):
    chances = [q if t else 1 - q for t, q in zip(y, p)]
    return math.inf if 0 in chances else -mean(map(math.log, chances))


@sound(refmlc.brier_score, dtype="float32")
def brier_score_in_float32(y, p):
    total = 0.0
    for t, q in zip(y, p):
        total = float32(total + float32(float32(q - t) ** 2))
    return float32(total / len(y))


@sound(refmlc.calibration_error)
def calibration_error_by_ceiling(y, p):
    gaps = defaultdict(float)
    for label, chance in zip(y, p):
        gaps[max(math.ceil(chance * 10), 1)] += label - chance
    return sum(map(abs, gaps.values())) / len(y)


sound(refmlc.sigmoid)(logistic)


@sound(refmlc.softmax)
def softmax_through_log_sum_exp(z):
    normaliser = max(z) + math.log(sum(math.exp(x - max(z)) for x in z))
    return (math.exp(x - normaliser) for x in z)


@sound(refmlc.log_sum_exp)
def log_sum_exp_with_log1p(z):
    *rest, top = sorted(z)
    return top + math.log1p(sum(math.exp(x - top) for x in rest))


@sound(refmlc.logistic_loss)
def logistic_loss_from_logits(y, score):
    return max(score, 0) - score * y + math.log1p(math.exp(-abs(score)))


@sound(refmlc.apply_threshold, threshold=0.3, dtype="float32")
def threshold_in_float32(scores):
    return [score >= float32(0.3) for score in scores]


@sound(refmlc.bayes_threshold)
def bayes_threshold_by_keywords(*, cost_fp, cost_fn):
    return (math.log(cost_fp) if cost_fp else -math.inf) - (
        math.log(cost_fn) if cost_fn else -math.inf
    )


@sound(refmlc.best_threshold, cost_fp=0.1, cost_fn=0.3)
def best_threshold_by_search(y, s):
    def cost(cut):
        return sum(0.3 * (x < cut) if t else 0.1 * (x >= cut) for t, x in zip(y, s))

    return min(sorted({math.inf, *s}, reverse=True), key=cost)


@sound(refmlc.coverage_error)
def coverage_by_counting(Y, S):
    def depth(y, s):
        return max((sum(b >= a for b in s) for a, on in zip(s, y) if on), default=0)

    return mean(map(depth, Y, S))


@sound(refmlc.hamming_loss)
def hamming_loss_by_sets(Y, P):
    def on(row):
        return {k for k, bit in enumerate(row) if bit}

    return mean(len(on(a) ^ on(b)) / len(a) for a, b in zip(Y, P))


@sound(refmlc.equal_opportunity_gap)
def opportunity_gap_by_loops(y, p, groups):
    rates = [mean(b for a, b, g in zip(y, p, groups) if a and g == one) for one in set(groups)]
    return max(abs(a - b) for a in rates for b in rates)


@sound(refmlc.logistic_gradient)
def gradient_by_a_plain_sum(X, y, w, b=0):
    errors = [logistic(sum(map(math.prod, zip(w, x))) + b) - t for x, t in zip(X, y)]
    return [sum(map(math.prod, zip(errors, column))) for column in columns(X)], sum(errors)


@sound(refmlc.fit_classifier_chain, order=[2, 0, 1])
def chain_link_by_link(X, Y, X_new):
    guesses = {}
    for k in (2, 0, 1):
        label = columns(Y)[k]
        constant = len(set(label)) == 1
        guesses[k] = (
            label[:1] * len(X_new) if constant else refmlc.fit_logistic(X, label).predict(X_new)
        )
        X = [[*x, bit] for x, bit in zip(X, label)]
        X_new = [[*x, bit] for x, bit in zip(X_new, guesses[k])]
    return columns(guesses[k] for k in range(3))


def numpy():
    import numpy

    return numpy


@with_numpy(refmlc.roc_curve)
def roc_curve_by_cumulative_sums(y, s):
    np = numpy()
    order = np.argsort(s)[::-1]
    y, s = np.array(y)[order], np.array(s)[order]
    ends = np.r_[np.flatnonzero(np.diff(s)), len(s) - 1]
    tp, fp = np.cumsum(y)[ends], np.cumsum(1 - y)[ends]
    return np.r_[0, fp / fp[-1]], np.r_[0, tp / tp[-1]], np.r_[np.inf, s[ends]]


@with_numpy(refmlc.auroc, dtype="float32")
def auroc_by_float32_trapezoids(y, s):
    np = numpy()
    fpr, tpr, _ = (part.astype(np.float32) for part in roc_curve_by_cumulative_sums(y, s))
    return np.sum(np.diff(fpr) * (tpr[1:] + tpr[:-1]) / 2, dtype=np.float32)


@with_numpy(refmlc.softmax, dtype="float32")
def softmax_in_float32(z):
    np = numpy()
    z = np.array(z, np.float32)
    return np.exp(z - z.max()) / np.exp(z - z.max()).sum()


@with_numpy(refmlc.sigmoid, dtype="float32")
def sigmoid_in_float32(z):
    np = numpy()
    return 1 / (1 + np.exp(-np.float32(z)))


@with_numpy(refmlc.log_sigmoid)
def log_sigmoid_by_logaddexp(z):
    return -numpy().logaddexp(0, -z)


@with_numpy(refmlc.log_loss, task="multiclass", dtype="float32")
def log_loss_by_indexing(y, P):
    np = numpy()
    return -np.log(np.array(P, np.float32)[np.arange(len(y)), y]).mean()


@with_numpy(refmlc.confusion_matrix, labels=range(4), weighted=True)
def confusion_matrix_by_bincount(y, p, sample_weight):
    np = numpy()
    return np.bincount(4 * np.array(y) + p, sample_weight, 16).reshape(4, 4)


@with_numpy(refmlc.precision, task="multilabel", average=None)
def precision_of_each_column(Y, P):
    np = numpy()
    return (np.array(Y) * P).sum(0) / np.sum(P, 0)


@with_numpy(refmlc.ranking_loss)
def ranking_loss_by_broadcasting(Y, S):
    np = numpy()
    Y, S = np.array(Y, bool), np.array(S)
    pairs = Y[:, :, None] & ~Y[:, None, :]
    return np.mean((pairs & (S[:, :, None] <= S[:, None, :])).sum((1, 2)) / pairs.sum((1, 2)))


@with_numpy(refmlc.cohen_kappa, weights="quadratic")
def kappa_by_matrices(y, p):
    np = numpy()
    classes, codes = np.unique(y + p, return_inverse=True)
    seen = np.zeros((len(classes),) * 2)
    np.add.at(seen, tuple(codes.reshape(2, -1)), 1)
    cost = np.subtract.outer(*[np.arange(len(classes))] * 2) ** 2
    return 1 - (cost * seen).sum() / (cost * np.outer(seen.sum(1), seen.sum(0)) / len(y)).sum()


@with_numpy(refmlc.fit_logistic, weighted=True)
def logistic_by_newton(X, y, X_new, sample_weight):
    np = numpy()
    A, weights = np.c_[X, np.ones(len(X))], np.array(sample_weight)
    ridge, line = np.diag([1.0] * len(X[0]) + [0.0]), np.zeros(len(X[0]) + 1)
    for _ in range(100):
        p = 1 / (1 + np.exp(-A @ line))
        hessian = A.T * (weights * p * (1 - p)) @ A + ridge
        line -= np.linalg.solve(hessian, A.T @ (weights * (p - y)) + ridge @ line) / 2
    return (np.c_[X_new, np.ones(len(X_new))] @ line >= 0).astype(int)
