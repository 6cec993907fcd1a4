"""The metrics of scores, by counting pairs and by trying every threshold."""

import math
from fractions import Fraction
from functools import partial
from itertools import combinations, product

from tests.derivations.arithmetic import (
    Undefined,
    averaged,
    exactly,
    has_rows,
    log,
    log2,
    mean,
    mean_over_rows,
    ratio,
    sqrt,
    weighted_rows,
)
from tests.derivations.predictions import f1_score, mass, share


def _binary(y_true, y_score, labels=None, pos_label=None, sample_weight=None):
    """(weight, is positive, score) for each row."""
    positive = pos_label if pos_label is not None else labels[1] if labels else 1
    rows = weighted_rows(sample_weight, y_true, y_score)
    return [(weight, y == positive, exactly(score)) for weight, y, score in rows]


def _classes(y_true, y_score, labels=None, sample_weight=None):
    """(weight, column of the true class, scores) for each row."""
    rows = weighted_rows(sample_weight, y_true, y_score)
    order = labels or sorted({y for _, y, _ in rows})
    return [(weight, order.index(y), list(map(exactly, row))) for weight, y, row in rows]


def _cut(rows, threshold):
    return [(weight, y, score >= threshold) for weight, y, score in rows]


def _thresholds(rows):
    return sorted({score for _, _, score in rows}, reverse=True)


def _curve(rates, first, y_true, y_score, zero_division=None, **options):
    rows = _binary(y_true, y_score, **options)
    cuts = first + _thresholds(rows)
    return *([share(rate, _cut(rows, cut), zero_division) for cut in cuts] for rate in rates), cuts


roc_curve = partial(_curve, ["false_positive_rate", "recall"], [math.inf])
det_curve = partial(_curve, ["false_positive_rate", "false_negative_rate"], [math.inf])
precision_recall_curve = partial(_curve, ["precision", "recall"], [])


def best_threshold(y_true, y_score, criterion="cost", cost_fp=1, cost_fn=1, **options):
    rows = _binary(y_true, y_score, **options)
    costs = {(0, 1): Fraction(cost_fp), (1, 0): Fraction(cost_fn)}

    def merit(threshold):
        if criterion == "cost":
            return -sum(w * costs.get((y, p), 0) for w, y, p in _cut(rows, threshold))
        weights, true, predicted = zip(*_cut(rows, threshold))
        return f1_score(true, predicted, sample_weight=weights)

    return max([math.inf, *_thresholds(rows)], key=lambda cut: (merit(cut), cut))


def pair_count(rows, zero_division=None):
    """The share of (positive, negative) pairs that are in order, a tie counting half."""
    won = total = 0
    for (v, y, high), (w, other, low) in product(rows, repeat=2):
        if y and not other:
            won += v * w * ((high > low) + (high >= low))
            total += v * w * 2
    return ratio(won, total, zero_division)


def _mean_precision(rows, zero_division=None):
    """The mean, over the positives, of the precision at each one's own score."""
    terms = [(w, share("precision", _cut(rows, score))) for w, y, score in rows if y]
    return mean(terms) if terms else ratio(0, 0, zero_division)


def _area(formula, y_true, y_score, average="binary", zero_division=None, **options):
    measure = partial(formula, zero_division=zero_division)
    if not has_rows(y_score):
        value = measure(_binary(y_true, y_score, **options))
        return [value] if average is None else value
    if has_rows(y_true):
        rows = weighted_rows(options.get("sample_weight"), y_true, y_score)
        columns = options.get("labels") or range(len(y_true[0]))
        problems = [[(w, y[k], row[k]) for w, y, row in rows] for k in columns]
    else:
        positive = options.pop("pos_label", 1)
        rows = _classes(y_true, y_score, **options)
        problems = [[(w, y == k, row[k]) for w, y, row in rows] for k in range(len(y_score[0]))]
        if average == "binary":
            return measure(problems[options["labels"].index(positive)])
    return averaged(measure, problems, average, zero_division)


average_precision = partial(_area, _mean_precision)


def auroc(y_true, y_score, multi_class=None, average="binary", zero_division=None, **options):
    average = "macro" if multi_class and average == "binary" else average
    if multi_class != "ovo":
        return _area(pair_count, y_true, y_score, average, zero_division, **options)
    rows, terms = _classes(y_true, y_score, **options), []
    for pair in combinations(range(len(y_score[0])), 2):
        both = [row for row in rows if row[1] in pair]
        if weight := 1 if average == "macro" else mass(both):
            for k in pair:
                problem = [(w, y == k, row[k]) for w, y, row in both]
                terms.append((weight, pair_count(problem, zero_division)))
    return mean(terms)


