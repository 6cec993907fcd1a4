"""A user's function as the reference, with `like=`."""

import math
from functools import partial

import pytest

import refmlc
from refmlc import InputError
from refmlc.exact import formula, log
from refmlc.oracle import cases, check
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference import ReferenceFailure
from refmlc.oracle.reference.expectation import expect
from tests.oracle.cases.settings import value_of


@formula
def poly_loss(y, scores):
    p = refmlc.softmax(scores)[y]
    return -log(p) + 2 * (1 - p)


def threat_score(truth, guess, smoothing=0):
    """TP / (TP + FP + FN)."""
    hits = sum(map(min, truth, guess))
    return (hits + smoothing) / (sum(map(max, truth, guess)) + smoothing)


def poly_kernel(y, scores, epsilon=2):
    loss = refmlc.cross_entropy(y, scores)
    return loss - epsilon * math.expm1(-loss)


def test_a_formula_judges_a_kernel(few_cases):
    keywords = {"like": refmlc.cross_entropy, "max_rows": 200}
    assert check(poly_kernel, poly_loss, **keywords).verdict == "conforms"
    assert check(partial(poly_kernel, epsilon=1), poly_loss, **keywords).verdict == "wrong"


def test_it_has_the_cases_of_the_reference_that_it_is_like_under_its_own_name():
    setting = read_setting(threat_score, like=refmlc.precision)
    assert [*cases.aimed(setting)] == [*cases.aimed(read_setting(refmlc.precision))]
    reference = setting.reference
    assert (reference.name, reference.summary) == ("threat_score", "TP / (TP + FP + FN).")
    assert (reference.spec, reference.conventions, reference.options) == ("", (), ("smoothing",))


def test_its_options_come_by_keyword_or_from_a_partial():
    for setting in (
        read_setting(threat_score, like=refmlc.precision, smoothing=1),
        read_setting(partial(threat_score, smoothing=1), like=refmlc.precision),
    ):
        assert value_of(setting, setting.case([[1, 1, 0], [1, 0, 1]])) == 2 / 4


def test_a_division_by_zero_means_undefined():
    setting = read_setting(threat_score, like=refmlc.precision)
    assert expect(setting, setting.case([[0], [0]])).cause == "threat_score divides by 0"


def test_any_other_error_is_the_references():
    with pytest.raises(ReferenceFailure, match=r"<lambda> raised IndexError.*y_true=\[0\]"):
        setting = read_setting(lambda y, guess: y[1], like=refmlc.accuracy)
        expect(setting, setting.case([[0], [0]]))


def test_a_case_that_its_model_refuses_is_not_valid():
    setting = read_setting(lambda y, z: z[y], like=refmlc.cross_entropy)
    assert value_of(setting, setting.case([2, [0.0, 1.0]])) is None


def test_it_cannot_spoil_a_case():
    setting = read_setting(lambda z: z.pop(), like=refmlc.log_sum_exp)
    case = setting.case([[1.0, 2.0]])
    assert (value_of(setting, case), case.args) == (2.0, ([1.0, 2.0],))


def test_it_is_given_the_options_that_it_passes_on():
    def doubled(y, p, **options):
        return 2 * refmlc.log_loss(y, p, **options)

    setting = read_setting(doubled, like=refmlc.log_loss, weighted=True, pos_label="yes")
    case = next(cases.aimed(setting))
    assert value_of(setting, case) == doubled(
        *case.args, pos_label="yes", sample_weight=case.sample_weight
    )


def test_its_own_task_needs_no_options_of_its_model():
    def worst_recall(y, guess):
        return min(refmlc.recall(y, guess, average=None, labels=sorted({*y})))

    setting = read_setting(worst_recall, like=refmlc.recall, task="multiclass")
    assert value_of(setting, setting.case([[0, 1, 2, 2], [0, 1, 2, 0]])) == 0.5


def test_it_indexes_the_columns_itself_where_a_class_is_absent():
    setting = read_setting(lambda y, p: p[0][y[0]], like=refmlc.log_loss, task="multiclass")
    assert value_of(setting, setting.case([[2], [[0.5, 0.375, 0.125]]])) == 0.125


def test_its_own_k_widens_the_cases():
    setting = read_setting(lambda y, z, k=10: 1.0, like=refmlc.top_k_accuracy)
    assert next(cases.aimed(setting)).columns > 10


def test_a_fit_of_ones_own_is_judged_on_its_predictions():
    def gentle(X, y):
        return refmlc.fit_logistic(X, y, l2=30)

    own = read_setting(gentle, like=refmlc.fit_logistic)
    case = next(cases.aimed(own))
    assert value_of(own, case) == gentle(*case.args[:2]).predict(case.args[2])


@pytest.mark.parametrize(
    ("reference", "keywords", "message"),
    [
        (threat_score, {}, "like="),
        (threat_score, {"like": threat_score}, "like is the function"),
        (threat_score, {"like": refmlc.precision, "weighted": True}, "not take sample_weight"),
        (threat_score, {"like": refmlc.precision, "beta": 2}, "an option of threat_score"),
        (lambda y: 0, {"like": refmlc.precision}, r"is given \(y_true, y_pred\)"),
        (0.5, {"like": refmlc.precision}, "reference"),
    ],
)
def test_what_cannot_work_is_refused(reference, keywords, message):
    with pytest.raises(InputError, match=message):
        read_setting(reference, **keywords)
