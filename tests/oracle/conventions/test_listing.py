"""The conventions of every reference: their names, their page, and the calls that they advise."""

import math
import re
import statistics
from functools import cache
from itertools import combinations, islice
from pathlib import Path

import pytest

import refmlc
from refmlc.core.errors import InputError, UndefinedError
from refmlc.oracle import cases
from refmlc.oracle.catalog import REFERENCES
from refmlc.oracle.conventions import families, names, remedy
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference import FitReference
from refmlc.oracle.reference.expectation import expect
from refmlc.oracle.reference.values import laid_out_like, leaves, to_value
from tests.oracle.conventions.following import same

VARIANTS = {
    "average": ["weighted", "samples", None],
    "labels": [[2, 0, 1]],
    "adjusted": [True],
    "method": ["corrected"],
    "l2": [0],
    "max_fpr": [0.25],
    "reduction": ["none"],
    "ignore_index": [-100],
    "label_smoothing": [0.25],
}


@cache
def settings(reference):
    """On each task, with and without weights, and with each option that brings conventions."""
    found = []
    variants = [{}, {"weighted": reference.takes_weights}]
    variants += [{k: v} for k in VARIANTS if k in reference.options for v in VARIANTS[k]]
    variants += [{"method": "decision_function"}] * (reference.function is refmlc.fit_softmax)
    for task in reference.tasks:
        for variant in variants:
            keywords = reference.typical_options(task) | variant
            if (variant.get("average") != "samples" or task == "multilabel") and (
                task != "binary" or not {"labels", "average"} & {*variant}
            ):
                found.append(read_setting(reference.function, task=task, **keywords))
    return found


def valid_cases(setting, count):
    for case in islice((case for case in cases.aimed(setting) if case.cells <= 40), count):
        try:
            expect(setting, case)
        except InputError:
            continue
        yield case


