"""For the rarer metrics, `check` passes sound code, names each convention and catches a fault."""

# ruff: noqa: E501
import math
from itertools import pairwise
from statistics import NormalDist, fmean, variance

import pytest

import refmlc
from refmlc.oracle import check

pytestmark = pytest.mark.slow
Z = NormalDist().inv_cdf(0.975)
MACRO = {"task": "multilabel", "average": "macro"}


def rate(formula):
    def of_rows(y, p):
        return formula(*map(list(zip(y, p)).count, [(1, 1), (0, 1), (1, 0), (0, 0)]))

    return of_rows


def by_label(formula):
    return lambda Y, P: fmean(map(rate(formula), zip(*Y), zip(*P)))


def recalls(y, p, classes):
    return [fmean([b == k for a, b in zip(y, p) if a == k] or [0]) for k in classes]


def geometric(values):
    return math.exp(fmean(map(math.log, values))) if all(values) else 0


def correlation(tp, fp, fn, tn):
    return (tp * tn - fp * fn) / math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))


def root_of_means(Y, P):
    rates = (lambda tp, fp, fn, tn: tp / (tp + fn)), (lambda tp, fp, fn, tn: tn / (fp + tn))
    return math.sqrt(math.prod(by_label(each)(Y, P) for each in rates))


def top(formula, k=2):
    """Of the places of a row's true labels as far as k, and how many true labels it has."""

    def of_row(y, s):
        ranked = sorted(zip(s, y), key=lambda cell: (-cell[0], cell[1]))[:k]
        return formula([place for place, (_, on) in enumerate(ranked, 1) if on], sum(y))

    return lambda Y, S: fmean(map(of_row, Y, S))


def precisions(places):
    return sum(found / place for found, place in enumerate(places, 1))


def top_two(y, S):
    return [sum(score >= row[own] for score in row) <= 2 for own, row in zip(y, S)]


def macro_top_two(y, S):
    hits = top_two(y, S)
    return fmean(fmean([h for h, own in zip(hits, y) if own == k]) for k in range(len(S[0])))


def points(y, s):
    """(threshold, TP, FP), from `inf` down."""
    found, tp, fp = {math.inf: (0, 0)}, 0, 0
    for score, label in sorted(zip(s, y), reverse=True):
        found[score] = tp, fp = tp + label, fp + 1 - label
    return [(cut, *counts) for cut, counts in found.items()]


def errors(y, s):
    return [(fp / (len(y) - sum(y)), 1 - tp / sum(y)) for _, tp, fp in points(y, s)]


def crossing(y, s):
    curve = errors(y, s)
    (a, b), (c, d) = next(pair for pair in pairwise(curve) if pair[1][0] >= pair[1][1])
    return a + (c - a) * (b - a) / (b - a + c - d)


def nearest(y, s):
    return fmean(min(errors(y, s), key=lambda point: abs(point[0] - point[1])))


def qualifying(y, s):
    return [(tp / sum(y), cut) for cut, tp, fp in points(y, s) if tp and tp / (tp + fp) >= 0.9]


def wilson(hits, n, z=Z):
    margin = z * math.sqrt(hits * (n - hits) / n + z * z / 4)
    return [(hits + z * z / 2 + sign * margin) / (n + z * z) for sign in (-1, 1)]


def area_and_error(y, *scores, ddof=1):
    """Of one score, or of the first less the second."""
    pos, neg = ([row for label, *row in zip(y, *scores) if label == k] for k in (1, 0))
    pairs = [
        [sum(w * ((a > b) + (a >= b)) for w, a, b in zip((1, -1), p, n)) for n in neg] for p in pos
    ]
    sides = [list(map(sum, side)) for side in (pairs, zip(*pairs))]
    spread = sum(
        variance(side) * (len(side) - 1) * len(side) ** 2 / (len(side) - ddof) / len(side)
        for side in sides
    )
    whole = 2 * len(pos) * len(neg)
    return sum(sides[0]) / whole, math.sqrt(spread) / whole


def interval(y, s, ends=(0, 1), certain=False, ddof=1):
    area, error = area_and_error(y, s, ddof=ddof)
    if error or certain:
        return max(area - Z * error, ends[0]), min(area + Z * error, ends[1])
    return None


def delong(y, a, b, tails=2):
    lead, error = area_and_error(y, a, b)
    return lead / error, tails * NormalDist().cdf(-abs(lead / error))


def mcnemar(formula):
    def of_rows(y, first, second):
        leads = [(a == true) - (b == true) for true, a, b in zip(y, first, second)]
        return formula(leads.count(1), leads.count(-1))

    return of_rows


def binomial(b, c, most=1):
    tail = sum(math.comb(b + c, k) for k in range(min(b, c) + 1)) / 2 ** (b + c)
    return min(b, c), min(2 * tail, most)


def chi_squared(statistic):
    return statistic, math.erfc(math.sqrt(statistic / 2))


