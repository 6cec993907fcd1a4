"""More faulty implementations, in the form of `faulty`, from outside its list of fault kinds."""

import math
from collections import Counter
from functools import partial

import refmlc
from tests.oracle.faulty import cells, columns, fault, float32, logistic, mean, wrap

LATER_FAULTS = []
later = partial(fault, into=LATER_FAULTS)


@later(refmlc.auroc)
def auroc_ties_by_isclose(y, s):
    def credit(a, b):
        return 0.5 if math.isclose(a, b) else a > b

    return mean(credit(a, b) for a, p in zip(s, y) if p for b, q in zip(s, y) if not q)


@later(refmlc.auroc)
def auroc_with_dense_ranks(y, s):
    rank, positives = {x: k for k, x in enumerate(sorted(set(s)), 1)}, sum(y)
    excess = sum(rank[x] for x, t in zip(s, y) if t) - positives * (positives + 1) / 2
    return excess / (positives * (len(y) - positives))


@later(refmlc.auroc)
def auroc_of_magnitudes(y, s):
    return refmlc.auroc(y, list(map(abs, s)))


@later(refmlc.auroc, probabilities=True, large=True)
def auroc_at_a_thousand_quantiles(y, s):
    cuts = sorted(set(s))
    step = len(cuts) // 1000 + 1
    bucket = {x: k // step for k, x in enumerate(cuts)}
    return refmlc.auroc(y, [bucket[x] for x in s])


@later(refmlc.auroc, task="multiclass", multi_class="ovo", probabilities=True)
def one_vs_one_auroc_in_one_direction(y, S):
    def pair(i, j):
        return refmlc.auroc(*zip(*((k == i, row[i]) for k, row in zip(y, S) if k in (i, j))))

    return mean(pair(i, j) for j in range(len(S[0])) for i in range(j))


@later(refmlc.average_precision)
def average_precision_by_the_earlier_point(y, s):
    precision, recall, _ = refmlc.precision_recall_curve(y, s)
    return sum(p * (b - a) for p, a, b in zip([1, *precision], [0, *recall], recall))


@later(refmlc.precision_recall_curve)
def curve_with_thresholds_off_by_one(y, s):
    precision, recall, cuts = refmlc.precision_recall_curve(y, s)
    return precision, recall, [*cuts[1:], cuts[-1]]


@later(refmlc.roc_curve, large=True)
def roc_curve_thinned_to_five_hundred_points(y, s):
    curve = refmlc.roc_curve(y, s)
    step = len(curve.fpr) // 500 + 1
    return [[*part[:-1:step], part[-1]] for part in curve]


@later(refmlc.fbeta_score, beta=2, zero_division=0)
def beta_not_squared(y, p):
    return refmlc.fbeta_score(y, p, beta=math.sqrt(2), zero_division=0)


@later(refmlc.f1_score, average="macro")
def macro_f1_rounded_for_display(y, p):
    return round(refmlc.f1_score(y, p, average="macro"), 4)


@later(refmlc.f1_score, average="micro", labels=[1, 2], zero_division=0)
def micro_f1_keeps_only_rows_of_the_labels(y, p):
    kept = [(a, b) for a, b in zip(y, p) if a in (1, 2) and b in (1, 2)]
    return mean(a == b for a, b in kept) if kept else 0


@later(refmlc.precision, average="macro", zero_division=0)
def macro_precision_takes_class_zero_as_background(y, p):
    labels = sorted({*y, *p} - {0}) or [0]
    return refmlc.precision(y, p, average="macro", labels=labels, zero_division=0)


@later(refmlc.accuracy)
def accuracy_by_truthiness(y, p):
    return mean(bool(a) == bool(b) for a, b in zip(y, p))


@later(refmlc.accuracy, large=True)
def accuracy_counted_in_float16(y, p):
    return min(sum(a == b for a, b in zip(y, p)), 2048) / len(y)


@later(refmlc.accuracy, large=True)
def accuracy_by_identity_of_small_ints(y, p):
    return mean(a == b and a <= 256 for a, b in zip(y, p))


@later(refmlc.recall, large=True)
def recall_counted_in_int16(y, p):
    tp, _, fn, _ = (wrap(count, 16) for count in cells(y, p))
    return tp / (tp + fn)


@later(refmlc.confusion_matrix)
def pairs_keyed_by_joined_digits(y, p):
    seen, labels = Counter(f"{a}{b}" for a, b in zip(y, p)), sorted({*y, *p})
    return [[seen[f"{a}{b}"] for b in labels] for a in labels]


@later(refmlc.confusion_matrix)
def classes_in_the_order_of_a_set(y, p):
    return refmlc.confusion_matrix(y, p, labels=list({*y, *p}))


@later(refmlc.balanced_accuracy, weighted=True)
def balanced_accuracy_weighs_only_hits(y, p, sample_weight):
    hits = Counter()
    for a, b, weight in zip(y, p, sample_weight):
        hits[a] += weight * (a == b)
    return mean(hits[k] / y.count(k) for k in hits)


@later(refmlc.matthews_correlation, task="multiclass")
def matthews_correlation_as_pearson_of_labels(y, p):
    a, b = [t - mean(y) for t in y], [t - mean(p) for t in p]
    dot = sum(map(math.prod, zip(a, b)))
    return dot / math.sqrt(sum(t * t for t in a) * sum(t * t for t in b))


@later(refmlc.subset_accuracy)
def subset_accuracy_forgives_extra_labels(Y, P):
    return mean(all(b >= a for a, b in zip(*row)) for row in zip(Y, P))


@later(refmlc.subset_accuracy)
def subset_accuracy_by_float_keys(Y, P):
    def key(row):
        return sum(bit * 2.0**k for k, bit in enumerate(row))

    return mean(key(a) == key(b) for a, b in zip(Y, P))


@later(refmlc.coverage_error)
def coverage_masks_by_adding_ten(Y, S):
    def depth(y, s):
        lowest = min(x if on else x + abs(min(s)) + 10 for x, on in zip(s, y))
        return sum(x >= lowest for x in s)

    return mean(map(depth, Y, S))


@later(refmlc.ndcg, k=2, zero_division=0)
def ndcg_with_an_uncut_ideal(Y, S):
    def ideal(count):
        return sum(1 / math.log2(k + 2) for k in range(count))

    return mean(
        refmlc.ndcg([y], [s], k=2) * ideal(min(sum(y), 2)) / ideal(sum(y)) if any(y) else 0
        for y, s in zip(Y, S)
    )


@later(refmlc.log_loss, task="multiclass")
def log_loss_takes_another_softmax(y, P):
    return refmlc.mean_cross_entropy(y, P)


@later(refmlc.log_loss)
def log_loss_skips_infinite_rows(y, p):
    return mean(-math.log(q) if q else 0 for q in (q if t else 1 - q for t, q in zip(y, p)))


@later(refmlc.log_loss, "imprecise")
def log_loss_with_float32_logarithms(y, p):
    chances = [q if t else 1 - q for t, q in zip(y, p)]
    return math.inf if 0 in chances else -mean(float32(math.log(q)) for q in chances)


@later(refmlc.hinge_loss, task="multiclass")
def hinge_loss_sums_over_rivals(y, S):
    return mean(sum(max(0, 1 + x - row[k]) for x in row) - 1 for k, row in zip(y, S))


@later(refmlc.softmax)
def softmax_takes_zero_as_padding(z):
    return refmlc.softmax([x or -math.inf for x in z] if any(z) else z)


@later(refmlc.softmax, "imprecise")
def softmax_with_an_epsilon(z):
    powers = [math.exp(x - max(z)) for x in z]
    total = sum(powers) + 1e-9
    return [power / total for power in powers]


@later(refmlc.sigmoid)
def sigmoid_is_flat_beyond_eight(z):
    return logistic(z) if abs(z) < 8 else float(z > 0)


@later(refmlc.logistic_loss, "imprecise")
def softplus_is_linear_beyond_twenty(y, score):
    margin = -score if y else score
    return margin if margin > 20 else math.log1p(math.exp(margin))


@later(refmlc.demographic_parity_gap)
def parity_against_the_overall_rate(y, p, groups):
    rates = refmlc.by_group(refmlc.selection_rate, y, p, groups).values()
    return max(abs(rate - mean(p)) for rate in rates)


@later(refmlc.worst_group_error)
def groups_taken_as_consecutive(y, p, groups):
    errors = refmlc.by_group(refmlc.error_rate, y, p, groups)
    return max(errors.get(group, 0) for group in range(len(errors)))


@later(refmlc.f1_score, average="macro", batched=True)
def classes_fixed_by_the_first_batch(batches):
    y, p = ([label for batch in batches for label in batch[side]] for side in (0, 1))
    return refmlc.f1_score(y, p, average="macro", labels=sorted({*batches[0][0], *batches[0][1]}))


@later(refmlc.hamming_loss, large=True)
def errors_of_a_row_counted_in_uint8(Y, P):
    return mean(sum(a != b for a, b in zip(*row)) % 256 for row in zip(Y, P)) / len(Y[0])


@later(refmlc.subset_accuracy, large=True)
def labels_folded_into_64_bits(Y, P):
    def mask(row):
        return sum(bit << k % 64 for k, bit in enumerate(row))

    return mean(mask(a) == mask(b) for a, b in zip(Y, P))


@later(refmlc.worst_group_error, large=True)
def groups_under_one_percent_skipped(y, p, groups):
    errors, sizes = refmlc.by_group(refmlc.error_rate, y, p, groups), Counter(groups)
    return max(errors[group] for group in errors if sizes[group] >= len(y) / 100)


@later(refmlc.fit_logistic)
def features_standardised_first(X, y, X_new):
    scales = [math.sqrt(mean((x - mean(c)) ** 2 for x in c)) or 1 for c in columns(X)]
    X, X_new = ([[x / s for x, s in zip(row, scales)] for row in table] for table in (X, X_new))
    return refmlc.fit_logistic(X, y).predict(X_new)


@later(refmlc.fit_one_vs_one)
def one_vs_one_by_summed_margins(X, y, X_new):
    model = refmlc.fit_one_vs_one(X, y)
    margins = [[score - round(score) for score in row] for row in model.decision_function(X_new)]
    return [model.classes[refmlc.argmax(row)] for row in margins]


@later(refmlc.fit_binary_relevance)
def binary_relevance_always_predicts_a_label(X, Y, X_new):
    scores = refmlc.fit_binary_relevance(X, Y).decision_function(X_new)
    return [[int(x >= min(0, max(row))) for x in row] for row in scores]