def test_the_specification_describes_exactly_the_conventions_that_exist():
    page = Path(refmlc.__file__).parents[1] / "spec" / "rival-definitions.md"
    described = re.findall(r"^### (.+)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    existing = {name for one in REFERENCES for setting in settings(one) for name in names(setting)}
    assert sorted(described) == sorted(existing)


def test_a_name_is_listed_only_where_it_can_be_found():
    assert "divided-by-rows" in names(read_setting(refmlc.log_loss, weighted=True))
    assert "divided-by-rows" not in names(read_setting(refmlc.log_loss))
    assert "divided-by-rows" not in names(read_setting(refmlc.accuracy, weighted=True))
    assert "zero-division-1" not in names(read_setting(refmlc.recall, zero_division=0))
    assert "threshold-grid" not in names(read_setting(refmlc.auroc, thresholds=5))
    assert "signed-labels" not in names(read_setting(refmlc.recall, average="macro"))
    assert not names(read_setting(refmlc.softmax))


def test_measuring_a_candidate_brings_no_new_name():
    for function in (refmlc.log_loss, refmlc.cross_entropy, refmlc.precision, refmlc.roc_curve):
        setting = read_setting(function)
        for answer in (9.2, math.nan, "text", [[0.0] * 7] * 3, math.inf):
            measured = families(setting, lambda _, answer=answer: answer)
            assert {one.name for family in measured for one in family} <= names(setting)


def test_a_reference_of_ones_own_may_be_scaled_or_given_a_value_where_it_has_none():
    def share(y, p):
        return sum(p) / sum(y)

    setting = read_setting(share, like=refmlc.precision)
    by_name = {one.name: one for family in families(setting) for one in family}
    explanation = by_name["percentage"], by_name["zero-division-1"]
    assert expect(setting, setting.case([[1, 1], [1, 0]]), explanation).value == 50
    assert expect(setting, setting.case([[0, 0], [1, 0]]), explanation).value == 100
    assert remedy(setting, explanation) == ""


def run(source, setting, case):
    scope = dict(zip(setting.reference.argument_names, case.args), sample_weight=case.sample_weight)
    try:
        return to_value(
            eval(source, {"refmlc": refmlc, "math": math, "statistics": statistics, **scope})
        )
    except UndefinedError:
        return math.nan


def check_remedies(setting, size, count):
    tried = list(valid_cases(setting, count))
    tried = [case for case in tried if not setting.implied_options(case)]
    remedied = [[one for one in family if one.remedy] for family in families(setting)]
    listed = [(place, one) for place, family in enumerate(remedied) for one in family[:4]]
    for places, explanation in (zip(*chosen) for chosen in combinations(listed, size)):
        if len({*places}) == size and (source := remedy(setting, explanation)):
            for case in tried:
                given = run(source, setting, case)
                assert same(expect(setting, case, explanation, given).value, given), (source, case)


@pytest.mark.parametrize(
    ("function", "keywords", "wanted", "source"),
    [
        (
            refmlc.recall,
            {"average": "macro"},
            ["percentage", "zero-division-0"],
            "100 * refmlc.recall(y_true, y_pred, average='macro', zero_division=0)",
        ),
        (
            refmlc.average_precision,
            {"weighted": True},
            ["rounded-to-3-decimals", "trapezoid"],
            "round(refmlc.precision_recall_area(y_true, y_score, sample_weight=sample_weight,"
            " rule='trapezoid'), 3)",
        ),
        (
            refmlc.fit_classifier_chain,
            {},
            ["probabilities-passed-on"],
            "refmlc.fit_classifier_chain(X, Y, pass_on='probabilities').predict(X_new)",
        ),
        (refmlc.auroc, {}, ["percentage", "zero-division-half"], ""),
    ],
)
def test_a_remedy_is_one_call_for_all_the_conventions(function, keywords, wanted, source):
    setting = read_setting(function, **keywords)
    listed = [one for family in families(setting) for one in family]
    explanation = tuple(next(one for one in listed if one.name == name) for name in wanted)
    assert remedy(setting, explanation) == source


@pytest.mark.slow
@pytest.mark.parametrize("reference", REFERENCES, ids=lambda reference: reference.name)
def test_every_remedy_gives_what_its_conventions_give(reference):
    for at, setting in enumerate(settings(reference)):
        if at and setting.is_fit:
            break
        check_remedies(setting, 1, 8)
        if at % 4 == 0:
            check_remedies(setting, 2, 2)


CHOOSE_NOTHING = [
    one for one in REFERENCES if not (one.picks_threshold or isinstance(one, FitReference))
]
"""A nonsensical threshold can be as good as the best; test_edges.py has those conventions."""


@pytest.mark.slow
@pytest.mark.parametrize("reference", CHOOSE_NOTHING, ids=lambda reference: reference.name)
def test_no_convention_fails_or_excuses_nonsense(reference):
    for setting in settings(reference):
        for case in valid_cases(setting, 3):
            right = expect(setting, case).value
            nonsense = laid_out_like(right, [-0.12345678] * len(leaves(right)))
            for convention in (one for family in families(setting) for one in family):
                assert not same(expect(setting, case, (convention,), nonsense).value, nonsense)


def first_named(setting, name, skip=0):
    return ([one for family in families(setting) for one in family if one.name == name][skip],)


@pytest.mark.parametrize(
    ("keywords", "truth"),
    [
        ({"labels": [1, 0]}, [0, 1, 0]),
        ({"labels": ["b", "a"]}, ["a", "b", "a"]),
        ({"labels": ["a", "b"], "pos_label": "a"}, ["a", "b", "a"]),
        ({"pos_label": 0}, [0, 1, 0]),
    ],
)
@pytest.mark.parametrize(
    ("function", "name", "skip"),
    [
        (refmlc.log_loss, "clipping", 0),
        (refmlc.average_precision, "trapezoid", 1),
        (refmlc.calibration_error, "top-class-confidence", 0),
    ],
)
def test_a_convention_takes_the_references_positive_class(function, name, skip, keywords, truth):
    def value(keywords, truth):
        setting = read_setting(function, task="binary", **keywords)
        case = setting.case([truth, [0.875, 0.625, 0.25]])
        return expect(setting, case).value, expect(setting, case, first_named(setting, name, skip))

    assert value(keywords, truth) == value({}, [1, 0, 1])


def test_soft_targets_with_class_weights_may_be_divided_by_the_rows():
    setting = read_setting(refmlc.mean_cross_entropy, class_weight=[1, 3])
    case = setting.case([[[0.5, 0.5], [0, 1]], [[0, 0], [0, math.log(3)]]])
    value = expect(setting, case, first_named(setting, "divided-by-rows")).value
    assert value == pytest.approx((2 * math.log(2) + 3 * math.log(4 / 3)) / 2)


def test_padding_is_never_among_the_rows_that_a_loss_is_divided_by():
    setting = read_setting(
        refmlc.mean_logistic_loss, task="multilabel", weighted=True, ignore_index=-1
    )
    case = setting.case([[[1, -1], [0, 1]], [[0, 0], [0, 0]]], [2.0, 5.0])
    value = expect(setting, case, first_named(setting, "divided-by-rows")).value
    assert value == pytest.approx(12 * math.log(2) / 3)


def test_a_fit_of_ones_own_has_no_conventions():
    own = read_setting(lambda X, y: refmlc.fit_logistic(X, y), like=refmlc.fit_logistic)
    assert names(own) <= {"signed-labels"}
