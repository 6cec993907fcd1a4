"""Faulty implementations, written the way people get these wrong, and the verdict of each.

`FAULTS` is data: each has its reference, the keywords of `check`, the verdict and the conventions
that it must get, and whether only a large input shows it. They need only the standard library.
"""

import math
import struct
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import refmlc


class Fault(NamedTuple):
    name: str
    candidate: object
    reference: object
    keywords: dict
    verdict: str
    conventions: frozenset
    large: bool


FAULTS = []


def fault(reference, verdict="wrong", *conventions, large=False, into=FAULTS, **keywords):
    def register(candidate):
        named = frozenset(conventions)
        into.append(
            Fault(candidate.__name__, candidate, reference, keywords, verdict, named, large)
        )
        return candidate

    return register


def float32(x):
    try:
        return struct.unpack("f", struct.pack("f", x))[0]
    except OverflowError:
        return math.copysign(math.inf, x)


def wrap(number, bits):
    return (number + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def mean(values):
    values = list(values)
    return sum(values) / len(values)


def cells(y, p, label=1):
    seen = Counter((a == label, b == label) for a, b in zip(y, p))
    return seen[True, True], seen[False, True], seen[True, False], seen[False, False]


def f1_of(y, p, label):
    tp, fp, fn, _ = cells(y, p, label)
    return 2 * tp / (2 * tp + fp + fn)


def area(x, y):
    return sum((x1 - x0) * (y0 + y1) / 2 for (x0, y0), (x1, y1) in pairwise(zip(x, y)))


def logistic(z):
    return 1 / (1 + math.exp(-z)) if z >= 0 else math.exp(z) / (1 + math.exp(z))


def columns(table):
    return [list(column) for column in zip(*table)]


# Ties


@fault(refmlc.auroc)
def auroc_ties_by_row_order(y, s):
    ranked = [label for _, label in sorted(zip(s, y), key=lambda row: row[0])]
    positives = sum(y)
    rank_sum = sum(rank for rank, label in enumerate(ranked, 1) if label)
    return (rank_sum - positives * (positives + 1) / 2) / (positives * (len(y) - positives))


@fault(refmlc.auroc)
def auroc_without_half_credit(y, s):
    return mean(a > b for a, p in zip(s, y) if p for b, q in zip(s, y) if not q)


@fault(refmlc.auroc)
def auroc_merges_close_scores(y, s):
    return refmlc.auroc(y, [round(x, 10) for x in s])


@fault(refmlc.auroc)
def auroc_casts_to_float32(y, s):
    return refmlc.auroc(y, list(map(float32, s)))


@fault(refmlc.average_precision)
def average_precision_cuts_a_tied_block(y, s):
    hits, total = 0, 0
    for rank, (_, label) in enumerate(sorted(zip(s, y), reverse=True), 1):
        hits += label
        total += label * hits / rank
    return total / hits


@fault(refmlc.ranking_loss, zero_division=0)
def ranking_loss_ties_by_column(Y, S):
    ranks = [sorted(range(len(row)), key=row.__getitem__) for row in S]
    places = [[order.index(k) for k in range(len(order))] for order in ranks]
    return refmlc.ranking_loss(Y, places, zero_division=0)


@fault(refmlc.top_k_accuracy, k=2)
def top_k_ties_by_column(y, S):
    return mean(k in sorted(range(len(row)), key=lambda j: -row[j])[:2] for k, row in zip(y, S))


@fault(refmlc.roc_curve)
def roc_curve_has_a_point_for_each_row(y, s):
    fpr, tpr, cuts, positives = [0], [0], [math.inf], sum(y)
    for score, label in sorted(zip(s, y), reverse=True):
        fpr.append(fpr[-1] + (1 - label) / (len(y) - positives))
        tpr.append(tpr[-1] + label / positives)
        cuts.append(score)
    return fpr, tpr, cuts


# Curves


@fault(refmlc.auroc)
def auroc_without_the_origin(y, s):
    fpr, tpr, _ = refmlc.roc_curve(y, s)
    return area(fpr[1:], tpr[1:])


@fault(refmlc.roc_curve)
def roc_curve_without_the_origin(y, s):
    return [part[1:] for part in refmlc.roc_curve(y, s)]


@fault(refmlc.auroc, probabilities=True)
def auroc_on_a_grid(y, s):
    return refmlc.auroc(y, [int(x * 200) for x in s])


@fault(refmlc.auroc, large=True)
def auroc_of_the_first_ten_thousand(y, s):
    return refmlc.auroc(y[:10_000], s[:10_000])


@fault(refmlc.average_precision, large=True)
def average_precision_of_the_top_hundred(y, s):
    cut = sorted(s, reverse=True)[:100][-1]
    kept = [row for row in zip(y, s) if row[1] >= cut]
    return refmlc.average_precision(*zip(*kept))


@fault(refmlc.auroc)
def auroc_chooses_its_direction(y, s):
    return max(refmlc.auroc(y, s), 1 - refmlc.auroc(y, s))


@fault(refmlc.coverage_error)
def coverage_masks_by_multiplying(Y, S):
    lowest = [min((t * s for t, s in zip(*row) if t * s), default=None) for row in zip(Y, S)]
    return mean(0 if low is None else sum(s >= low for s in row) for low, row in zip(lowest, S))


@fault(refmlc.auroc)
def auroc_takes_minus_one_as_padding(y, s):
    return refmlc.auroc(*zip(*(row for row in zip(y, s) if row[1] != -1)))


@fault(refmlc.argmax)
def argmax_starts_from_zero(scores):
    best, top = 0, 0
    for k, score in enumerate(scores):
        if score > top:
            best, top = k, score
    return best


@fault(refmlc.argmax)
def argmax_starts_from_minus_a_billion(scores):
    return refmlc.argmax([max(score, -1e9) for score in scores])


# Thresholds


@fault(refmlc.apply_threshold)
def half_applied_to_a_logit(scores):
    return [int(score >= 0.5) for score in scores]


@fault(refmlc.apply_threshold)
def threshold_on_the_sigmoid(scores):
    return [int(logistic(score) >= 0.5) for score in scores]


@fault(refmlc.auroc)
def auroc_with_a_hidden_sigmoid(y, s):
    return refmlc.auroc(y, s if all(0 <= x <= 1 for x in s) else list(map(logistic, s)))


@fault(refmlc.auroc, batched=True)
def auroc_with_a_sigmoid_for_some_batches(batches):
    def squeezed(s):
        return s if all(0 <= x <= 1 for x in s) else [0.5 + math.atan(x) / math.pi for x in s]

    return refmlc.auroc(
        [label for y, _ in batches for label in y], [x for _, s in batches for x in squeezed(s)]
    )


@fault(refmlc.bayes_threshold)
def bayes_threshold_upside_down(cost_fp, cost_fn):
    return refmlc.bayes_threshold(cost_fp=cost_fn, cost_fn=cost_fp)


@fault(refmlc.best_threshold)
def best_threshold_never_rejects_all(y, s):
    return max(s, key=lambda cut: (sum((x >= cut) == t for t, x in zip(y, s)), cut))


# Undefined values


@fault(refmlc.f1_score)
def f1_from_undefined_precision(y, p):
    precision, recall = refmlc.precision(y, p), refmlc.recall(y, p)
    return 2 * precision * recall / (precision + recall)


@fault(refmlc.f1_score, zero_division=1)
def f1_without_hits_as_undefined(y, p):
    return f1_of(y, p, 1) if cells(y, p)[0] else 1.0


@fault(refmlc.average_precision)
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


# Averages


@fault(refmlc.f1_score, average="macro")
def macro_f1_over_predicted_classes(y, p):
    return mean(f1_of(y, p, label) for label in set(p))


@fault(refmlc.f1_score, average="macro")
def macro_f1_assumes_consecutive_classes(y, p):
    labels = range(len({*y, *p}))
    return refmlc.f1_score(y, p, average="macro", labels=labels, zero_division=0)


@fault(refmlc.f1_score, average="macro")
def macro_f1_skips_zeros(y, p):
    return mean([f1 for label in {*y, *p} if (f1 := f1_of(y, p, label))] or [0])


@fault(refmlc.f1_score, average="weighted")
def f1_weighted_by_predictions(y, p):
    return sum(p.count(label) * f1_of(y, p, label) for label in set(p)) / len(p)


@fault(refmlc.f1_score, task="multilabel", average="micro")
def micro_f1_as_cell_accuracy(Y, P):
    return 1 - refmlc.hamming_loss(Y, P)


@fault(refmlc.hamming_loss)
def hamming_loss_skips_empty_rows(Y, P):
    return refmlc.hamming_loss(*zip(*(row for row in zip(Y, P) if any(row[0]))))


@fault(refmlc.hamming_loss)
def hamming_loss_over_rows_only(Y, P):
    return sum(a != b for row in zip(Y, P) for a, b in zip(*row)) / len(Y)


@fault(refmlc.worst_group_error)
def worst_group_skips_single_rows(y, p, groups):
    errors, sizes = refmlc.by_group(refmlc.error_rate, y, p, groups), Counter(groups)
    return max((errors[group] for group in errors if sizes[group] > 1), default=0)


@fault(refmlc.demographic_parity_gap)
def parity_of_the_first_two_groups(y, p, groups):
    rates = [*refmlc.by_group(refmlc.selection_rate, y, p, groups).values()][:2]
    return max(rates) - min(rates)


@fault(refmlc.equalized_odds_gap)
def equalized_odds_forgets_false_positives(y, p, groups):
    return refmlc.equal_opportunity_gap(y, p, groups, zero_division=0)


@fault(refmlc.accuracy, batched=True)
def mean_of_batch_accuracies(batches):
    return mean(refmlc.accuracy(*batch) for batch in batches)


@fault(refmlc.accuracy, batched=True)
def accuracy_drops_a_short_last_batch(batches):
    full = batches[:-1] if len(batches[-1][0]) < len(batches[0][0]) else batches
    return mean(a == b for batch in full for a, b in zip(*batch))


@fault(refmlc.accuracy, large=True)
def accuracy_drops_the_remainder_of_its_chunks(y, p):
    end = len(y) // 4096 * 4096 or len(y)
    return refmlc.accuracy(y[:end], p[:end])


@fault(refmlc.log_loss, large=True)
def log_loss_as_a_mean_of_chunk_means(y, p):
    return mean(refmlc.log_loss(y[i : i + 1024], p[i : i + 1024]) for i in range(0, len(y), 1024))


@fault(refmlc.calibration_error)
def calibration_error_weighs_bins_equally(y, p):
    return mean(abs(a - b) for a, b in zip(*refmlc.reliability_curve(y, p)))


@fault(refmlc.calibration_error)
def calibration_error_loses_probability_zero(y, p):
    kept = [row for row in zip(y, p) if row[1] > 0]
    return refmlc.calibration_error(*zip(*kept)) * len(kept) / len(y) if kept else 0.0


# Numerics


@fault(refmlc.sigmoid)
def sigmoid_overflows(z):
    return 1 / (1 + math.exp(-z))


@fault(refmlc.softmax)
def softmax_without_a_shift(z):
    return [math.exp(x) / sum(map(math.exp, z)) for x in z]


@fault(refmlc.softmax)
def softmax_shifted_by_the_first(z):
    powers = [math.exp(x - z[0]) for x in z]
    return [power / sum(powers) for power in powers]


@fault(refmlc.softmax)
def softmax_of_clamped_logits(z):
    return refmlc.softmax([min(max(x, -500), 500) for x in z])


@fault(refmlc.log_sum_exp)
def log_sum_exp_shifts_by_at_least_zero(z):
    top = max(0, *z)
    return top + math.log(sum(math.exp(x - top) for x in z))


@fault(refmlc.log_softmax)
def log_of_softmax(z):
    return [math.log(p) if p else -math.inf for p in refmlc.softmax(z)]


@fault(refmlc.logistic_loss)
def logistic_loss_of_a_clamped_score(y, score):
    return refmlc.logistic_loss(y, min(max(score, -35), 35))


@fault(refmlc.log_sigmoid, "imprecise")
def log_sigmoid_without_log1p(z):
    return min(z, 0) - math.log(1 + math.exp(-abs(z)))


@fault(refmlc.cross_entropy, "imprecise")
def cross_entropy_flushes_a_tiny_loss(y, z):
    return math.log(sum(math.exp(x - max(z)) for x in z)) + (max(z) - z[y])


@fault(refmlc.sigmoid, "imprecise")
def sigmoid_by_tanh(z):
    return (1 + math.tanh(z / 2)) / 2


@fault(refmlc.f1_score, "imprecise", zero_division=0)
def f1_with_an_epsilon(y, p):
    tp, fp, fn, _ = cells(y, p)
    return 2 * tp / (2 * tp + fp + fn + 1e-8)


@fault(refmlc.accuracy, "imprecise")
def accuracy_returned_in_float32(y, p):
    return float32(refmlc.accuracy(y, p))


@fault(refmlc.brier_score, large=True)
def brier_score_summed_in_float32(y, p):
    total = 0.0
    for t, q in zip(y, p):
        total = float32(total + (q - t) ** 2)
    return total / len(y)


@fault(refmlc.confusion_matrix, large=True)
def confusion_matrix_in_uint8(y, p):
    return [[count % 256 for count in row] for row in refmlc.confusion_matrix(y, p)]


@fault(refmlc.binary_counts, large=True)
def counts_in_uint16(y, p):
    return [count % 2**16 for count in cells(y, p)]


@fault(refmlc.matthews_correlation, large=True)
def matthews_correlation_in_int64(y, p):
    tp, fp, fn, tn = cells(y, p)
    return (tp * tn - fp * fn) / math.sqrt(wrap((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn), 64))


@fault(refmlc.auroc, large=True)
def auroc_counts_pairs_in_int32(y, s):
    pairs = sum(y) * (len(y) - sum(y))
    return refmlc.auroc(y, s) * pairs / wrap(pairs, 32)


@fault(refmlc.subset_accuracy)
def subset_accuracy_by_64_bit_masks(Y, P):
    def mask(row):
        return sum(bit << k for k, bit in enumerate(row)) % 2**64

    return mean(mask(a) == mask(b) for a, b in zip(Y, P))


@fault(refmlc.confusion_matrix, large=True)
def confusion_matrix_indexed_in_uint8(y, p):
    place = {label: k for k, label in enumerate(sorted({*y, *p}))}
    size = len(place)
    seen = Counter((size * place[a] + place[b]) % 256 for a, b in zip(y, p))
    return [[seen[size * i + j] for j in range(size)] for i in range(size)]


@fault(refmlc.powerset_size)
def powerset_size_in_int32(n_labels):
    return wrap(1 << n_labels, 32)


# Labels


@fault(refmlc.recall, average=None, labels=[2, 0, 1], zero_division=0)
def recall_ignores_the_given_order(y, p):
    return refmlc.recall(y, p, average=None, labels=[0, 1, 2], zero_division=0)


@fault(refmlc.log_loss, task="multiclass", labels=[2, 0, 1])
def log_loss_ignores_the_given_order(y, P):
    return refmlc.log_loss(y, P, labels=[0, 1, 2])


@fault(refmlc.confusion_matrix)
def classes_sorted_as_text(y, p):
    return refmlc.confusion_matrix(y, p, labels=sorted({*y, *p}, key=str))


@fault(refmlc.recall)
def positive_class_inferred(y, p):
    return refmlc.recall(y, p, pos_label=max(y))


@fault(refmlc.precision, pos_label=0)
def positive_label_ignored(y, p):
    return refmlc.precision(y, p)


@fault(refmlc.logistic_gradient)
def gradient_mixes_signs_with_probabilities(X, y, w, b):
    errors = [logistic(refmlc.linear_score(w, x, b)) - (1 if t > 0 else -1) for x, t in zip(X, y)]
    return [sum(e * x for e, x in zip(errors, column)) for column in zip(*X)], sum(errors)


@fault(refmlc.accuracy)
def accuracy_of_a_column_against_a_row(y, p):
    return mean(a == b for a in y for b in p)


@fault(refmlc.cohen_kappa, weights="quadratic")
def kappa_with_linear_weights(y, p):
    return refmlc.cohen_kappa(y, p, weights="linear")


# Weights


@fault(refmlc.f1_score, weighted=True)
def weights_dropped(y, p, sample_weight):
    return refmlc.f1_score(y, p)


@fault(refmlc.confusion_matrix, weighted=True)
def weights_truncated(y, p, sample_weight):
    return refmlc.confusion_matrix(y, p, sample_weight=list(map(int, sample_weight)))


@fault(refmlc.accuracy, weighted=True)
def weights_divided_by_the_row_count(y, p, sample_weight):
    return sum(w * (a == b) for a, b, w in zip(y, p, sample_weight)) / len(y)


@fault(refmlc.auroc, weighted=True)
def zero_weight_taken_as_missing(y, s, sample_weight):
    return refmlc.auroc(y, s, sample_weight=[w or 1 for w in sample_weight])


@fault(refmlc.log_loss, weighted=True)
def zero_weight_times_an_infinite_loss(y, p, sample_weight):
    losses = (refmlc.log_loss([t], [q]) for t, q in zip(y, p))
    return sum(w * loss for w, loss in zip(sample_weight, losses)) / sum(sample_weight)


@fault(refmlc.recall, weighted=True, zero_division=0)
def denominator_raised_to_one(y, p, sample_weight):
    tp, _, fn, _ = refmlc.binary_counts(y, p, sample_weight=sample_weight)
    return tp / max(tp + fn, 1)


@fault(refmlc.specificity, "imprecise", weighted=True)
def true_negatives_by_subtraction(y, p, sample_weight):
    tp, fp, fn, _ = map(float, refmlc.binary_counts(y, p, sample_weight=sample_weight))
    tn = math.fsum(sample_weight) - tp - fp - fn
    return tn / (tn + fp)


# Fitting


@fault(refmlc.fit_logistic)
def intercept_penalised(X, y, X_new):
    model = refmlc.fit_logistic([[*x, 1] for x in X], y, fit_intercept=False)
    return model.predict([[*x, 1] for x in X_new])


@fault(refmlc.fit_logistic)
def mean_loss_with_the_same_penalty(X, y, X_new):
    return refmlc.fit_logistic(X, y, l2=len(y)).predict(X_new)


@fault(refmlc.fit_softmax)
def penalty_doubled(X, y, X_new):
    return refmlc.fit_softmax(X, y, l2=2).predict(X_new)


@fault(refmlc.fit_logistic)
def stopped_early(X, y, X_new):
    solver = refmlc.GradientDescent(epochs=200, learning_rate=0.1)
    return refmlc.fit_logistic(X, y, solver=solver).predict(X_new)


@fault(refmlc.fit_logistic, l2=0)
def separation_missed(X, y, X_new):
    return refmlc.fit_logistic(X, y, l2=1e-6).predict(X_new)


# Strategies


@fault(refmlc.fit_classifier_chain, order=[1, 2, 0])
def chain_order_not_undone(X, Y, X_new):
    return refmlc.fit_classifier_chain(X, [[y[1], y[2], y[0]] for y in Y]).predict(X_new)


def chain(X, Y, X_new, taught, fed):
    guesses = []
    for label in columns(Y):
        model = refmlc.fit_binary_relevance(X, [[bit] for bit in label])
        guesses.append([row[0] for row in model.predict(X_new)])
        X, X_new = (
            [[*x, more] for x, more in zip(X, taught(model, X, label))],
            [[*x, more] for x, more in zip(X_new, fed(model, X_new))],
        )
    return columns(guesses)


def decided(model, X, *_):
    return [row[0] for row in model.predict(X)]


@fault(refmlc.fit_classifier_chain)
def chain_trained_on_its_predictions(X, Y, X_new):
    return chain(X, Y, X_new, decided, decided)


@fault(refmlc.fit_classifier_chain)
def chain_fed_probabilities(X, Y, X_new):
    return chain(X, Y, X_new, lambda *given: given[2], lambda m, X: columns(m.predict_proba(X))[0])


@fault(refmlc.fit_binary_relevance)
def constant_column_is_fitted_anyway(X, Y, X_new):
    return columns(refmlc.fit_logistic(X, label).predict(X_new) for label in columns(Y))


@fault(refmlc.fit_one_vs_rest)
def one_vs_rest_by_hard_votes(X, y, X_new):
    model = refmlc.fit_one_vs_rest(X, y)
    votes = [[score >= 0 for score in row] for row in model.decision_function(X_new)]
    return [model.classes[row.index(max(row))] for row in votes]


@fault(refmlc.fit_one_vs_rest)
def one_vs_rest_returns_indices(X, y, X_new):
    return list(map(refmlc.argmax, refmlc.fit_one_vs_rest(X, y).decision_function(X_new)))


@fault(refmlc.fit_output_code, code="exhaustive")
def equal_code_words(X, y, X_new):
    classes = sorted(set(y))  # Two bits, however many classes there are.
    words = [[k % 2, k // 2 % 2] for k in range(len(classes))]
    bits = refmlc.fit_binary_relevance(X, [words[classes.index(label)] for label in y])
    return [classes[words.index(w) if w in words else 0] for w in bits.predict(X_new)]


@fault(refmlc.fit_label_powerset)
def powerset_by_marginals(X, Y, X_new):
    marginals = refmlc.fit_label_powerset(X, Y).predict_proba(X_new)
    return [[int(p >= 0.5) for p in row] for row in marginals]


# Conventions, alone and together


def by_convention(reference, *names, **keywords):
    return fault(reference, "convention", *names, **keywords)


@by_convention(refmlc.precision, "zero-division-0")
def precision_with_an_epsilon(y, p):
    tp, fp, _, _ = cells(y, p)
    return tp / (tp + fp + 1e-9)


@by_convention(refmlc.jaccard_score, "zero-division-1", average="samples")
def jaccard_of_two_empty_sets_is_one(Y, P):
    return mean(refmlc.jaccard_score(*row, zero_division=1) for row in zip(Y, P))


@by_convention(refmlc.ranking_loss, "zero-division-skip", "half-credit-ties")
def ranking_loss_as_one_less_auroc(Y, S):
    return mean([1 - refmlc.auroc(y, s) for y, s in zip(Y, S) if 0 < sum(y) < len(y)] or [0])


@by_convention(refmlc.equalized_odds_gap, "zero-division-0")
def a_group_without_positives_has_rate_zero(y, p, groups):
    return refmlc.equalized_odds_gap(y, p, groups, zero_division=0)


@by_convention(refmlc.logistic_loss, "signed-labels")
def logistic_loss_for_signs(y, score):
    return max(-y * score, 0) + math.log1p(math.exp(-abs(y * score)))


@by_convention(refmlc.hinge_loss, "signed-labels")
def hinge_loss_for_signs(y, s):
    return mean(max(0, 1 - t * x) for t, x in zip(y, s))


@by_convention(refmlc.apply_threshold, "strict-threshold")
def strictly_above(scores, threshold=0):
    return [score > threshold for score in scores]


@by_convention(refmlc.argmax, "last-argmax")
def last_of_the_largest(scores):
    return max((score, k) for k, score in enumerate(scores))[1]


@by_convention(refmlc.f1_score, "true-classes-only", average="macro")
def macro_f1_over_true_classes(y, p):
    return mean(f1_of(y, p, label) for label in set(y))


@by_convention(refmlc.f1_score, "absent-classes-count", "zero-division-0", average="macro")
def macro_f1_up_to_the_largest_class(y, p):
    present = {*y, *p}
    return mean(f1_of(y, p, k) if k in present else 0 for k in range(max(present) + 1))


@by_convention(refmlc.f1_score, "f1-of-means", "zero-division-0", average="macro")
def f1_of_the_macro_means(y, p):
    rates = refmlc.precision, refmlc.recall
    a, b = (rate(y, p, average="macro", zero_division=0) for rate in rates)
    return 2 * a * b / (a + b) if a + b else 0


@by_convention(refmlc.log_loss, "clipping")
def log_loss_clipped(y, p):
    clipped = [min(max(q, 1e-15), 1 - 1e-15) for q in p]
    return -mean(math.log(q if t else 1 - q) for t, q in zip(y, clipped))


@by_convention(refmlc.log_loss, "clipping", "log-base-2", task="multiclass")
def log_loss_in_bits_with_a_floor(y, P):
    return -mean(math.log2(max(row[k], 3e-8)) for k, row in zip(y, P))


@by_convention(refmlc.average_precision, "trapezoid")
def average_precision_by_trapezoids(y, s):
    precision, recall, _ = refmlc.precision_recall_curve(y, s)
    return area([0, *recall], [1, *precision])


@by_convention(refmlc.average_precision, "interpolated")
def average_precision_at_eleven_points(y, s):
    curve = list(zip(*refmlc.precision_recall_curve(y, s)))
    return mean(max(p for p, r, _ in curve if r >= k / 10) for k in range(11))


@by_convention(refmlc.ranking_loss, "optimistic-ties", "zero-division-0")
def ranking_loss_forgives_ties(Y, S):
    def loss(y, s):
        return mean([a < b for a, p in zip(s, y) if p for b, q in zip(s, y) if not q] or [0])

    return mean(map(loss, Y, S))


@by_convention(refmlc.coverage_error, "coverage-less-one")
def coverage_from_zero(Y, S):
    return refmlc.coverage_error(Y, S) - 1


@by_convention(refmlc.precision_recall_curve, "ascending-thresholds", "end-points")
def precision_recall_from_the_lowest_threshold(y, s):
    precision, recall, cuts = refmlc.precision_recall_curve(y, s)
    return [*precision[::-1], 1], [*recall[::-1], 0], cuts[::-1]


@by_convention(refmlc.roc_curve, "collinear-points-dropped", "end-points")
def roc_curve_of_corners(y, s):
    points = list(zip(*refmlc.roc_curve(y, s)))
    inner = zip(points, points[1:], points[2:])
    corners = [b for a, b, c in inner if a[0] != c[0] and a[1] != c[1]]
    return columns([(0, 0, max(s) + 1), *corners, points[-1]])


@by_convention(refmlc.confusion_matrix, "transposed")
def predictions_in_rows(y, p):
    return refmlc.confusion_matrix(p, y)
