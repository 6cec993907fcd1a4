"""Labels and probabilities as people type and save them."""

import datetime
import enum
import math
import random
import re
import unicodedata
from decimal import Decimal
from functools import partial

import pytest

import refmlc
from refmlc import InputError
from refmlc.core import inputs


class Answer(enum.Enum):
    YES = "y"
    NO = "n"


class Level(enum.IntEnum):
    LOW = 0
    HIGH = 1


TWINS = [
    ("Yes", "yes "),
    ("1", "1.0"),
    ("0.5", "0.50"),
    ("007", "7"),
    ("True", "1"),
    ("-1", "-1.0"),
    ("café", unicodedata.normalize("NFD", "café")),
    ("not spam", "Not_Spam"),
    ("not spam", "not\xa0spam"),
    ("spam", "\ufeffspam"),
    ("spam", '"spam"\r'),
    (">50K", ">50K."),
]


@pytest.mark.parametrize(("label", "twin"), TWINS, ids=ascii)
def test_a_label_written_in_two_ways_is_refused_by_name(label, twin):
    pair = re.escape(ascii(twin)) + " where .* " + re.escape(ascii(label))
    for attempt in (
        partial(refmlc.accuracy, [label, "other"], [twin, "other"]),
        partial(refmlc.accuracy, [label, label], [label, twin]),
        partial(refmlc.confusion_matrix, [label], [twin], labels=[label]),
        partial(refmlc.confusion_matrix, [label], [twin], labels=[twin]),
        partial(refmlc.confusion_matrix, [label], [label], labels=[twin, "other"]),
        partial(refmlc.recall, [label], [label], pos_label=twin, zero_division=0),
        partial(refmlc.recall, [label, "other"], [label, "other"], pos_label=twin),
        partial(refmlc.log_loss, [label], [0.5], pos_label=twin),
    ):
        with pytest.raises(InputError, match=pair):
            attempt()


@pytest.mark.parametrize(("label", "twin"), TWINS, ids=ascii)
def test_labels_that_the_truth_or_the_caller_tells_apart_stay_distinct(label, twin):
    assert refmlc.accuracy([label, twin, twin], [twin, label, twin]) == 1 / 3
    assert refmlc.accuracy([label, twin], [label, label]) == 1 / 2
    assert refmlc.confusion_matrix([label], [twin], labels=[label, twin]) == [[0, 1], [0, 0]]
    assert refmlc.recall([label, twin], [label, label], average=None, labels=[twin]) == [0]
    by_row = refmlc.by_group(refmlc.accuracy, [label, twin], [twin, twin], [0, 1])
    assert by_row == {0: 0, 1: 1}


@pytest.mark.parametrize(
    ("label", "other"),
    [("1", "-1"), ("1", "10"), ("1.5", "15"), ("0.5", "5"), ("A+", "A-"), ("A-", "A"), (".", '"')],
)
def test_labels_that_merely_look_alike_are_two(label, other):
    assert refmlc.accuracy([label], [other]) == 0


def test_text_held_as_bytes_is_checked_too():
    with pytest.raises(InputError, match="y_pred has b'yes' where y_true has b'Yes'"):
        refmlc.accuracy([b"Yes"], [b"yes"])


def test_an_enum_is_not_its_values_or_its_names_unless_it_equals_them():
    for others, named in ((["y", "n"], "'y'"), (["YES", "NO"], "'YES'")):
        with pytest.raises(InputError, match=f"(?=.*Answer.YES).*str {named}"):
            refmlc.accuracy(list(Answer), others)
    assert refmlc.accuracy(list(Level), [0, 1]) == 1


def test_all_ones_could_be_either_of_two_columns():
    with pytest.raises(InputError, match="labels="):
        refmlc.log_loss([1, 1], [[0.9, 0.1]] * 2)
    for labels, own in (([1, 2], 0.9), ([0, 1], 0.1)):
        loss = refmlc.log_loss([1, 1], [[0.9, 0.1]] * 2, labels=labels)
        assert loss == pytest.approx(-math.log(own))


