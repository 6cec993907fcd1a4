"""Each named property holds where its words say, and can be removed."""

# ruff: noqa: E501

import math
import re
from pathlib import Path

import pytest

import refmlc
from refmlc.oracle import cases
from refmlc.oracle.cases import properties as named
from refmlc.oracle.cases.editing import with_signs
from refmlc.oracle.cases.properties import PROPERTIES, properties_of
from refmlc.oracle.keywords.reading import read_setting
from tests.oracle.cases.settings import each_setting, value_of

R, INF = refmlc, math.inf
MACRO = {"average": "macro"}
SHARES = [[0.5, 0.3, 0.2], [0.1, 0.65, 0.25], [0.15, 0.4, 0.45]]
Y, GUESS = [0, 1, 0, 1], [0, 1, 1, 0]

# fmt: off
EXAMPLES = {
    named.ONE_ROW: (R.accuracy, {}, [[0], [1]]),
    named.ONE_CLASS: (R.accuracy, {}, [[3, 3], [3, 1]]),
    named.NO_POSITIVE: (R.recall, {"pos_label": 0}, [[1, 1], [0, 1]]),
    named.NO_NEGATIVE: (R.hamming_loss, {}, [[[1, 1], [1, 1]], [[0, 1], [1, 0]]]),
    named.ONE_GROUP: (R.equalized_odds_gap, {}, [Y, GUESS, [1, 1, 1, 1]]),
    named.ONE_CLASS_GROUP: (R.equalized_odds_gap, {}, [Y, GUESS, [0, 0, 0, 1]]),
    named.WEIGHTLESS_GROUP: (R.worst_group_error, {}, [Y, GUESS, [0, 0, 1, 1]], [1.0, 1.0, 0.0, 0.0]),
    named.ONE_COLUMN: (R.hamming_loss, {}, [[[0], [1]], [[1], [0]]]),
    named.ABSENT_CLASS: (R.log_loss, {"task": "multiclass"}, [[0, 1, 2], SHARES], [1.0, 1.0, 0.0]),
    named.CONSTANT_COLUMN: (R.auroc, MACRO, [[[1, 0], [1, 1]], [[0.1, 0.2], [0.3, 0.4]]]),
    named.CONSTANT_ROW: (R.ranking_loss, {}, [[[1, 0], [0, 0]], [[0.1, 0.2], [0.3, 0.4]]]),
    named.INFINITE_SCORE: (R.auroc, {}, [[0, 1], [-INF, -3.0]]),
    named.ONE_PREDICTION: (R.precision, {}, [[0, 1], [0, 0]]),
    named.CONSTANT_SCORES: (R.auroc, {}, [[0, 1], [0.5, 0.5]]),
    named.UNLISTED_CLASS: (R.recall, MACRO | {"labels": [2, 5]}, [[2, 5, 0], [2, 5, 5]]),
    named.UNNORMALISED_SCORES: (R.top_k_accuracy, {}, [[0], [[3.0, -1.0, 2.0]]]),
    named.LARGE_K: (R.ndcg, {"k": 2}, [[[1, 0]], [[0.1, 0.2]]]),
    named.ALL_PADDING: (R.mean_logistic_loss, {"ignore_index": -1}, [[-1, -1], [0.5, 2.0]]),
    named.PADDING: (R.accuracy, {"ignore_index": -1}, [[0, -1, 1], [0, 1, 1]]),
    named.EXTREME_WEIGHTS: (R.accuracy, {}, [[0, 1], [0, 0]], [1e16, 1.0]),
    named.ZERO_WEIGHTS: (R.accuracy, {}, [Y, GUESS], [1.0, 0.0, 1.0, 1.0]),
    named.SMALL_WEIGHTS: (R.accuracy, {}, [[0, 1], [0, 0]], [0.1, 1.0]),
    named.LARGE_WEIGHTS: (R.accuracy, {}, [[0, 1], [0, 0]], [130.0, 1.0]),
    named.FRACTIONAL_WEIGHTS: (R.accuracy, {}, [[0, 1], [0, 0]], [1.5, 1.0]),
    named.WEIGHTS: (R.accuracy, {}, [[0, 1], [0, 0]], [2.0, 2.0]),
    named.BATCHES: (R.accuracy, {}, [[0, 1], [0, 0]], None, [0, 1]),
    named.READ_BEFORE_RESET: (R.accuracy, {}, [Y, GUESS], {"calls": ("read", "reset")}),
    named.READ_BEFORE_MERGE: (R.accuracy, {}, [Y, GUESS], {"calls": ("read", "merge")}),
    named.RESET: (R.accuracy, {}, [Y, GUESS], {"calls": ("reset",)}),
    named.MERGE: (R.accuracy, {}, [Y, GUESS], {"calls": ("merge",)}),
    named.READS: (R.accuracy, {}, [Y, GUESS], {"calls": ("read",)}),
    named.NEGATIVE_BEST: (R.accuracy, {"predictions": "logits"}, [[0], [1]], {"scores": [[-3.0, -1.0]]}),
    named.SURE_DECISIONS: (R.recall, {"predictions": "logits"}, [Y, GUESS], {"scores": [-2.0, 50.0, 2.0, -2.0]}),
    named.NARROW_DECISIONS: (R.recall, {"predictions": "logits"}, [Y, GUESS], {"scores": [-2.0, 0.25, 2.0, -2.0]}),
    named.TIES: (R.top_k_accuracy, {}, [[0], [[0.5, 0.25, 0.25]]]),
    named.CLOSE_SCORES: (R.auroc, {}, [[0, 1], [0.5, 0.5000001]]),
    named.UNBOUNDED_SCORES: (R.auroc, {}, [[0, 1], [0.5, 1.5]]),
    named.CERTAINTY: (R.log_loss, {"task": "multiclass"}, [[0], [[1.0, 0.0, 0.0]]]),
    named.EXTREME_PROBABILITIES: (R.log_loss, {}, [[0, 1], [0.5, 1e-9]]),
    named.MASKS: (R.softmax, {}, [[0.0, -INF]]),
    named.LARGE_LOGITS: (R.sigmoid, {}, [-40.0]),
    named.GRADES: (R.ndcg, {}, [[[3, 0, 1]], [[0.1, 0.2, 0.3]]]),
    named.LONE_CLASS: (R.accuracy, {}, [[0, 0, 1], [0, 1, 1]]),
    named.EMPTY_ROW: (R.hamming_loss, {}, [[[0, 0], [1, 1]], [[0, 1], [1, 0]]]),
    named.PREDICTED_ONLY_CLASS: (R.accuracy, {}, [[0, 1], [0, 2]]),
    named.LABEL_GAPS: (R.accuracy, {}, [[0, 2], [2, 0]]),
    named.BADLY_SCALED: (R.fit_logistic, {}, [[[100.0], [130.0]], [0, 1], [[90.0]]]),
    named.MANY_GROUPS: (R.worst_group_error, {}, [Y, GUESS, [0, 1, 2, 2]]),
    named.MANY_FEATURES: (R.fit_logistic, {}, [[[0.0] * 5, [1.0] * 5], [0, 1], [[2.0] * 5]]),
    named.MANY_ROWS: (R.accuracy, {}, [Y * 11, GUESS * 11]),
    named.MANY_COLUMNS: (R.cross_entropy, {}, [5, [z / 4 for z in range(20)]]),
}
# fmt: on


