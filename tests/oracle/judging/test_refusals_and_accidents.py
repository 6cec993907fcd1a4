"""A refusal that its author wrote is told from a crash, and one mistake gives one finding."""

# ruff: noqa: E501
import math
import statistics
from collections import Counter

import pytest

import refmlc
from refmlc.oracle import check
from refmlc.oracle.judging.passing import objection, read_allow
from refmlc.oracle.keywords.reading import read_setting
from tests.oracle.judging.test_rarer_metrics import qualifying

pytestmark = pytest.mark.usefixtures("plain_faults")

WEIGHTED = {"weighted": True}


def guarded(reference, is_refused):
    """A sound implementation that turns some input away."""

    def candidate(*args, **weights):
        if is_refused(*args, *weights.values()):
            raise ValueError("this input is not supported")
        return reference(*args, **weights)

    return candidate


def kappa_with_an_assertion(y, p):
    assert len(set(p)) > 1, "the rater must use two categories"
    return refmlc.cohen_kappa(y, p)


def log_loss_without_a_guard(y, probabilities):
    return -statistics.fmean(
        label * math.log(p) + (1 - label) * math.log(1 - p) for label, p in zip(y, probabilities)
    )


def accuracy_by_a_list_of_true_classes(y, p):
    classes = sorted(set(y))
    return statistics.fmean(classes.index(a) == classes.index(b) for a, b in zip(y, p))


def brier_score_that_a_helper_refuses(y, p, sample_weight):
    statistics.geometric_mean(sample_weight)
    return refmlc.brier_score(y, p, sample_weight=sample_weight)


def auroc_that_is_nan_on_constant_scores(y, scores):
    return refmlc.auroc(y, scores) if len(set(scores)) > 1 else math.nan


def recall_by_division(y, p):
    return sum(a and b for a, b in zip(y, p)) / sum(y)


def recall_by_lookup(y, p):
    by_class = {k: statistics.fmean(b == k for a, b in zip(y, p) if a == k) for k in set(y)}
    return by_class[1]


def recall_with_its_own_error(y, p):
    if 1 not in y:
        raise KeyError("there is no positive")
    return recall_by_division(y, p)


def precision_of_nothing(y, p):
    predicted = sum(p) or None
    return sum(a and b for a, b in zip(y, p)) / predicted


def recall_with_the_wrong_denominator(y, p):
    return sum(a and b for a, b in zip(y, p)) / sum(a != b for a, b in zip(y, p))


def specificity_as_a_predictive_value(y, p):
    negatives = [a for a, b in zip(y, p) if not b]
    return negatives.count(0) / len(negatives) if negatives else math.nan


def balanced_accuracy_by_an_inner_join(y, p):
    hits, totals = Counter(a for a, b in zip(y, p) if a == b), Counter(y)
    return statistics.fmean(hits[k] / totals[k] for k in hits) if hits else None


def auroc_by_a_dict_of_scores(y, scores):
    labels = dict(zip(scores, y))
    ranked = [labels[score] for score in sorted(labels)]
    pairs = sum(ranked[:at].count(0) for at, label in enumerate(ranked) if label)
    return pairs / (ranked.count(0) * ranked.count(1))


def ndcg_with(gain, ideal_order=lambda grade: grade):
    def of_row(y, scores):
        ranked = [grade for _, grade in sorted(zip(scores, y), key=lambda c: (-c[0], c[1]))]
        found, best = (
            sum(gain(grade) / math.log2(place) for place, grade in enumerate(order, 2))
            for order in (ranked, sorted(y, key=ideal_order, reverse=True))
        )
        return found / best

    return lambda Y, S: statistics.fmean(map(of_row, Y, S))


def refusal(reference, is_refused, name, **keywords):
    candidate = guarded(reference, is_refused)
    return pytest.param(candidate, reference, keywords, "convention", name, id=name)


def row(candidate, reference, verdict, name, **keywords):
    return pytest.param(
        candidate, reference, keywords, verdict, name, id=f"{candidate.__name__}-{name}"
    )


