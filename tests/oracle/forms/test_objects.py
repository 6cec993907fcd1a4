"""Streaming metrics and estimators: how they are found, copied and driven, or why they are not."""

import threading
from dataclasses import dataclass
from functools import partial

import pytest

import refmlc
from refmlc import InputError
from refmlc.oracle import CandidateError, SignatureError, assert_agrees, cases, check
from refmlc.oracle.catalog.fits import FITS
from refmlc.oracle.judging.doubts import agreed_answer
from refmlc.oracle.keywords.reading import read_setting
from tests.oracle.forms.twins import Accuracy, Area, Estimator, Recall, StaleAfterMerge

pytestmark = pytest.mark.usefixtures("very_few_cases")
R, SMALL = refmlc, {"max_rows": 20}
X, Y, NEW = [[0.0], [1.0], [2.0], [3.0]], [0, 1, 0, 1], [[0.5], [4.0]]


class Locked(Accuracy):
    def __init__(self, name):
        super().__init__()
        self.lock = threading.Lock()


class Unmergeable(Accuracy):
    def merge(self, other):
        raise RuntimeError("not for this metric")


class MergeBreaks(Accuracy):
    def merge(self, other):
        if other.total:
            raise RuntimeError("sizes differ")


class MergeCrashes(Accuracy):
    def merge(self, other):
        threading.Lock().release()  # Like torch, this gives a RuntimeError from compiled code.


class MergesOne(Accuracy):
    def merge(self, rhs):
        super().merge(rhs)


class MergesSeveral(Accuracy):
    def merge(self, other):
        for metric in other:
            super().merge(metric)


class StartsAtOne(Accuracy):
    def __init__(self):
        super().__init__()
        self.total = 1


class Wrapped(Accuracy):
    def __init__(self):
        super().__init__()
        update = self.update
        self.update = lambda truth, predicted: update(truth, predicted)


class ReadAsAProperty(Accuracy):
    compute = property(lambda self: self.right / self.total)


class Abstract(Accuracy):
    def compute(self):
        raise NotImplementedError


class Inventive(Accuracy):
    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return lambda *args: self


class Configured(Accuracy):
    def get_config(self):
        return {}

    def __reduce__(self):
        raise TypeError("it is not registered")


@dataclass(frozen=True)
class Immutable:
    right: int = 0
    total: int = 0

    def update(self, truth, predicted):
        return self.merge(Immutable(sum(a == b for a, b in zip(truth, predicted)), len(truth)))

    def merge(self, other):
        return Immutable(self.right + other.right, self.total + other.total)

    def compute(self):
        return self.right / self.total


class Called:
    def __call__(self, truth, predicted):
        self.seen = [*getattr(self, "seen", []), *zip(truth, predicted)]
        return R.accuracy(*zip(*self.seen))


def having(*names):
    return type("Partial", (), {name: getattr(Accuracy, name, Estimator.fit) for name in names})


@pytest.mark.parametrize(
    "candidate", [lambda: Locked("a"), partial(Locked, "a"), Inventive(), Configured(), Called]
)
def test_each_case_gets_a_fresh_object(candidate):
    report = check(candidate, R.accuracy, **SMALL)
    assert report, report
    assert not report.remarks


def test_a_used_metric_is_left_as_it_is_and_its_copies_are_reset():
    metric = Accuracy()
    metric.update([0, 1], [0, 0])
    report = check(metric, R.accuracy, **SMALL)
    assert report
    assert "each copy was reset first" in report.remarks[0]
    assert (metric.right, metric.total) == (1, 2)


def test_a_function_that_gives_one_object_has_it_copied():
    metric = Accuracy()
    assert check(lambda: metric, R.accuracy, **SMALL)
    assert metric.total == 0


def test_a_new_metric_is_not_reset_to_hide_a_wrong_start():
    assert check(StartsAtOne, R.accuracy, **SMALL).verdict == "wrong"


@pytest.mark.parametrize("metric", [MergesOne, MergesSeveral, Wrapped])
def test_names_and_wrappers_do_not_change_how_a_metric_is_merged(metric):
    assert_agrees(metric, R.accuracy, [0, 1], [0, 0], batch_of=[0, 1], calls=["merge"])


def test_methods_may_return_a_new_metric():
    report = check(Immutable(), R.accuracy, **SMALL)
    assert report
    assert report.remarks == ("has no reset, so no reuse was judged",)


def test_a_merge_that_is_never_offered_is_a_note_and_one_that_breaks_is_a_fault():
    report = check(Unmergeable, R.accuracy, **SMALL)
    assert report
    assert "refuses every merge" in report.remarks[0]
    worst = [check(one, R.accuracy, **SMALL).findings[0] for one in (MergeBreaks, MergeCrashes)]
    assert [one.name for one in worst] == ["no-value-with-merge", "raises-with-merge"]


def test_a_failing_sequence_of_calls_is_shrunk(few_cases):
    example = check(StaleAfterMerge, R.accuracy, **SMALL).counterexample
    verbs = [call.partition("(")[0] for call in example.given.calls]
    assert example.rows == 2
    assert verbs == [
        "metric.update",
        "metric.compute",
        "other.update",
        "other.compute",
        "metric.merge",
        "metric.compute",
    ]


