"""Scores that keep what is worked out from them give what a plain list gives."""

import random
from functools import partial
from itertools import product

import pytest

import refmlc
from refmlc.metrics.shared import scored, sweeping
from refmlc.metrics.shared.reused import ReusedScores

AREAS = refmlc.auroc, refmlc.average_precision, refmlc.precision_recall_area


def sample(task, rows):
    """The first column has few distinct scores, so that on many rows its ties are merged."""
    draw = random.Random(task)
    scores = [[round(draw.random(), 1), draw.random(), draw.random()] for _ in range(rows)]
    if task == "binary":
        return [at % 2 for at in range(rows)], [row[0] for row in scores], {"pos_label": 0}
    if task == "multiclass":
        return [at % 3 for at in range(rows)], scores, {"labels": [2, 0, 1]}
    return [[at % 2, at % 3 // 2, at % 5 // 3] for at in range(rows)], scores, {"labels": [2, 0]}


@pytest.mark.parametrize("task", ["binary", "multiclass", "multilabel"])
@pytest.mark.parametrize("weights", [None, [0.5, 0, 3, 1] * 6])
def test_every_area_is_that_of_a_plain_list(task, weights):
    truth, scores, other_classes = sample(task, 24)
    reused = ReusedScores(scores, truth, weights)
    averages = ["binary", "micro"] if task == "binary" else ["macro", "micro", None]
    varied = {}, other_classes, {"thresholds": 4}, {"thresholds": [0.5]}
    for area, average, options in product(AREAS, averages, varied):
        options = {"average": average, "sample_weight": weights, **options}
        assert area.exact(truth, reused, **options) == area.exact(truth, scores, **options)


@pytest.mark.parametrize("classes", [3, sweeping.MOST_KEPT_CLASSES + 1])
@pytest.mark.parametrize("weight", [None, 0.5])
def test_pairs_of_classes_share_the_sorted_scores(classes, weight):
    draw, truth = random.Random(classes), [*range(classes)] * 2
    scores = [[draw.randrange(9) / 8 for _ in range(classes)] for _ in truth]
    weights = weight and [weight + at % 3 for at in range(len(truth))]
    reused = ReusedScores(scores, truth, weights)
    for kind in "ovo", "ovr":
        options = {"multi_class": kind, "average": "weighted", "sample_weight": weights}
        assert refmlc.auroc(truth, reused, **options) == refmlc.auroc(truth, scores, **options)


def test_columns_are_pooled_when_only_some_have_their_ties_merged():
    truth, scores, _ = sample("multilabel", 2100)
    reused = ReusedScores(scores, truth, None)
    areas = (refmlc.auroc.exact(truth, own, average="micro") for own in (reused, scores))
    assert next(areas) == next(areas)


def test_each_column_is_sorted_once_and_only_for_its_own_truth_and_weights(monkeypatch):
    truth, scores, _ = sample("multiclass", 24)
    reused, sorts, compacted = ReusedScores(scores, truth, None), [], sweeping.compacted
    monkeypatch.setattr(sweeping, "compacted", lambda part: sorts.append(part) or compacted(part))
    for area, average in product(AREAS, ["macro", "micro", "weighted"]):
        area(truth, reused, average=average)
    refmlc.auroc(truth, reused, multi_class="ovo")
    assert sum(len(part.scores) for part in sorts) == 24 * 3
    for y, weights in (truth[::-1], None), (truth, range(24)):
        options = {"average": "macro", "sample_weight": weights}
        assert refmlc.auroc(y, reused, **options) == refmlc.auroc(y, scores, **options)


@pytest.mark.parametrize("task", ["binary", "multiclass"])
@pytest.mark.parametrize("weights", [None, [0.5, 2, 3, 1] * 3])
def test_scores_are_read_once_for_each_way_of_reading_them(monkeypatch, task, weights):
    truth, scores, other_classes = sample(task, 12)
    reused, read = ReusedScores(scores, truth, weights), []
    area = partial(refmlc.auroc, average="macro")
    calls = [
        partial(metric, truth, sample_weight=weights, **options)
        for metric, options in product([refmlc.hinge_loss, area], [{}, other_classes])
    ]
    expected = [call(scores) for call in calls]
    assert [call(reused) for call in calls] == expected
    for module, name in (scored, "read_data"), (sweeping, "by_truth"), (sweeping, "Ordered"):
        monkeypatch.setattr(module, name, lambda *_: read.append(1))
    assert ([call(reused) for call in calls], read) == (expected, [])


def test_what_is_known_of_scores_is_not_used_with_other_truth_or_as_probabilities():
    truth, scores = [0, 1], [2, 3]
    reused = ReusedScores(scores, truth, None)
    for metric in refmlc.hinge_loss, refmlc.auroc:
        assert metric(truth, reused) == metric(truth, scores)
        assert metric([1, 0], reused) == metric([1, 0], scores)
    for metric in refmlc.calibration_error, refmlc.log_loss:
        with pytest.raises(refmlc.InputError, match=r"^y_prob\[0\] is 2"):
            metric(truth, reused)


def test_the_second_of_two_columns_is_positive_unless_pos_label_says_otherwise():
    truth, scores = [0, 1, 1], [[0.5, 0.25], [0.75, 0.5], [0.25, 0.75]]
    reused = ReusedScores(scores, truth, None)
    assert [refmlc.auroc(truth, reused, pos_label=label) for label in (None, 0)] == [1, 0.5]