FEW, K, CORRECTED = {"max_rows": 200}, {"k": 2}, {"method": "corrected"}
# fmt: off
CANDIDATES = [
    ("false_omission_rate", {}, "conforms", rate(lambda tp, fp, fn, tn: fn / (fn + tn))),
    ("false_omission_rate", {}, "wrong", rate(lambda tp, fp, fn, tn: fn / (fn + tp))),
    ("informedness", {}, "conforms", rate(lambda tp, fp, fn, tn: tp / (tp + fn) - fp / (fp + tn))),
    ("informedness", {}, "wrong", rate(lambda tp, fp, fn, tn: abs(tp / (tp + fn) - fp / (fp + tn)))),
    ("markedness", {}, "conforms", rate(lambda tp, fp, fn, tn: tp / (tp + fp) - fn / (fn + tn))),
    ("markedness", {}, "wrong", rate(lambda tp, fp, fn, tn: tp / (tp + fn) - fp / (fp + tn))),
    ("diagnostic_odds_ratio", {}, "conforms", rate(lambda tp, fp, fn, tn: tp * tn / (fp * fn) if fp * fn else tp * tn * math.inf)),
    ("diagnostic_odds_ratio", {}, "infinity-as-undefined", rate(lambda tp, fp, fn, tn: tp * tn / (fp * fn))),
    ("diagnostic_odds_ratio", {}, "wrong", rate(lambda tp, fp, fn, tn: tp * fn / (fp * tn))),
    ("geometric_mean", {}, "conforms", lambda y, p: geometric(recalls(y, p, {*y}))),
    ("geometric_mean", {}, "predicted-classes-count", lambda y, p: geometric(recalls(y, p, {*y, *p}))),
    ("geometric_mean", MACRO, "root-of-means", root_of_means),
    ("geometric_mean", {}, "wrong", lambda y, p: math.sqrt(math.prod(recalls(y, p, {*y})))),
    ("balanced_accuracy", MACRO, "conforms", by_label(lambda tp, fp, fn, tn: (tp / (tp + fn) + tn / (fp + tn)) / 2)),
    ("balanced_accuracy", MACRO, "wrong", by_label(lambda tp, fp, fn, tn: tp / (tp + fn))),
    ("matthews_correlation", MACRO, "conforms", by_label(correlation)),
    ("matthews_correlation", MACRO, "wrong", lambda Y, P: rate(correlation)([c for y in Y for c in y], [c for p in P for c in p])),
    ("top_k_accuracy", {"average": "macro"}, "conforms", macro_top_two),
    ("top_k_accuracy", {"average": "macro"}, "wrong", lambda y, S: fmean(top_two(y, S))),
    ("precision_at_k", K, "conforms", top(lambda places, true: len(places) / 2)),
    ("precision_at_k", K, "wrong", top(lambda places, true: len(places) / 2, k=3)),
    ("recall_at_k", K, "conforms", top(lambda places, true: len(places) / true)),
    ("recall_at_k", K, "wrong", top(lambda places, true: len(places) / min(true, 2))),
    ("average_precision_at_k", K, "conforms", top(lambda places, true: precisions(places) / min(true, 2))),
    ("average_precision_at_k", K, "divided-by-true-labels", top(lambda places, true: precisions(places) / true)),
    ("average_precision_at_k", K, "divided-by-hits", top(lambda places, true: precisions(places) / (len(places) or true))),
    ("average_precision_at_k", K, "wrong", top(lambda places, true: sum(1 / at for at in places) / min(true, 2))),
    ("reciprocal_rank", {}, "conforms", top(lambda places, true: 1 / min(places), k=None)),
    ("reciprocal_rank", {}, "wrong", top(lambda places, true: 1 / places[-1], k=None)),
    ("equal_error_rate", {}, "conforms", crossing),
    ("equal_error_rate", {}, "nearest-point", nearest),
    ("equal_error_rate", {}, "wrong", lambda y, s: min(map(fmean, errors(y, s)))),
    ("operating_point", {}, "conforms", lambda y, s: max(qualifying(y, s))),
    ("operating_point", {}, "equally-good-threshold", lambda y, s: max(reversed(qualifying(y, s)), key=lambda point: point[0])),
    ("operating_point", {}, "unmet-floors-as-zero", lambda y, s: max(qualifying(y, s), default=(0, 1e6))),
    ("operating_point", {}, "wrong", lambda y, s: qualifying(y, s)[0]),
    ("wilson_interval", {}, "conforms", wilson),
    ("wilson_interval", {}, "wrong", lambda hits, n: wilson(hits, n, NormalDist().inv_cdf(0.95))),
    ("auroc_interval", FEW, "conforms", interval),
    ("auroc_interval", FEW, "unclipped-interval", lambda y, s: interval(y, s, (-9, 9))),
    ("auroc_interval", FEW, "zero-variance-as-certain", lambda y, s: interval(y, s, certain=True)),
    ("auroc_interval", FEW, "wrong", lambda y, s: interval(y, s, ddof=0)),
    ("delong_test", FEW, "conforms", delong),
    ("delong_test", FEW, "wrong", lambda y, a, b: delong(y, a, b, tails=1)),
    ("mcnemar_test", FEW, "conforms", mcnemar(binomial)),
    ("mcnemar_test", FEW, "wrong", mcnemar(lambda b, c: binomial(b, c, most=2))),
    ("mcnemar_test", CORRECTED, "correction-past-zero", mcnemar(lambda b, c: chi_squared((abs(b - c) - 1) ** 2 / (b + c)))),
    ("mcnemar_test", CORRECTED, "wrong", mcnemar(lambda b, c: chi_squared((b - c) ** 2 / (b + c)))),
]
# fmt: on


@pytest.mark.parametrize(
    ("name", "options", "expected", "candidate"),
    CANDIDATES,
    ids=[f"{name}-{expected}" for name, _, expected, _ in CANDIDATES],
)
def test_the_verdict(name, options, expected, candidate):
    report = check(candidate, getattr(refmlc, name), **{"max_rows": 600} | options)
    if expected in ("conforms", "wrong"):
        assert report.verdict == expected, report
    else:
        assert (report.verdict, [*report.conventions]) == ("convention", [expected]), report