@pytest.mark.parametrize("kind", ["datetime64[ns]", "timedelta64[ns]", "datetime64[D]"])
def test_times_come_back_as_times(kind):
    np = pytest.importorskip("numpy")
    times = np.array([5, 3]).astype(kind)
    for held in (times, list(times)):
        predicted = refmlc.fit_logistic([[-1], [1]], held).predict([[-1], [1]])
        assert predicted == list(times)
        assert all(isinstance(time, type(times[0]) | datetime.date) for time in predicted)
        assert list(refmlc.by_group(refmlc.accuracy, [1, 1], [1, 0], held)) == sorted(times)
    with pytest.raises(InputError, match=r"y_pred\[1\] is missing"):
        refmlc.accuracy(times, np.array([times[0], "NaT"], dtype=kind))


def test_a_column_of_times_agrees_with_its_own_array():
    pd = pytest.importorskip("pandas")
    times = pd.Series(pd.to_datetime(["2020-01-02", "2020-01-01"]).as_unit("ns"))
    assert refmlc.accuracy(times, times.to_numpy()) == 1


def test_a_probability_typed_on_an_edge_is_on_it():
    y_true, y_prob = [0, 0, 1, 0, 1, 0, 1, 1, 1, 1], [k / 10 for k in range(1, 11)]
    # Each row has a bin of its own: (.1 + .2 + .7 + .4 + .5 + .6 + .3 + .2 + .1 + 0) / 10.
    assert refmlc.calibration_error(y_true, y_prob) == pytest.approx(0.31)