R = refmlc
# fmt: off
REFUSALS = [
    refusal(R.brier_score, lambda y, p, w: min(w) <= 0, "refuses-zero-weights", **WEIGHTED),
    refusal(R.accuracy, lambda y, p, w: any(x % 1 for x in w), "refuses-fractional-weights", **WEIGHTED),
    refusal(R.auroc, lambda y, s: min(s) == max(s), "refuses-constant-scores"),
    refusal(R.average_precision, lambda y, s: not 0 <= min(s) <= max(s) <= 1, "refuses-unbounded-scores"),
    refusal(R.accuracy, lambda y, p: {*p} - {*y}, "refuses-predicted-only-class"),
    refusal(R.log_loss, lambda y, p: {*p} & {0, 1}, "refuses-certainty"),
    refusal(R.softmax, lambda z: -math.inf in z, "refuses-masks"),
    refusal(R.hamming_loss, lambda Y, P: not all(map(any, Y)), "refuses-empty-row"),
    refusal(R.demographic_parity_gap, lambda y, p, g: len({*g}) > 2, "refuses-many-groups"),
    refusal(R.auroc, lambda y, s: 1 in Counter(y).values(), "refuses-lone-class"),
    refusal(R.error_rate, lambda y, p: {*y, *p} != {*range(len({*y, *p}))}, "refuses-label-gaps"),
    row(kappa_with_an_assertion, R.cohen_kappa, "convention", "refuses-one-prediction"),
]
CRASHES = [
    row(log_loss_without_a_guard, R.log_loss, "wrong", "no-value-with-certainty"),
    row(accuracy_by_a_list_of_true_classes, R.accuracy, "wrong", "no-value-with-predicted-only-class"),
    row(brier_score_that_a_helper_refuses, R.brier_score, "wrong", "no-value-with-zero-weights", **WEIGHTED),
    row(auroc_that_is_nan_on_constant_scores, R.auroc, "wrong", "no-value-with-constant-scores"),
    row(guarded(R.auroc, lambda y, s: len({*s}) < len(s)), R.auroc, "wrong", "no-value-with-ties"),
    row(guarded(R.accuracy, lambda y, p: len(y) == 6), R.accuracy, "wrong", "no-value"),
]
WHERE_UNDEFINED = [
    row(recall_by_division, R.recall, "conforms", None),
    row(recall_with_its_own_error, R.recall, "conforms", None),
    row(recall_by_lookup, R.recall, "wrong", "raises-where-undefined"),
    row(precision_of_nothing, R.precision, "wrong", "raises-where-undefined"),
]
ONE_MISTAKE = [
    row(recall_with_the_wrong_denominator, R.recall, "wrong", "wrong-value"),
    row(specificity_as_a_predictive_value, R.specificity, "wrong", "wrong-value"),
    row(balanced_accuracy_by_an_inner_join, R.balanced_accuracy, "wrong", "wrong-value"),
    row(auroc_by_a_dict_of_scores, R.auroc, "wrong", "wrong-with-ties"),
]
GAINS = [
    row(ndcg_with(lambda grade: grade), R.ndcg, "conforms", None),
    row(ndcg_with(lambda grade: 2**grade - 1), R.ndcg, "convention", "exponential-gain"),
    row(ndcg_with(bool, ideal_order=bool), R.ndcg, "convention", "binary-relevance"),
    refusal(R.ndcg, lambda Y, S: max(map(max, Y)) > 1, "refuses-grades"),
    row(ndcg_with(lambda grade: grade * grade), R.ndcg, "wrong", "wrong-with-grades"),
    row(ndcg_with(lambda grade: grade, ideal_order=bool), R.ndcg, "wrong", "wrong-with-grades"),
]
# fmt: on


def each(rows, quick_every):
    marked = [
        one if at % quick_every == 0 else one._replace(marks=[pytest.mark.slow])
        for at, one in enumerate(rows)
    ]
    return pytest.mark.parametrize(
        ("candidate", "reference", "keywords", "verdict", "name"), marked
    )


@each(REFUSALS, quick_every=3)
def test_a_deliberate_refusal_of_awkward_input_is_a_convention_that_needs_allowing(
    candidate, reference, keywords, verdict, name
):
    report = check(candidate, reference, max_rows=20, **keywords)
    assert [(one.verdict, one.name, one.minor) for one in report.findings] == [
        (verdict, name, False)
    ]
    assert objection(report) == f'To accept this, pass allow=["{name}"]'
    assert read_allow([name], read_setting(reference, **keywords)) == {name}


@each(CRASHES + WHERE_UNDEFINED + ONE_MISTAKE + GAINS, quick_every=2)
def test_the_verdict_and_its_one_finding(candidate, reference, keywords, verdict, name):
    report = check(candidate, reference, max_rows=20, **keywords)
    worst = [finding.name for finding in report.findings if finding.verdict == verdict]
    assert (report.verdict, worst) == (verdict, [name] if name else []), report


