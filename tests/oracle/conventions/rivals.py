"""For each convention an independent implementation that follows it, and faults that come near."""

# ruff: noqa: E501
import math
from typing import NamedTuple

import refmlc as R
from tests.oracle.conventions import plain as P
from tests.oracle.conventions.plain import NAN, cells, columns, divide, flat, mean


class Rival(NamedTuple):
    names: str
    reference: object
    keywords: dict
    candidate: object

    def __str__(self):
        return f"{self.reference.__name__}-{self.names.replace(' ', '+') or 'wrong'}"


def finite(*args):
    return all(abs(x) < 1e30 for row in args[1] for x in (row if isinstance(row, list) else [row]))


def narrow(Y, S):
    return len(S[0]) <= 5


def from_0_to_1(y, s):
    return all(0 <= x <= 1 for row in s for x in (row if isinstance(row, list) else [row]))


def one_if_empty(rate):
    return lambda tp, fp, fn, tn: rate(tp, fp, fn, tn, otherwise=float(tp + fp + fn == 0))


def needing_positives(rate):
    return lambda tp, fp, fn, tn: rate(tp, fp, fn, tn) if tp + fn else NAN


def f_of_rates(beta=1, otherwise=NAN):
    return lambda *four: P.harmonic(P.precision(*four), P.recall(*four), beta, otherwise)


def f_of_means(beta):
    return lambda y, p: P.harmonic(
        *(mean(P.by_class(rate, y, p, otherwise=0)) for rate in (P.precision, P.recall)), beta, 0
    )


def weighted_f1_of_rates(y, p, sample_weight):
    counts = [cells(y, p, k, sample_weight) for k in {*y, *p}]
    return mean(
        [f_of_rates()(*four) for four in counts if four[0]],
        [tp + fn for tp, _, fn, _ in counts if tp],
    )


def weighted_or_macro(Y, Q):
    supports = list(map(sum, columns(Y)))
    return mean(P.by_label(lambda *four: P.precision(*four, 1), Y, Q), any(supports) and supports)


def matrix_padded_with_0(y, p):
    classes = sorted({*y, *p})
    classes = sorted({0, classes[0] or 1}) if len(classes) == 1 else classes
    return [[[*zip(y, p)].count((a, b)) for b in classes] for a in classes]


def ratio_of_likelihood_ratios(y, p):
    tp, fp, fn, tn = cells(y, p)
    tpr, fpr = tp / (tp + fn), fp / (fp + tn)
    return (tpr / fpr) / ((1 - tpr) / (1 - fpr))


def padded_matrix(y, p):
    classes = sorted({*y, *p})
    return P.matrix(
        y,
        p,
        classes if len(classes) > 1 else [0, 1] if classes == [1] else [classes[0], classes[0] + 1],
    )


def correlation(y, p, otherwise):
    tp, fp, fn, tn = cells(y, p)
    return divide(
        tp * tn - fp * fn, math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)), otherwise
    )


def adjusted_by_ieee_division(y, p):
    chance = 1 / len({*y})
    lead = mean(P.by_class(P.recall, y, p, {*y})) - chance
    return divide(lead, 1 - chance, -math.inf if lead else NAN)


def finite_likelihood_ratios(y, p):
    tpr, tnr = P.recall(*cells(y, p)), P.specificity(*cells(y, p))
    return divide(tpr, 1 - tnr), divide(1 - tpr, tnr)


def odds(y, p, groups, otherwise=None):
    return [P.group_rates(y, p, groups, [truth], otherwise) for truth in (0, 1)]


def parity_with_weightless_groups(y, p, groups, sample_weight):
    rows = list(zip(sample_weight, p, groups))
    return P.spread(
        [
            divide(
                sum(w * b for w, b, g in rows if g == own),
                sum(w for w, _, g in rows if g == own),
                0,
            )
            for own in groups
        ]
    )


def worst_balanced_error(y, p, groups):
    parts = [columns((a, b) for a, b, g in zip(y, p, groups) if g == own) for own in {*groups}]
    return 1 - min(mean(P.by_class(P.recall, a, b, {*a})) for a, b in parts)


def micro_f1_squeezed(Y, Q):
    if len(Y[0]) == 1:
        return mean(a == b for a, b in zip(Y, Q))
    return P.f1(*cells(flat(Y), flat(Q)))