def distributions(width, count=60):
    draw = random.Random(width)
    for spread in (0.01, 1, 5) * (count // 3):
        amounts = [math.exp(draw.gauss(0, spread)) for _ in range(width)]
        total = sum(amounts)
        yield [amount / total for amount in amounts]


def assert_scored_as_given(rows, width):
    """The Brier score, when class 0 is always true, is that of the rows with no renormalising."""
    listed = rows.tolist() if hasattr(rows, "tolist") else rows
    errors = [sum((float(p) - (k == 0)) ** 2 for k, p in enumerate(row)) for row in listed]
    expected = sum(errors) / len(errors) / (2 if width == 2 else 1)
    found = refmlc.brier_score([0] * len(rows), rows, labels=range(width))
    assert found == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("form", [".2f", ".3f", ".4f", ".6f", ".4g", "g"])
@pytest.mark.parametrize("width", [2, 3, 10, pytest.param(300, marks=pytest.mark.slow)])
def test_rounded_rows_are_taken(form, width):
    for number in (float, Decimal):
        rows = [[number(format(p, form)) for p in row] for row in distributions(width, 30)]
        assert_scored_as_given(rows, width)


def test_a_rounded_row_is_used_as_given():
    for third in (0.333333, 0.3333, 0.33):
        loss = refmlc.log_loss([0], [[third] * 3], labels=range(3))
        assert loss == pytest.approx(-math.log(third), rel=1e-15)


@pytest.mark.parametrize(
    "row",
    [
        [0.5, 0.25],
        [0.5, 0.48],
        [0.51, 0.51],
        [0.3, 0.3, 0.3],
        [0.333, 0.333, 0.33],
        [0.51, 0.51] + [0] * 100,
        [1 / 3, 1 / 3, 0.33],
        [0.5, 0.5 - 2**-6],
        [0, 0],
    ],
    ids=lambda row: str(row[:3]),
)
def test_a_sum_that_rounding_does_not_explain_is_refused(row):
    sound = [1] + [0] * (len(row) - 1)
    with pytest.raises(InputError, match=r"y_prob\[1\] sums to"):
        refmlc.log_loss([0, 0], [sound, row], labels=range(len(row)))


@pytest.mark.parametrize("width", [2, 3, 10, pytest.param(1000, marks=pytest.mark.slow)])
def test_a_softmax_worked_out_in_half_precision_is_taken(width):
    np, ml_dtypes = map(pytest.importorskip, ("numpy", "ml_dtypes"))
    exact = np.array(list(distributions(width)))
    for half in (np.float16, ml_dtypes.bfloat16):
        amounts = np.exp(np.log(exact / exact.max(axis=1, keepdims=True)).astype(half))
        totals = amounts.sum(axis=1, keepdims=True, dtype=np.float32).astype(half)
        for rows in (exact.astype(half), amounts / totals, exact.astype(np.float32).round(2)):
            own = rows.argmax(axis=1)
            loss = refmlc.log_loss(own, rows, labels=range(width))
            with np.errstate(divide="ignore"):
                assert loss == pytest.approx(-np.log(rows.astype(float).max(axis=1)).mean())


@pytest.mark.slow
@pytest.mark.parametrize("width", [2, 3, 10, 1000])
def test_torchs_half_precision_probabilities_are_taken(width):
    torch = pytest.importorskip("torch")
    scores = torch.tensor(list(distributions(width, 300))).log()
    for half in (scores.half(), scores.bfloat16()):
        for rows in (half.softmax(1), half.log_softmax(1).exp()):
            assert_scored_as_given(rows, width)


@pytest.mark.slow
def test_naive_bayes_on_float32_is_taken():
    np, bayes = map(pytest.importorskip, ("numpy", "sklearn.naive_bayes"))
    draw = np.random.default_rng(0)
    for features in (30, 784, 5000):
        X, y = (100 * draw.normal(size=(1200, features))).astype(np.float32), np.arange(1200) % 3
        rows = bayes.GaussianNB().fit(X[:600], y[:600]).predict_proba(X[600:])
        assert abs(rows.astype(float).sum(axis=1) - 1).max() > 2**-20
        expected = ((rows.astype(float) - np.eye(3)[y[600:]]) ** 2).sum(axis=1).mean()
        assert refmlc.brier_score(y[600:], rows) == pytest.approx(expected)


def test_columns_are_to_be_flattened_first():
    with pytest.raises(InputError) as refusal:
        refmlc.f1_score([[1], [1], [0]], [[1], [0], [0]])
    advice = str(refusal.value).lower()
    assert "flatten" in advice.partition("average=")[0] or "average=" not in advice
    assert "flatten" in advice


@pytest.mark.parametrize(
    ("y_true", "y_pred", "way"),
    [
        ([0, 1], [0.2, 0.7], 0),
        ([0, 1], [-1.5, 0.3], 1),
        (["b", "a"], [[0.2, 0.8], [0.6, 0.4]], 2),
        ([[0, 1], [1, 1]], [[0.2, 0.8], [0.6, 0.7]], 3),
    ],
)
def test_the_advice_for_scores_where_labels_belong_works(y_true, y_pred, way):
    with pytest.raises(InputError, match=re.escape(inputs.SCORES_ADVICE)):
        refmlc.accuracy(y_true, y_pred)
    code = re.findall(r"with (\[.*? rows\]|\w+\(.*?\))", inputs.SCORES_ADVICE)[way]
    labels = eval(code, vars(refmlc) | {"scores": y_pred, "rows": y_pred, "classes": ["a", "b"]})
    assert refmlc.accuracy(y_true, labels) == 1


def test_one_rule_picks_the_positive_class_of_flat_scores_and_of_their_columns():
    y_true, scores = [0, 1, 1, 0, 0], [0.125, 0.875, 0.25, 0.5, 0.375]
    for labels in ([0, 1], [1, 0]):
        flat = refmlc.average_precision(y_true, scores, labels=labels)
        assert refmlc.average_precision(y_true, [[1 - p, p] for p in scores], labels=labels) == flat


def test_a_partial_metric_lists_the_same_classes_in_every_group():
    data = ["a", "b", "b", "c"], ["a", "b", "c", "c"], [0, 0, 1, 1]
    found = refmlc.by_group(partial(refmlc.recall, average=None, zero_division=0), *data)
    assert found == {0: [1, 1, 0], 1: [0, 0, 1]}


def test_a_report_shows_an_undefined_cell_and_why():
    text = str(refmlc.classification_report([[1, 0], [0, 1], [1, 1]], [[1, 0], [0, 0], [1, 1]]))
    assert re.search(r"samples.*undefined", text)
    assert "row 1: y_pred has no positives" in text