@pytest.mark.parametrize("prop", PROPERTIES, ids=lambda prop: prop.name)
def test_a_property_holds_of_its_example_until_it_is_removed(prop):
    reference, keywords, *parts = EXAMPLES[prop]
    setting = read_setting(reference, **keywords)
    extras = parts.pop() if isinstance(parts[-1], dict) else {}
    case = setting.case(*parts)._replace(**extras)
    assert prop in properties_of(setting, case)
    other = prop.remove(setting, case)
    assert not prop.holds(setting, other)
    assert value_of(setting, other) is not None
    assert prop.remove(setting, other) is None
    assert getattr(named, prop.name.upper().replace("-", "_")) is prop


@pytest.mark.parametrize(
    ("reference", "keywords", "args"),
    [
        (R.sigmoid, {}, [0.5]),
        (R.softmax, {}, [[0.5, 1.0]]),
        (R.f1_score, {}, [Y, GUESS]),
        (R.auroc, {}, [[0, 1], [0.25, 0.5]]),
        (R.log_loss, {"task": "multiclass"}, [[0, 1, 2], SHARES]),
        (R.equalized_odds_gap, {}, [Y, GUESS, [0, 0, 1, 1]]),
        (R.mean_cross_entropy, {}, [[0, 0], SHARES[:2]]),
        (R.hamming_loss, {}, [[[0, 1], [1, 0], [1, 1]], [[0, 1], [1, 0], [0, 0]]]),
        (R.ranking_loss, {}, [[[0, 1], [0, 1]], [[0.25, 0.5], [0.25, 0.5]]]),
    ],
)
def test_a_plain_case_has_no_property(reference, keywords, args):
    setting = read_setting(reference, **keywords)
    assert {*properties_of(setting, setting.case(args))} <= {named.LONE_CLASS}


def test_ties_are_removed_without_changing_any_other_order():
    setting = read_setting(R.auroc)
    scores = named.TIES.remove(setting, setting.case([Y, [7.0, -2.0, 7.0, 3.0]])).args[1]
    assert scores[1] < scores[3] < scores[0] < scores[2]


def test_signs_replace_only_labels():
    setting = read_setting(R.equalized_odds_gap)
    signed = with_signs(setting, setting.case([[0, 1], [0, 0], [0, 1]]))
    assert signed.args == ([-1, 1], [-1, -1], [0, 1])


@pytest.mark.slow
@each_setting
def test_removing_a_property_leaves_a_valid_case(setting):
    for case in cases.aimed(setting):
        if value_of(setting, case) is not None:
            for prop in properties_of(setting, case):
                if other := prop.remove(setting, case):
                    assert value_of(setting, other) is not None, (prop, case)


def test_the_specification_lists_each_property_in_its_own_words():
    text = (Path(refmlc.__file__).parents[1] / "spec" / "cases.md").read_text(encoding="utf-8")
    _, degenerate, awkward, others = re.split(r"### \w+ properties", text.replace("`", ""))
    for prop in PROPERTIES:
        table = degenerate if prop.degenerate else awkward if prop.awkward else others
        assert f"| {prop.name} | {prop.phrase} |" in table