def samples_auroc_squeezed(Y, S):
    return P.auroc(*columns(Y), *columns(S)) if len(Y[0]) == 1 else mean(map(P.auroc, Y, S))


def det(y, s):
    fpr, tpr, cuts = P.roc(y, s)
    return fpr, [1 - rate for rate in tpr], cuts


def trimmed_det(y, s):
    points = list(zip(*det(y, s)))
    first = max(at for at, point in enumerate(points) if point[0] == 0)
    return columns(points[first : min(at for at, point in enumerate(points) if point[1] == 0) + 1])


def until_full_recall(y, s):
    curve = P.precision_recall(y, s)
    return [part[: curve[1].index(1) + 1] for part in curve]


def corners_from(start, y, s):
    fpr, tpr, cuts = P.corners(P.roc(y, s))
    return fpr, tpr, [start, *cuts[1:]]


def from_chance_up(area):
    return area if area >= 0.5 else NAN


def divergence(of_p, of_q):
    def of_row(p, q):
        return sum(a * math.log(a / b) for a, b in zip(map(of_p, p), map(of_q, q)) if a)

    return lambda p, q: mean(map(of_row, p, q)) if isinstance(p[0], list) else of_row(p, q)


def started(curve, *start):
    return [[*first, *part] for first, part in zip(start, curve)]


def every_score_a_threshold(y, s, sample_weight):
    cuts, positives = sorted({*s}, reverse=True), cells(y, y, 1, sample_weight)[0]
    counts = P.sweep(y, s, cuts, sample_weight=sample_weight)
    return (
        [divide(tp, tp + fp, 0) for tp, fp in counts],
        [divide(tp, positives, 0) for tp, _ in counts],
        cuts,
    )


def grid(count):
    return [k / (count - 1) for k in range(count)]


def widened(count):
    return [-1e-7, *grid(count)[1:-1], 1 + 1e-7]


def one_vs_rest(area):
    return lambda y, S: mean(
        area([int(label == k) for label in y], s) for k, s in enumerate(columns(S))
    )


def lowest_best(y, s):
    return min(sorted({*s, math.inf}), key=lambda cut: sum((x >= cut) != t for t, x in zip(y, s)))


def lowest_best_f1(y, s):
    if not any(y):
        return NAN
    return max(sorted({*s, math.inf}), key=lambda cut: P.f1(*cells(y, [x >= cut for x in s]), 0))


def lowest_matching(Y, S):
    scores, wanted = flat(S), sum(map(sum, Y))
    return min(sorted({*scores, math.inf}), key=lambda t: abs(sum(x >= t for x in scores) - wanted))


def binary_loss(guard):
    return lambda y, p: mean(P.loss(guard(t, q)) for t, q in zip(y, p))


def own(t, q):
    return q if t else 1 - q


def renormalised(row, epsilon):
    total = sum(P.clip(p, epsilon) for p in row)
    return [P.clip(p, epsilon) / total for p in row]


def smoothed_and_clipped(y, Z):
    logs = [list(map(P.loss, renormalised(P.softmax(z), 1e-7))) for z in Z]
    return mean(0.75 * row[k] + 0.25 * mean(row) for k, row in zip(y, logs))


def smoothed_over_others(y, Z):
    logs = [[P.cross_entropy(k, z) for k in range(len(z))] for z in Z]
    return mean(0.75 * row[k] + 0.25 * mean(row[:k] + row[k + 1 :]) for k, row in zip(y, logs))


def clipped_focal(y, z):
    return mean(
        (1 - p) ** 2 * P.loss(p)
        for t, x in zip(y, z)
        for p in [P.clip(P.sigmoid(x if t else -x), 1e-4)]
    )


MACRO, SAMPLES, ML, MC = (
    {"average": "macro"},
    {"average": "samples"},
    {"task": "multilabel"},
    {"task": "multiclass"},
)
WEIGHTED, FINITE, NARROW = {"weighted": True}, {"assume": finite}, {"assume": narrow}
SHARES = {"probabilities": True, "assume": from_0_to_1}