def test_a_refusal_of_most_cases_does_not_hide_a_fault_of_size():
    def first_hundred(y, p, sample_weight):
        return R.accuracy(y[:100], p[:100], sample_weight=sample_weight[:100])

    candidate = guarded(first_hundred, lambda y, p, weights: any(w % 1 for w in weights))
    report = check(candidate, R.accuracy, max_rows=140, **WEIGHTED)
    names = [finding.name for finding in report.findings]
    assert names == ["wrong-with-many-rows", "refuses-fractional-weights"]


def test_a_crash_in_its_own_scope_is_not_put_down_to_a_wrong_formula():
    def candidate(y, p):
        return y[1] * 0 + R.accuracy(y, p) ** 2

    report = check(candidate, R.accuracy, max_rows=20)
    assert [finding.name for finding in report.findings] == ["wrong-value", "raises-with-one-row"]


def test_a_finding_names_each_symptom_that_it_took_in():
    (finding,) = check(auroc_by_a_dict_of_scores, R.auroc, max_rows=20).findings
    assert finding.scope.startswith("differs or raises by accident when scores are tied")


def test_a_crash_where_the_value_is_undefined_does_not_hide_a_convention():
    def candidate(y, scores):
        return qualifying(y, scores)[-1]

    names = [finding.name for finding in check(candidate, R.operating_point, max_rows=140).findings]
    assert names == ["raises-where-undefined", "equally-good-threshold"]


def test_a_runtime_error_is_a_refusal_only_if_the_candidate_raises_it():
    def raising(y, p):
        if len({*p}) == 1:
            raise RuntimeError("the model predicts one class")
        return R.accuracy(y, p)

    def changing_a_set_in_its_loop(y, p):
        for label in (classes := {*p}):
            classes |= {label - 1} if len(classes) == 1 else set()
        return R.accuracy(y, p)

    names = [
        [finding.name for finding in check(candidate, R.accuracy, max_rows=20).findings]
        for candidate in (raising, changing_a_set_in_its_loop)
    ]
    assert names == [["refuses-one-prediction"], ["raises-with-one-prediction"]]


def test_no_keywords_are_suggested_under_which_a_sound_candidate_is_wrong():
    def f1(y, p, sample_weight):
        if min(sample_weight) <= 0:
            raise ValueError("weights must be positive")
        hits = sum(w * a * b for w, a, b in zip(sample_weight, y, p))
        return 2 * hits / sum(w * (a + b) for w, a, b in zip(sample_weight, y, p))

    report = check(f1, R.f1_score, max_rows=20, **WEIGHTED)
    assert (report.conventions, report.suggestion) == (("refuses-zero-weights",), None)


def test_only_a_wrong_candidate_is_given_input_of_another_shape():
    def candidate(y, p):
        given.extend([*y, *p])
        return R.accuracy(y, p) if len({*p}) > 1 else guarded(R.accuracy, lambda *_: True)(y, p)

    given = []
    assert check(candidate, R.accuracy, max_rows=20).conventions == ("refuses-one-prediction",)
    assert {*map(type, given)} == {int}


def test_extreme_weights_are_not_blamed_for_a_refusal_that_does_not_need_them():
    candidate = guarded(R.brier_score, lambda y, p, w: len({*y, *(q >= 0.5 for q in p)}) == 1)
    report = check(candidate, R.brier_score, max_rows=20, **WEIGHTED)
    assert [finding.name for finding in report.findings] == ["refuses-one-class"]


def test_select_is_suggested_though_a_convention_changes_some_answers():
    def in_a_list(y, logits):
        return [R.recall(y, [int(z > 0) for z in logits])]

    report = check(in_a_list, R.recall, predictions="logits", max_rows=20)
    assert report.suggestion.checked.keywords["select"] == 0


def test_a_wrong_formula_that_is_sometimes_nearly_right_is_one_finding():
    def brier_score_of_shrunk_probabilities(y, p):
        return refmlc.brier_score(y, [0.999 * q for q in p])

    report = check(
        brier_score_of_shrunk_probabilities, refmlc.brier_score, dtype="float32", max_rows=16
    )
    assert [finding.name for finding in report.findings] == ["wrong-value"]
