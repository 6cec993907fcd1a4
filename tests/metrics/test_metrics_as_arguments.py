"""The functions that take a metric pass its options on, and spare it what work they can."""

import math
from fractions import Fraction
from functools import partial

import pytest

import refmlc
from refmlc import InputError, UndefinedError, by_group, group_gap, metric_at_thresholds, recall
from refmlc.core.number import exp, real
from refmlc.metrics import groups, operating
from tests.refusals import refused

Y, SCORES, GROUPS = [1, 0, 1, 1], [0.25, 0.5, 0.75, 0.75], [0, 0, 1, 1]


@pytest.mark.parametrize("function", [by_group, group_gap, metric_at_thresholds])
def test_the_metric_must_be_a_function(function):
    with pytest.raises(InputError, match=r"^metric must be a function"):
        function(3, *[Y] * (2 if function is metric_at_thresholds else 3))


def test_weights_and_options_reach_the_metric_in_each_group():
    data = [0, 0, 0, 0], [0, 1, 0, 0], GROUPS
    gap = group_gap(recall, *data, sample_weight=[1, 3, 1, 1], pos_label=0, zero_division=0)
    assert gap == 0.75
    assert group_gap(lambda y, p: math.inf * p[1] if p[1] else 0, *data) == math.inf
    assert math.isnan(group_gap(recall, *data, zero_division=math.nan))
    assert math.isnan(refmlc.worst_group_balanced_error([1], [1], [0], zero_division=math.nan))
    assert math.isnan(refmlc.equalized_odds_ratio([1], [0], [0], zero_division=math.nan))


def test_two_columns_keep_their_positive_class_in_each_group():
    y, rows = ["a", "b", "b"], [[0.25, 0.75], [0.5, 0.5], [0.125, 0.875]]
    for options in {"pos_label": "a"}, {"pos_label": "b"}:
        whole = refmlc.average_precision(y, rows, **options)
        assert by_group(refmlc.average_precision, y, rows, [0] * 3, **options) == {0: whole}
    assert by_group(refmlc.auroc, y, rows, [0] * 3, multi_class="ovr") == {0: 0.5}


def test_a_step_of_the_scale_that_no_row_has_counts_only_for_a_weighted_kappa():
    pd = pytest.importorskip("pandas")
    y, p = (pd.Categorical(list(row), list("abcd"), ordered=True) for row in ("abd", "bad"))
    # The places are 0, 1 and 3. The rows are 2 apart in all, and the nine pairs 12.
    assert refmlc.cohen_kappa(y, p, weights="linear") == 0.5
    assert by_group(refmlc.cohen_kappa, y, p, [0] * 3, weights="linear") == {0: 0.5}
    assert refmlc.cohen_kappa(y, p, weights="linear", labels=list("abd")) == 0.25
    assert len(by_group(refmlc.confusion_matrix, y, p, [0] * 3)[0]) == 3


def test_groups_are_alike_only_if_no_float_tells_them_apart():
    tiny, e = Fraction(1, 10**400), exp(1)
    pairs = (real(1), real(1 + tiny)), (e, e + tiny), (e, e + 1e-30), (real(1), e)
    pairs += (real(1), 1 + exp(-999)), (1 - exp(-999), real(1))
    assert [len(groups._told_apart(list(pair))) for pair in pairs] == [2, 1, 2, 2, 1, 1]


def test_groups_that_cannot_be_compared():
    with pytest.raises(UndefinedError) as caught:
        refmlc.group_ratio(lambda y, p: -1, Y, Y, GROUPS)
    cause = "the metric is negative in a group, so it has no ratio"
    assert str(caught.value).rstrip(".") == f"{cause}. Use group_gap"
    with pytest.raises(UndefinedError) as caught:
        group_gap(lambda y, p: math.inf, [0], [0], [0])
    assert caught.value.cause == "the metric is infinite in every group, so they cannot be compared"


@pytest.mark.parametrize(
    ("metric", "options", "rows"),
    [
        (recall, {"sample_weight": [1] * 4, "zero_division": 0}, None),
        (refmlc.accuracy, {"sample_weight": [1] * 4}, 4),
        (partial(refmlc.fbeta_score, beta=2), {}, 4),
        (partial(refmlc.by_group, refmlc.accuracy), {"groups": [0] * 5}, 5),
        (lambda y, p: 0.5, {}, 5),
    ],
)
def test_a_metric_of_counts_is_given_four_rows_and_a_plain_rate_none(
    monkeypatch, metric, options, rows
):
    lengths = []
    monkeypatch.setattr(operating, "called", lambda _, given, *where: lengths.append(len(given[0])))
    options = {name: [*v, 1] if name == "sample_weight" else v for name, v in options.items()}
    metric_at_thresholds(metric, [*Y, 0], [*SCORES, 0.5], **options)
    assert lengths == ([rows] * 3 if rows else [])


def test_values_on_given_thresholds():
    assert metric_at_thresholds(recall, Y, SCORES, thresholds=[0.6, 0]) == ([2 / 3, 1], [0.6, 0])
    point = refmlc.operating_point(Y, SCORES, at_least={"precision": 1}, thresholds=[0.6, 0])
    assert point == (2 / 3, 0.6)
    answers = [metric_at_thresholds.exact(lambda y, p, x=x: x, [1], [0]).values for x in (0.5, "a")]
    assert repr(answers) == "[[Fraction(1, 2)], ['a']]"


def test_bad_floors_and_weights_are_named():
    with refused("at_least must be a dict such as {'precision': 0.9}, not the float 0.9"):
        refmlc.operating_point(Y, SCORES, at_least=0.9)
    with refused("at_least['recall'] is 1.5, but no rate is above 1"):
        refmlc.operating_point(Y, SCORES, at_least={"recall": 1.5})
    with pytest.raises(InputError, match=r"^at_least\['recall'\] is"):
        refmlc.operating_point(Y, SCORES, at_least={"recall": "a"})
    for name, value in {"sample_weight": 3, "zero_division": "a"}.items():
        with pytest.raises(InputError, match=f"^{name} "):
            metric_at_thresholds(lambda y, p: 0, Y, SCORES, **{name: value})