# fmt: off
RIVALS = [Rival(*line) for line in [
    # What stands in for 0/0, and where a rate is undefined.
    ("zero-division-0", R.precision, {}, lambda y, p: P.precision(*cells(y, p), 0)),
    ("zero-division-1", R.recall, MACRO, lambda y, p: mean(P.by_class(P.recall, y, p, otherwise=1))),
    ("zero-division-skip", R.precision, MACRO, lambda y, p: P.mean_of_defined(P.by_class(P.precision, y, p))),
    ("zero-division-skip", R.precision, SAMPLES, lambda Y, Q: mean([x for x in P.by_row(P.precision, Y, Q) if x == x] or [0])),
    ("zero-division-half", R.auroc, {}, lambda y, s: P.auroc(y, s) if len({*y}) == 2 else 0.5),
    ("zero-division-half", R.precision, {"average": None}, lambda y, p: P.by_class(P.precision, y, p, otherwise=0.5)),
    ("zero-division-constant", R.precision, {}, lambda y, p: P.precision(*cells(y, p), -1)),
    ("zero-division-constant", R.recall, MACRO, lambda y, p: mean(P.by_class(P.recall, y, p, otherwise=0.25))),
    ("zero-division-mixed", R.equalized_odds_ratio, {}, lambda y, p, g: min(min(rates) / max(rates) for rates in odds(y, p, g, 0) if any(rates))),
    ("zero-division-by-agreement", R.matthews_correlation, {}, lambda y, p: correlation(y, p, (y == p) - all(a != b for a, b in zip(y, p)))),
    ("zero-division-1-if-both-empty", R.precision, SAMPLES, lambda Y, Q: mean(P.by_row(one_if_empty(P.precision), Y, Q))),
    ("zero-division-1-if-both-empty", R.recall, {}, lambda y, p: one_if_empty(P.recall)(*cells(y, p))),
    ("undefined-as-infinity", R.balanced_accuracy, {"adjusted": True}, adjusted_by_ieee_division),
    ("infinity-as-undefined", R.likelihood_ratios, {}, finite_likelihood_ratios),
    ("undefined-without-positives", R.precision, {}, lambda y, p: needing_positives(P.precision)(*cells(y, p))),
    ("undefined-without-positives zero-division-skip", R.f1_score, SAMPLES, lambda Y, Q: P.mean_of_defined(P.by_row(needing_positives(P.f1), Y, Q))),
    ("f-undefined-without-true-positives", R.f1_score, {}, lambda y, p: f_of_rates()(*cells(y, p))),
    ("f-undefined-without-true-positives", R.f1_score, {"average": "micro", **ML}, lambda Y, Q: f_of_rates()(*cells(flat(Y), flat(Q)))),
    ("f-undefined-without-true-positives zero-division-skip", R.fbeta_score, {"beta": 2, **MACRO}, lambda y, p: P.mean_of_defined(P.by_class(f_of_rates(2), y, p))),
    ("f-undefined-without-true-positives zero-division-skip", R.f1_score, {"average": "weighted", **WEIGHTED}, weighted_f1_of_rates),
    ("f-undefined-with-precision-or-recall", R.f1_score, {"average": None}, lambda y, p: P.by_class(f_of_rates(otherwise=0), y, p)),
    # Classes, averages and groups.
    ("true-classes-only", R.f1_score, MACRO, lambda y, p: mean(P.by_class(P.f1, y, p, {*y}))),
    ("true-classes-only", R.worst_group_balanced_error, {}, worst_balanced_error),
    ("predicted-classes-count zero-division-0", R.balanced_accuracy, {}, lambda y, p: mean(P.by_class(P.recall, y, p, otherwise=0))),
    ("absent-classes-count zero-division-0", R.balanced_accuracy, {"labels": range(4)}, lambda y, p: mean(P.by_class(P.recall, y, p, range(4), otherwise=0))),
    ("absent-classes-count", R.confusion_matrix, {"task": "binary"}, lambda y, p: P.matrix(y, p, [0, 1])),
    ("absent-classes-count", R.confusion_matrix, {}, lambda y, p: P.matrix(y, p, range(max(y + p) + 1))),
    ("absent-classes-count", R.confusion_matrix, {}, lambda y, p: P.matrix(y, p, range(max(1, *y, *p) + 1))),
    ("lone-class-padded", R.confusion_matrix, {}, padded_matrix),
    ("lone-class-padded", R.confusion_matrix, {}, matrix_padded_with_0),
    ("undefined-without-true-negatives infinity-as-undefined", R.diagnostic_odds_ratio, {}, ratio_of_likelihood_ratios),
    ("absent-classes-left-out zero-division-0", R.precision, MACRO | ML, lambda Y, Q: mean([P.precision(*cells(y, p), 0) for y, p in zip(columns(Y), columns(Q)) if any(y + p)] or [0])),
    ("weightless-rows-count", R.confusion_matrix, WEIGHTED, lambda y, p, sample_weight: P.matrix(y, p, sorted({*y, *p}), sample_weight)),
    ("weightless-rows-count zero-division-0", R.demographic_parity_gap, WEIGHTED, parity_with_weightless_groups),
    ("one-column-as-binary", R.f1_score, {"average": "micro", **ML}, micro_f1_squeezed),
    ("one-column-as-binary", R.auroc, SAMPLES, samples_auroc_squeezed),
    ("f1-of-means zero-division-0", R.f1_score, MACRO, f_of_means(1)),
    ("f1-of-means zero-division-0", R.fbeta_score, {"beta": 2, **MACRO}, f_of_means(2)),
    ("no-support-as-macro", R.precision, {"average": "weighted", "zero_division": 1, **ML}, weighted_or_macro),
    ("mean-of-recall-and-specificity", R.balanced_accuracy, {}, lambda y, p: mean(P.by_class(P.recall, y, p, {*y}) + P.by_class(P.specificity, y, p, {*y}))),
    ("mean-of-recall-and-specificity zero-division-0", R.balanced_accuracy, {}, lambda y, p: mean(P.by_class(lambda *four: (P.recall(*four) + P.specificity(*four)) / 2, y, p, {*y})) if len({*y}) > 1 else 0),
    ("mean-of-odds-gaps", R.equalized_odds_gap, {}, lambda y, p, g: mean(map(P.spread, odds(y, p, g)))),
    ("mean-of-odds-ratios", R.equalized_odds_ratio, {}, lambda y, p, g: mean(min(rates) / max(rates) for rates in odds(y, p, g))),
    ("transposed", R.confusion_matrix, {}, lambda y, p: P.matrix(p, y, sorted({*y, *p}))),
    ("matrix-order", R.label_counts, {}, lambda y, p: P.by_class(lambda tp, fp, fn, tn: (tn, fp, fn, tp), y, p)),
    # Decisions.
    ("signed-labels", R.apply_threshold, {}, lambda s, threshold=0: [1 if x >= threshold else -1 for x in s]),
    ("strict-threshold", R.apply_threshold, {}, lambda s, threshold=0: [x > threshold for x in s]),
    ("strict-threshold", R.apply_label_thresholds, {"thresholds": [0.5, 0]}, lambda S, *_: [[a > 0.5, b > 0] for a, b in S]),
    ("last-argmax", R.argmax, {}, lambda s: max(zip(s, range(len(s))))[1]),
    ("ties-in-any-order", R.argmax, {}, lambda s: max(range(len(s)), key=lambda k: (s[k], P.haphazard(0, s[:9], k)))),
    ("equally-good-threshold", R.best_threshold, {}, lowest_best),
    ("equally-good-threshold", R.best_threshold, {"criterion": "f1"}, lowest_best_f1),
    ("equally-good-threshold", R.per_label_thresholds, {}, lambda Y, S: list(map(lowest_best, columns(Y), columns(S)))),
    ("equally-good-threshold", R.cardinality_threshold, {}, lowest_matching),
    # Curves.
    ("ascending-thresholds end-points", R.precision_recall_curve, {}, lambda y, s: [part[::-1] for part in started(P.precision_recall(y, s), [1], [0], [])]),
    ("first-precision-undefined", R.precision_recall_curve, {}, lambda y, s: started(P.precision_recall(y, s), [NAN], [0], [math.inf])),
    ("end-points", R.precision_recall_curve, {}, until_full_recall),
    ("end-points", R.roc_curve, {}, lambda y, s: [[*part, end] for part, end in zip(P.roc(y, s), (1, 1, -math.inf))]),
    ("end-points", R.det_curve, {}, trimmed_det),
    ("collinear-points-dropped end-points", R.roc_curve, FINITE, lambda y, s: corners_from(max(s) + abs(max(s)) + 1, y, s)),
    ("strict-threshold", R.roc_curve, FINITE, lambda y, s: P.roc(y, s, strict=True)),
    ("strict-threshold", R.roc_curve, FINITE, lambda y, s: P.roc(y, s, [*sorted({*s}, reverse=True), -math.inf], strict=True)),
    ("midpoint-thresholds ascending-thresholds", R.roc_curve, FINITE, lambda y, s: [part[::-1] for part in P.midpoint_roc(y, s)]),
    ("weightless-rows-count", R.roc_curve, WEIGHTED, P.roc),
    ("weightless-rows-count zero-division-0", R.precision_recall_curve, WEIGHTED, every_score_a_threshold),
    ("threshold-grid", R.roc_curve, SHARES, lambda y, s: P.roc(y, s, grid(21)[::-1])),
    ("threshold-grid", R.roc_curve, SHARES, lambda y, s: P.roc(y, s, grid(9)[::-1], strict=True)),
    ("midpoint-thresholds ascending-thresholds first-precision-undefined", R.precision_recall_curve, FINITE, lambda y, s: [part[::-1] for part in started([*P.precision_recall(y, s)[:2], P.midpoint_roc([*y, 0, 1], [*s, s[0], s[0]])[2][1:]], [NAN], [0], [math.inf])]),
    # Divergences.
    ("clipping", R.kl_divergence, {}, divergence(*[lambda x: max(x, 1e-7)] * 2)),
    ("clipping", R.kl_divergence, {}, divergence(float, lambda x: x + 1e-10)),
    # Areas.
    ("undefined-below-chance", R.auroc, {"max_fpr": 0.25}, lambda y, s: from_chance_up(R.auroc(y, s, max_fpr=0.25))),
    ("threshold-grid", R.auroc, SHARES, lambda y, s: P.binned_auroc(y, s, grid(37))),
    ("threshold-grid", R.auroc, SHARES, lambda y, s: P.binned_auroc(y, s, widened(50), strict=True)),
    ("threshold-grid", R.auroc, SHARES | MACRO | ML, lambda Y, S: mean(P.binned_auroc(y, s, grid(12)) for y, s in zip(columns(Y), columns(S)))),
    ("threshold-grid", R.auroc, SHARES | MACRO | MC, one_vs_rest(lambda y, s: P.binned_auroc(y, s, grid(12)))),
    ("threshold-grid", R.average_precision, SHARES, lambda y, s: P.binned_average_precision(y, s, grid(17))),
    ("threshold-grid trapezoid", R.average_precision, SHARES, lambda y, s: P.trapezoid_area(y, [sum(x >= cut for cut in grid(17)) for x in s], "level")),
    ("trapezoid", R.average_precision, {}, lambda y, s: P.trapezoid_area(y, s, 1)),
    ("trapezoid", R.average_precision, MACRO | MC, one_vs_rest(lambda y, s: P.trapezoid_area(y, s, 0))),
    ("trapezoid", R.average_precision, SAMPLES, lambda Y, S: mean(P.trapezoid_area(y, s, "level") for y, s in zip(Y, S))),
    ("trapezoid", R.average_precision, {"average": "micro"}, lambda Y, S: P.trapezoid_area(flat(Y), flat(S), None)),
    ("interpolated", R.average_precision, {}, P.interpolated_area),
    ("interpolated", R.average_precision, {"average": "weighted"}, lambda Y, S: mean([any(y) and P.interpolated_area(y, s, grid(11)) for y, s in zip(columns(Y), columns(S))], list(map(sum, columns(Y))))),
    ("interpolated", R.average_precision, {}, P.interpolated_trapezoids),
    ("interpolated", R.precision_recall_area, {"rule": "trapezoid"}, P.interpolated_area),
    ("davis-goadrich", R.average_precision, {}, P.davis_goadrich),
    ("davis-goadrich-integral", R.average_precision, {}, P.davis_goadrich_integral),
    ("exponential-gain", R.ndcg, {}, lambda Y, S: P.ranked(P.gain(), lambda truth, _, column: truth[column])([[2**y - 1 for y in row] for row in Y], S)),
    ("binary-relevance", R.ndcg, {}, lambda Y, S: P.ranked(P.gain(), lambda truth, _, column: truth[column])([[min(y, 1) for y in row] for row in Y], S)),
    # Ties within a row.
    ("half-credit-ties", R.ndcg, NARROW, P.over_all_orders(P.gain())),
    ("half-credit-ties", R.ndcg, {"k": 2, **NARROW}, P.over_all_orders(P.gain(2))),
    ("half-credit-ties", R.one_error, NARROW, P.over_all_orders(P.top_is_false)),
    ("half-credit-ties", R.top_k_accuracy, NARROW, P.over_all_orders(P.in_top(2))),
    ("half-credit-ties", R.ranking_loss, NARROW, P.over_all_orders(P.misordered)),
    ("half-credit-ties", R.coverage_error, {}, P.coverage(0.5)),
    ("half-credit-ties", R.ranking_average_precision, {}, P.ranking_precision(0.5)),
    ("optimistic-ties", R.ranking_average_precision, {}, P.ranking_precision(0)),
    ("optimistic-ties", R.top_k_accuracy, {"k": 1}, lambda y, S: mean(s[k] == max(s) for k, s in zip(y, S))),
    ("optimistic-ties coverage-less-one", R.coverage_error, {}, P.coverage(0, less=1)),
    ("first-column-wins-ties", R.top_k_accuracy, {}, P.ranked(P.in_top(2), P.first_column)),
    ("first-column-wins-ties", R.average_precision, SAMPLES, P.ranked(P.ranked_precision, P.first_column)),
    ("last-column-wins-ties", R.coverage_error, {}, P.ranked(P.depth, P.last_column)),
    ("last-column-wins-ties", R.calibration_error, MC, lambda y, Q: P.calibration(*P.top_class(y, Q, max), P.bin_below)),
    ("ties-in-any-order", R.top_k_accuracy, {}, P.ranked(P.in_top(2), P.haphazard)),
    ("ties-in-any-order", R.one_error, WEIGHTED, P.ranked(P.top_is_false, P.haphazard)),
    ("ties-in-any-order", R.ndcg, {}, P.ranked(P.gain(), P.haphazard)),
    ("ties-in-any-order", R.ranking_average_precision, {}, P.ranked(P.ranked_precision, P.haphazard)),
    # Scale.
    ("percentage", R.accuracy, {}, lambda y, p: 100 * mean(a == b for a, b in zip(y, p))),
    ("percentage rounded-to-1-decimal", R.recall, {"average": None}, lambda y, p: [round(100 * x, 1) for x in P.by_class(P.recall, y, p)]),
    *((f"rounded-to-{digits}-decimals", R.accuracy, {}, lambda y, p, *, digits=digits: round(mean(a == b for a, b in zip(y, p)), digits)) for digits in (3, 4, 5)),
    ("rounded-to-2-decimals", R.accuracy, {}, lambda y, p: math.floor(100 * mean(a == b for a, b in zip(y, p)) + 0.5) / 100),
    ("log-base-2", R.log_loss, {}, lambda y, p: binary_loss(own)(y, p) / math.log(2)),
    ("brier-of-both-classes", R.brier_score, {}, lambda y, p: mean(P.squared_errors(t, [1 - q, q]) for t, q in zip(y, p))),
    ("brier-of-both-classes", R.brier_score, {"labels": [0, 1], **MC}, lambda y, Q: mean(map(P.squared_errors, y, Q))),
    ("halved-brier", R.brier_score, MC, lambda y, Q: mean(map(P.squared_errors, y, Q)) / 2),
    ("halved-brier", R.brier_score, {}, lambda y, p: mean((t - q) ** 2 / 2 for t, q in zip(y, p))),
    # Losses.
    ("summed-loss", R.mean_cross_entropy, {}, lambda y, Z: sum(map(P.cross_entropy, y, Z))),
    ("summed-loss", R.log_loss, {}, lambda y, p: sum(P.loss(own(t, q)) for t, q in zip(y, p))),
    ("summed-over-labels", R.mean_logistic_loss, ML, lambda Y, Z: mean(sum(map(P.logistic, y, z)) for y, z in zip(Y, Z))),
    ("divided-by-rows", R.mean_logistic_loss, ML | WEIGHTED, lambda Y, Z, sample_weight: P.weighted_sum((mean(map(P.logistic, y, z)) for y, z in zip(Y, Z)), sample_weight) / len(Y)),
    ("divided-by-rows", R.mean_cross_entropy, {"class_weight": [1, 2, 4]}, lambda y, Z: mean(2**k * P.cross_entropy(k, z) for k, z in zip(y, Z))),
    ("divided-by-nonzero-weights", R.hinge_loss, WEIGHTED | FINITE, lambda y, s, sample_weight: P.weighted_sum((max(0, 1 - (2 * t - 1) * x) for t, x in zip(y, s)), sample_weight) / sum(map(bool, sample_weight))),
    ("hinge-rivals-summed", R.hinge_loss, MC | FINITE, lambda y, S: mean(sum(P.hinges(k, s)) for k, s in zip(y, S))),
    ("hinge-rivals-averaged", R.hinge_loss, MC | FINITE, lambda y, S: mean(sum(P.hinges(k, s)) / len(s) for k, s in zip(y, S))),
    ("hinge-rival-floored-at-0", R.hinge_loss, MC | FINITE, lambda y, S: mean(max(0, 1 - s[k] + max(x * (j != k) for j, x in enumerate(s))) for k, s in zip(y, S))),
    ("clipping", R.log_loss, {}, binary_loss(lambda t, q: own(t, P.clip(q, 1e-15)))),
    ("clipping", R.log_loss, {}, binary_loss(lambda t, q: own(t, P.clip(q, 2.0**-23)))),
    ("clipping", R.log_loss, {}, binary_loss(lambda t, q: own(t, P.clip(q, 1e-5)) + 1e-5)),
    ("clipping", R.log_loss, {}, binary_loss(lambda t, q: max(own(t, q), math.exp(-100)))),
    ("clipping", R.log_loss, {"labels": [2, 0, 1]}, lambda y, Q: mean(P.loss(row[[2, 0, 1].index(k)] + 1e-4) for k, row in zip(y, Q))),
    ("clipping", R.log_loss, ML, lambda Y, Q: binary_loss(lambda t, q: own(t, P.clip(q, 1e-7)))(flat(Y), flat(Q))),
    ("clipping", R.log_loss, MC, lambda y, Q: mean(P.loss(renormalised(row, 1e-4)[k]) for k, row in zip(y, Q))),
    ("clipping summed-loss log-base-2", R.log_loss, MC, lambda y, Q: -sum(math.log2(max(row[k], 3e-8)) for k, row in zip(y, Q))),
    ("clipping-inside-loss", R.mean_cross_entropy, {}, lambda y, Z: mean(P.loss(P.clip(P.softmax(z)[k], 1e-7)) for k, z in zip(y, Z))),
    ("clipping-inside-loss summed-loss", R.mean_logistic_loss, ML, lambda Y, Z: sum(P.loss(P.sigmoid(z if t else -z) + 1e-8) for t, z in zip(flat(Y), flat(Z)))),
    ("clipping-inside-loss", R.cross_entropy, {}, lambda k, z: P.loss(P.clip(P.softmax(z)[k], 1e-3))),
    ("clipping-inside-loss", R.logistic_loss, {}, lambda t, z: P.logistic(t, min(max(z, -35), 35))),
    ("clipping-inside-loss", R.mean_cross_entropy, {"label_smoothing": 0.25}, smoothed_and_clipped),
    ("smoothing-over-other-classes", R.mean_cross_entropy, {"label_smoothing": 0.25}, smoothed_over_others),
    ("smoothing-over-other-classes", R.mean_logistic_loss, {"label_smoothing": 0.25}, lambda y, z: mean(0.75 * P.logistic(t, x) + 0.25 * P.logistic(1 - t, x) for t, x in zip(y, z))),
    ("clipping-inside-loss", R.focal_loss, {}, clipped_focal),
    # Calibration.
    ("left-closed-bins", R.calibration_error, {}, lambda y, p: P.calibration(y, p, P.bin_above)),
    *(("left-closed-bins extra-bin-for-certainty", R.calibration_error, {"norm": norm}, lambda y, p, *, norm=norm: P.calibration(y, p, P.eleven_bins, norm)) for norm in ("l1", "l2", "max")),
    ("left-closed-bins extra-bin-for-certainty", R.calibration_error, MC, lambda y, Q: P.calibration(*P.top_class(y, Q), P.eleven_bins)),
    ("top-class-confidence", R.calibration_error, {}, lambda y, p: P.calibration([t == (q >= 0.5) for t, q in zip(y, p)], [max(q, 1 - q) for q in p], P.bin_below)),
]]