def test_calls_are_shown_as_they_were_made():
    class Never(Recall):
        def compute(self):
            return -1

    report = check(Never, R.recall, truth_last=True, predictions="logits", **SMALL)
    assert report.as_dict()["counterexample"]["calls"][0].startswith("metric.update(([")
    assert list(report.counterexample.given.arguments) == ["y_pred", "y_true"]


@pytest.mark.parametrize(
    ("candidate", "reference", "keywords", "error", "words"),
    [
        (having("update"), R.accuracy, {}, CandidateError, "no compute or result"),
        (having("compute"), R.accuracy, {}, CandidateError, "no update or update_state"),
        (Abstract, R.accuracy, {}, CandidateError, "Abstract does not implement compute"),
        (Locked("a"), R.accuracy, {}, CandidateError, "cannot be copied .*pass its class"),
        (Wrapped(), R.accuracy, {}, CandidateError, "cannot be copied .*tied to the original"),
        (ReadAsAProperty, R.accuracy, {}, CandidateError, "no compute or result"),
        (min, R.mean_cross_entropy, {"batched": True, "gradient": True}, InputError, "one batch"),
        (Locked, R.accuracy, {}, CandidateError, r"Locked\(\) raised TypeError"),
        (lambda y, p: __import__("no_such"), R.accuracy, {}, CandidateError, "not installed"),
        (Accuracy, R.accuracy, {"weighted": True}, SignatureError, "Accuracy.update takes"),
        (Area, R.softmax, {}, InputError, "softmax is no sum over rows"),
        (having("fit"), R.accuracy, {}, InputError, "is an estimator, but accuracy"),
        (object(), R.fit_logistic, {}, CandidateError, "or have fit"),
        (
            Estimator(R.fit_logistic),
            R.fit_logistic,
            {"weighted": True},
            SignatureError,
            "calls fit",
        ),
        (
            type("Bare", (), {"fit": lambda self, X, y: None}),
            R.fit_logistic,
            {"method": "predict_proba"},
            CandidateError,
            "no method predict_proba",
        ),
        (
            Estimator(R.fit_ml_knn),
            R.fit_ml_knn,
            {"method": "decision_function", "k": 2},
            InputError,
            "MlKnnModel has no such method",
        ),
    ],
)
def test_what_cannot_be_judged_gets_no_verdict(candidate, reference, keywords, error, words):
    with pytest.raises(error, match=words):
        check(candidate, reference, **keywords)


def test_only_a_streaming_metric_takes_calls():
    with pytest.raises(InputError, match="calls is for a streaming metric"):
        assert_agrees(R.accuracy, R.accuracy, [0], [0], calls=["read"])


def test_a_given_input_is_judged_as_the_type_holds_it():
    in_bfloat16 = [100.5, 100.0]
    assert_agrees(lambda z: R.softmax(in_bfloat16), R.softmax, [100.3, 100], dtype="bfloat16")


def test_fit_may_return_another_object_as_the_model():
    class Recipe:
        def fit(self, X, y, sample_weight=None):
            return R.fit_logistic(X, y, sample_weight=sample_weight)

    keywords = {"method": "decision_function", "sample_weight": [1, 2, 3, 4]}
    assert_agrees(Recipe, R.fit_logistic, X, Y, NEW, **keywords)


def test_probabilities_are_read_in_their_usual_layouts():
    def positive(X, y, new):
        return [p for _, p in R.fit_logistic(X, y).predict_proba(new)]

    def tables(X, Y, new):
        return [R.fit_logistic(X, column).predict_proba(new) for column in zip(*Y)]

    assert_agrees(positive, R.fit_logistic, X, Y, NEW, method="predict_proba")
    label_sets = [[0, 1, 1], [1, 0, 1], [0, 0, 0], [1, 1, 0]]
    assert_agrees(tables, R.fit_binary_relevance, X, label_sets, NEW, method="predict_proba")


def test_scores_that_differ_by_a_number_in_each_row_are_a_convention():
    def pinned(X, y, new):
        return [[z - row[0] for z in row] for row in R.fit_softmax(X, y).decision_function(new)]

    report = check(pinned, R.fit_softmax, method="decision_function", **SMALL)
    assert report.conventions == ("shifted-scores",)


@pytest.mark.slow
@pytest.mark.parametrize("method", ["predict_proba", "decision_function"])
@pytest.mark.parametrize("fit", FITS, ids=lambda fit: fit.name)
def test_every_model_that_has_a_method_is_judged_on_it(fit, method):
    options = fit.typical_options(fit.tasks[0])

    def numbers(*args, scale=1.0):
        table = getattr(fit.function(*args[:-1], **options), method)(args[-1])
        return [[scale * x for x in row] if isinstance(row, list) else scale * row for row in table]

    keywords = {"method": method, **options}
    setting = read_setting(fit, **keywords)
    drawn = [case for case in cases.aimed(setting) if case.rows >= 10]
    args = drawn[0].args
    if not hasattr(fit.function(*args[:-1], **options), method):
        with pytest.raises(InputError, match="has no such method"):
            assert_agrees(numbers, fit.function, *args, **keywords)
        return
    args = next(case.args for case in drawn if agreed_answer(setting, case))
    assert_agrees(numbers, fit.function, *args, **keywords)
    with pytest.raises(AssertionError, match="gave"):
        assert_agrees(partial(numbers, scale=1.01), fit.function, *args, **keywords)
