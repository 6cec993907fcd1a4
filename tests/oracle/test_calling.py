"""How a candidate is called, and what becomes of one that misbehaves."""

import functools
import inspect
import math
import sys
import warnings
from collections import namedtuple
from decimal import Decimal
from fractions import Fraction

import pytest

import refmlc
from refmlc import InputError
from refmlc.oracle import SignatureError, Unsupported, assert_agrees, assert_conforms, check
from refmlc.oracle.calling.python import PythonCandidate
from refmlc.oracle.catalog import REFERENCES, UNCATALOGUED, find_reference
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference.values import leaves, to_value

pytestmark = pytest.mark.usefixtures("few_cases")
quick = functools.partial(check, max_rows=12)


def calls_made(reference, takes=None, **keywords):
    calls = []
    options = {k: v for k, v in keywords.items() if k in find_reference(reference).parameters}

    def spy(*args, **weights):
        calls.append((args, weights))
        return reference(*args, **options, **weights)

    check(takes(spy) if takes else spy, reference, **{"max_rows": 40} | keywords)
    return calls


def test_every_public_function_is_catalogued_or_takes_a_function_or_a_model():
    public = {name for name in refmlc.__all__ if inspect.isfunction(getattr(refmlc, name))}
    assert public == {*(reference.name for reference in REFERENCES), *UNCATALOGUED}
    for name in UNCATALOGUED:
        first = next(iter(inspect.signature(getattr(refmlc, name)).parameters))
        assert first in ("metric", "conditional", "model", "classifier")


def test_the_seed_settles_the_cases():
    first, again, other = (calls_made(refmlc.auroc, seed=seed) for seed in (7, 7, 8))
    assert first == again != other
    assert first[:50] == other[:50]


def test_the_keywords_shape_the_input():
    calls = calls_made(refmlc.auroc, dtype="float32", probabilities=True, weighted=True, max_rows=9)
    scores = [score for (_, s), _ in calls for score in s]
    assert all(0 <= x <= 1 and (math.frexp(x)[0] * 2**24).is_integer() for x in scores)
    assert {label for (y, _), _ in calls for label in y} == {0, 1}
    assert max(len(y) for (y, _), _ in calls) == 9
    assert all(len(weights["sample_weight"]) == len(y) for (y, _), weights in calls)


@pytest.mark.parametrize(
    ("options", "classes"),
    [
        ({"average": "macro", "labels": range(3)}, {0, 1, 2}),
        ({"average": "macro", "labels": [2, 0]}, {0, 1, 2}),
        ({"average": "macro", "labels": ["a", "b"]}, {"a", "b", "not a"}),
        ({"pos_label": 2}, {1, 2}),
        ({"pos_label": "b", "labels": ["b", "a"]}, {"a", "b"}),
    ],
)
def test_options_steer_the_labels(options, classes):
    assert {k for (y, p), _ in calls_made(refmlc.recall, **options) for k in y + p} == classes


def test_an_argument_with_a_default_is_passed_as_the_candidate_takes_it():
    def lengths(takes, **options):
        return {len(args) for args, _ in calls_made(refmlc.apply_threshold, takes, **options)}

    assert lengths(lambda spy: lambda s: spy(s)) == {1}
    assert lengths(lambda spy: lambda s, cut: spy(s, cut)) == {2}
    assert lengths(lambda spy: lambda s, cut=None: spy(s) if cut is None else spy(s, cut)) == {1, 2}
    assert (
        quick(lambda s, cut=0.5: [x >= cut for x in s], refmlc.apply_threshold).verdict == "wrong"
    )
    assert quick(lambda s, cut: [x >= cut for x in s], refmlc.apply_threshold, threshold=2)
    costs = [[0, 1, 2, 3], [4, 0, 5, 6], [7, 8, 0, 9], [1, 2, 3, 0]]
    bound = functools.partial(refmlc.expected_cost, cost_matrix=costs, labels=range(4))
    assert quick(lambda y, p: bound(y, p), refmlc.expected_cost, cost_matrix=costs)
    assert quick(lambda Y: refmlc.label_lift(Y, 3, 0), refmlc.label_lift, a=3, b=0)


@pytest.mark.parametrize(
    ("candidate", "keywords", "call"),
    [
        (lambda y: 0, {}, "candidate(y_true, y_pred)"),
        (lambda y, p, average: 0, {}, "takes (y, p, average)"),
        (lambda y, p: 0, {"weighted": True}, "candidate(y_true, y_pred, sample_weight=...)"),
        (lambda y, p: 0, {"batched": True}, "candidate([(y_true, y_pred), ...])"),
        (lambda *args: (lambda y: 0)(*args), {}, "raised TypeError"),
        (max, {"weighted": True}, "keyword argument"),
    ],
)
def test_the_wrong_signature_is_told_not_judged(candidate, keywords, call):
    with pytest.raises(SignatureError) as caught:
        check(candidate, refmlc.accuracy, **keywords)
    assert call in str(caught.value)