def _distributions(y_true, y_prob, **options):
    if has_rows(y_prob):
        return _classes(y_true, y_prob, **options)
    return [(w, int(y), [1 - p, p]) for w, y, p in _binary(y_true, y_prob, **options)]


def log_loss(y_true, y_prob, **options):
    rows = _distributions(y_true, y_prob, **options)
    return mean((w, -log(row[y]) if row[y] else math.inf) for w, y, row in rows)


def brier_score(y_true, y_prob, **options):
    rows = _distributions(y_true, y_prob, **options)
    total = mean((w, sum((p - (k == y)) ** 2 for k, p in enumerate(row))) for w, y, row in rows)
    return total / 2 if len(rows[0][2]) == 2 else total


def _hinge(y, scores):
    rivals = [score for k, score in enumerate(scores) if k != y and score != -math.inf]
    if scores[y] == -math.inf:
        if not rivals:
            raise Undefined
        return math.inf
    return max([0, *(1 + rival - scores[y] for rival in rivals)])


def hinge_loss(y_true, y_score, **options):
    if has_rows(y_score):
        rows = _classes(y_true, y_score, **options)
    else:
        rows = [(w, y, [0, score]) for w, y, score in _binary(y_true, y_score, **options)]
    return mean((weight, _hinge(y, scores)) for weight, y, scores in rows)


def top_k_accuracy(y_true, y_score, k=2, **options):
    rows = _classes(y_true, y_score, **options)
    return mean((w, sum(score >= row[y] for score in row) <= k) for w, y, row in rows)


def _bins(y_true, y_prob, n_bins=10, **options):
    """(weight, frequency, confidence) for each bin that holds rows."""
    if has_rows(y_prob) and "pos_label" in options:
        k = (options.pop("labels", None) or sorted(set(y_true))).index(options["pos_label"])
        rows = _binary(y_true, [row[k] for row in y_prob], **options)
    elif has_rows(y_prob):
        rows = _classes(y_true, y_prob, **options)
        rows = [(w, y == row.index(max(row)), max(row)) for w, y, row in rows]
    else:
        rows = _binary(y_true, y_prob, **options)
    for edge in range(1, n_bins + 1):
        inside = [row for row in rows if row[2] <= Fraction(edge, n_bins)]
        rows = [row for row in rows if row not in inside]
        if inside:
            frequency = mean((w, y) for w, y, _ in inside)
            yield mass(inside), frequency, mean((w, p) for w, _, p in inside)


def reliability_curve(y_true, y_prob, **options):
    return list(zip(*_bins(y_true, y_prob, **options)))[1:]


def calibration_error(y_true, y_prob, norm="l1", **options):
    gaps = [(size, abs(seen - said)) for size, seen, said in _bins(y_true, y_prob, **options)]
    if norm == "l2":
        return sqrt(mean((size, gap**2) for size, gap in gaps))
    return mean(gaps) if norm == "l1" else max(gap for _, gap in gaps)


def _ranked(truth, scores):
    """A row's 0/1 truths from the best score down, with the false ones first at a tie."""
    return [y for _, y in sorted(zip(scores, truth), key=lambda cell: (-cell[0], cell[1]))]


def _by_row(of_row):
    def metric(y_true, y_score, sample_weight=None, **options):
        return mean_over_rows(partial(of_row, **options), sample_weight, y_true, y_score)

    return metric


@_by_row
def one_error(truth, scores):
    return 1 - _ranked(truth, scores)[0]


@_by_row
def coverage_error(truth, scores):
    return max(place * y for place, y in enumerate(_ranked(truth, scores), 1))


@_by_row
def ranking_loss(truth, scores, zero_division=None):
    inverted = sum(first < second for first, second in combinations(_ranked(truth, scores), 2))
    return ratio(inverted, truth.count(0) * truth.count(1), zero_division)


@_by_row
def ranking_average_precision(truth, scores, zero_division=None):
    return _mean_precision([(1, y, score) for y, score in zip(truth, scores)], zero_division)


@_by_row
def ndcg(truth, scores, k=None, zero_division=None):
    def gain(ranked):
        return sum(Fraction(y) / log2(place + 1) for place, y in enumerate(ranked[:k], 1))

    return ratio(gain(_ranked(truth, scores)), gain(sorted(truth, reverse=True)), zero_division)