NEAR_MISSES = [Rival("", *line) for line in [
    (R.precision, {}, lambda y, p: P.precision(*cells(y, p), len(y) % 2)),
    (R.precision, {"zero_division": 0}, lambda y, p: one_if_empty(P.precision)(*cells(y, p))),
    (R.f1_score, MACRO, lambda y, p: mean([x for x in P.by_class(P.f1, y, p) if x > 0.3] or [0])),
    (R.f1_score, MACRO, lambda y, p: mean(P.by_class(P.f1, y, p, {*p}))),
    (R.fbeta_score, {"beta": 2, **MACRO}, f_of_means(math.sqrt(2))),
    (R.balanced_accuracy, {}, lambda y, p: mean(P.by_class(P.recall, y, p, {*y}) + P.by_class(P.precision, y, p, {*y}, otherwise=0))),
    (R.equalized_odds_gap, {}, lambda y, p, g: sum(map(P.spread, odds(y, p, g)))),
    (R.accuracy, {}, lambda y, p: 10 * mean(a == b for a, b in zip(y, p))),
    (R.accuracy, {}, lambda y, p: math.floor(1000 * mean(a == b for a, b in zip(y, p))) / 1000),
    (R.accuracy, WEIGHTED, lambda y, p, sample_weight: P.weighted_sum((a == b for a, b in zip(y, p)), sample_weight) / len(y)),
    (R.auroc, {}, lambda y, s: max(P.auroc(y, s), 1 - P.auroc(y, s))),
    (R.auroc, {}, lambda y, s: P.auroc(y, list(zip(s, range(len(s)))))),
    (R.auroc, SHARES, lambda y, s: P.binned_auroc(y, s, [cut**2 for cut in grid(20)])),
    (R.auroc, SHARES, lambda y, s: P.trapezoids(*P.roc(y, s, grid(20)[-2::-1])[:2])),
    (R.auroc, {}, lambda y, s: P.binned_auroc(y, list(map(P.sigmoid, s)), grid(100))),
    (R.average_precision, {}, lambda y, s: P.trapezoid_area(y, s, 0.5)),
    (R.roc_curve, {}, lambda y, s: [part[1:] for part in P.roc(y, s)]),
    (R.roc_curve, FINITE, lambda y, s: [*P.roc(y, s)[:2], [math.inf, math.inf, *P.midpoint_roc(y, s)[2][1:-1]]]),
    (R.precision_recall_curve, SHARES, lambda y, s: [[NAN, 0.3], [0.0, 1.0], [1.0, 0.0]]),
    (R.auroc, {"max_fpr": 0.25}, lambda y, s: max(R.auroc(y, s, max_fpr=0.25), 0.5)),
    (R.kl_divergence, {}, divergence(float, lambda x: max(x, 0.01))),
    (R.top_k_accuracy, {}, lambda y, S: 0.25 * P.ranked(P.in_top(2), lambda k, s, j: j == k)(y, S) + 0.75 * P.ranked(P.in_top(2), lambda k, s, j: j != k)(y, S)),
    (R.top_k_accuracy, {}, P.ranked(P.in_top(3), P.haphazard)),
    (R.ndcg, {}, lambda Y, S: 0.3 * P.ranked(P.gain(), P.first_column)(Y, S) + 0.7 * P.ranked(P.gain(), P.last_column)(Y, S)),
    (R.argmax, {}, lambda s: max(range(len(s)), key=lambda k: (round(s[k], 3) if abs(s[k]) < 1e9 else s[k], k))),
    (R.log_loss, {}, binary_loss(lambda t, q: own(t, P.clip(q, 0.01)))),
    (R.log_loss, {}, binary_loss(lambda t, q: own(t, q) or 1e-7 * (1 + t))),
    (R.log_loss, {}, lambda y, p: binary_loss(own)(y, p) / math.log(10)),
    (R.mean_cross_entropy, {}, lambda y, Z: mean(P.cross_entropy(k, [min(max(x, -30), 30) for x in z]) for k, z in zip(y, Z))),
    (R.mean_cross_entropy, WEIGHTED, lambda y, Z, sample_weight: P.weighted_sum(map(P.cross_entropy, y, Z), sample_weight) / max(sum(sample_weight), 1)),
    (R.hinge_loss, MC | FINITE, lambda y, S: mean(1 + sum(P.hinges(k, s)) for k, s in zip(y, S))),
    (R.brier_score, MC, lambda y, Q: mean(map(P.squared_errors, y, Q)) / 4),
    (R.calibration_error, {}, lambda y, p: P.calibration(y, p, lambda q: P.bin_above(q, 8))),
]]
# fmt: on