@pytest.mark.parametrize(
    ("reference", "keywords", "words"),
    [
        (len, {}, "must be a function of refmlc"),
        (refmlc.accuracy.exact, {}, "the candidate comes first"),
        (refmlc.by_group, {}, "takes a function or a model"),
        (refmlc.accuracy, {"averge": "macro"}, "averge is not a keyword"),
        (refmlc.accuracy, {"sample_weight": [1]}, "weighted=True"),
        (refmlc.accuracy, {"dtype": "float8"}, "dtype is 'float8'"),
        (refmlc.accuracy, {"max_rows": 0}, "max_rows is 0"),
        (refmlc.accuracy, {"seed": -1}, "seed is -1"),
        (refmlc.roc_curve, {"task": "multilabel"}, "task is 'multilabel'"),
        (refmlc.f1_score, {"average": "mean"}, "average is 'mean'"),
        (refmlc.f1_score, {"task": "multiclass"}, "pass average="),
        (refmlc.f1_score, {"labels": [1, 1], "average": None}, "twice"),
        (refmlc.calibration_error, {"n_bins": "ten"}, "n_bins is the str"),
        (refmlc.apply_threshold, {"threshold": "x"}, "threshold is the str"),
        (refmlc.apply_threshold, {"threshold": 10**400}, "within ±1e30"),
        (refmlc.recall, {"pos_label": []}, "pos_label is the list"),
        (refmlc.label_lift, {"a": 1000, "b": 0}, "over 1,000 classes or labels"),
        (refmlc.fbeta_score, {}, "needs the option beta="),
        (refmlc.sigmoid, {"weighted": True}, "not a sum over rows"),
        (refmlc.fit_logistic, {"batched": True}, "not a streaming metric"),
        (refmlc.fit_softmax, {"max_rows": 1}, "too few for any case"),
        (refmlc.fit_rakel, {}, "pass subsets="),
        (refmlc.fit_chain_ensemble, {}, "pass orders="),
        (refmlc.fit_nested_dichotomy, {}, "pass tree="),
        (refmlc.fit_output_code, {}, "pass code="),
        (refmlc.fit_stacking, {"folds": 3}, "draws its folds at random"),
        (refmlc.fit_one_vs_rest, {"learner": lambda X, y: 0}, "decision_function"),
    ],
)
def test_misuse_is_refused_with_its_cause(reference, keywords, words):
    with pytest.raises(InputError, match=words):
        check(lambda *_, **__: 0, reference, **keywords)


def test_an_option_that_the_candidate_has_not_bound_is_noted():
    report = quick(refmlc.f1_score, refmlc.f1_score, average="macro")
    assert "it has its own average='binary'" in str(report)
    bound = functools.partial(refmlc.f1_score, average="macro")
    assert quick(bound, refmlc.f1_score, average="macro").remarks == ()


def test_a_fixed_recipe_is_judged_only_where_rounding_cannot_change_it():
    solver = refmlc.GradientDescent(epochs=60, learning_rate=0.3)

    def backwards(X, y, X_new):
        return refmlc.fit_logistic(X[::-1], y[::-1], solver=solver).predict(X_new)

    assert check(backwards, refmlc.fit_logistic, solver=solver, max_rows=30)


def test_the_candidate_must_be_callable():
    with pytest.raises(InputError, match="candidate must be a function"):
        check(0.5, refmlc.accuracy)


class Unreadable:
    def __float__(self):
        raise RuntimeError("no number here")


def nested():
    loop = []
    loop.append(loop)
    return loop


@pytest.mark.parametrize(
    ("candidate", "words"),
    [
        (lambda y, p: 1 / 0, "raised ZeroDivisionError: division by zero"),
        (lambda y, p: sys.exit(3), "raised SystemExit: 3"),
        (lambda y, p: len(y, p), "raised TypeError"),
        (lambda y, p: Unreadable(), "no number here"),
        (lambda y, p: None, "Actual        NaN or None"),
        (lambda y, p: "0.5", "wrong-shape"),
        (lambda y, p: {"accuracy": 1}, "<dict {'accuracy': 1}>"),
        (lambda y, p: [refmlc.accuracy(y, p)], "a list of 1 item, where one number"),
        (lambda y, p: nested(), "nested too deeply"),
        (lambda y, p: 10**400, "wrong"),
        (lambda y, p: 1j, "<complex 1j>"),
    ],
)
def test_a_bad_answer_is_reported(candidate, words, very_few_cases):
    report = check(candidate, refmlc.accuracy, max_rows=2)
    assert report.verdict == "wrong"
    assert words in str(report)


def test_a_curve_without_thresholds_is_told_its_shape():
    report = check(lambda y, s: refmlc.roc_curve(y, s)[:2], refmlc.roc_curve, max_rows=2)
    assert "thresholds" in " ".join(report.causes)


def test_a_lack_of_memory_on_a_small_case_is_a_fault():
    def greedy(y, p):
        if len(y) > 1:
            raise MemoryError
        return refmlc.accuracy(y, p)

    assert quick(greedy, refmlc.accuracy).verdict == "wrong"


def test_a_declined_case_is_counted_by_its_reason():
    def picky(z):
        if len(z) == 7:
            raise Unsupported("seven\nscores")
        return refmlc.argmax(z)

    assert [*check(picky, refmlc.argmax, max_rows=7).coverage.declined] == ["seven scores"]


def test_side_effects_are_noted_and_kept_from_the_caller(capsys):
    def noisy(y, p):
        print("debug")
        print("oops", file=sys.stderr)
        warnings.warn("careful", stacklevel=1)
        value = refmlc.accuracy(y, p)
        y.clear()
        return value

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        report = quick(noisy, refmlc.accuracy)
    assert report.verdict == "conforms"
    assert report.remarks[:2] == ("warned UserWarning: careful", r"printed 'debug\noops\n'")
    assert "changed its input" in report.remarks[2]
    assert capsys.readouterr() == ("", "")


def test_input_replaced_by_something_that_cannot_be_compared_is_noted():
    class Array:
        def __eq__(self, _):
            raise ValueError("ambiguous")

    def converting(z):
        value, z[0] = refmlc.argmax(z), Array()
        return value

    assert "changed its input" in quick(converting, refmlc.argmax).remarks[0]


def test_ctrl_c_reaches_the_caller():
    def interrupted(y, p):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check(interrupted, refmlc.accuracy)


def test_results_are_read_whatever_holds_them():
    counts = namedtuple("Counts", "tn tp")(1, 2)
    assert to_value(counts, ("tp", "tn")) == [2, 1]
    assert to_value(counts, ("tp", "fp")) == [1, 2]
    assert to_value(x for x in (True, Fraction(1, 2), Decimal(2), "a")) == [1, 0.5, 2.0, "a"]
    assert math.isnan(leaves(to_value([[None]]))[0])


def test_a_degenerate_input_may_be_refused_but_not_answered_wrongly():
    def on_minus_infinity(react):
        return lambda y, s: react() if -math.inf in s else refmlc.auroc(y, s)

    report = quick(on_minus_infinity(lambda: math.sqrt(-1)), refmlc.auroc)
    assert report.conventions == ("refuses-infinite-score",)
    assert quick(on_minus_infinity(lambda: 7), refmlc.auroc).verdict == "wrong"
    assert quick(on_minus_infinity(lambda: [][0]), refmlc.auroc).verdict == "wrong"


@pytest.mark.parametrize(
    ("reference", "keywords", "refused", "reason"),
    [
        (refmlc.hamming_loss, {}, lambda Y, _: len(Y[0]) == 1, "one-column"),
        (refmlc.log_loss, {}, lambda y, _: len({*y}) == 1, "one-class"),
        (refmlc.confusion_matrix, {"labels": [1, 2]}, lambda y, p: 0 in y + p, "unlisted-class"),
        (refmlc.top_k_accuracy, {}, lambda _, S: min(map(min, S)) < 0, "unnormalised-scores"),
        (
            refmlc.worst_group_error,
            {"weighted": True},
            lambda *data, sample_weight: (
                len(refmlc.by_group(refmlc.accuracy, *data, sample_weight=sample_weight))
                < len({*data[2]})
            ),
            "weightless-group",
        ),
    ],
)
def test_a_refusal_is_named_by_its_reason(reference, keywords, refused, reason):
    options = {name: value for name, value in keywords.items() if name == "labels"}

    def candidate(*args, **weights):
        assert not refused(*args, **weights)
        return reference(*args, **options, **weights)

    report = quick(candidate, reference, **keywords)
    assert f"refuses-{reason}" in report.conventions


def last_argmax(scores):
    return max((score, k) for k, score in enumerate(scores))[1]


def test_assert_conforms_passes_only_what_is_allowed():
    assert assert_conforms(refmlc.argmax, refmlc.argmax, max_rows=9).verdict == "conforms"
    for allow in ("convention", ["last-argmax"]):
        assert_conforms(last_argmax, refmlc.argmax, allow=allow, max_rows=9)
    with pytest.raises(AssertionError, match=r'pass allow=\[.*"last-argmax"\]'):
        assert_conforms(last_argmax, refmlc.argmax, allow=["imprecise"], max_rows=9)
    with pytest.raises(AssertionError, match="wrong: len against"):
        assert_conforms(len, refmlc.argmax, allow=["convention"], max_rows=9)


def test_assert_agrees_names_the_call_and_both_values():
    with pytest.raises(AssertionError, match=r"argmax\(\[2, 2\]\) is 0, but last_argmax gave 1"):
        assert_agrees(last_argmax, refmlc.argmax, (2, 2))
    with pytest.raises(InputError, match="needs y_true, y_pred"):
        assert_agrees(refmlc.accuracy, refmlc.accuracy, [1])


def test_an_array_that_rounds_its_numbers_was_not_changed_by_the_candidate():
    pytest.importorskip("numpy")
    setting = read_setting(refmlc.auroc, inputs="numpy", dtype="float32")
    case = setting.case([[0, 1], [0.1, 0.2]])
    assert PythonCandidate(lambda y, scores: 1.0, setting)(case).remarks == ()
    assert PythonCandidate(lambda y, scores: scores.fill(0), setting)(case).remarks != ()
