"""What the cases cover. Each test names a fault that no check could find without it."""

import math
from functools import partial

import pytest

import refmlc
from refmlc.oracle import cases, cases_for
from refmlc.oracle.cases.fairness import has_inexact_sums
from refmlc.oracle.cases.properties import is_degenerate
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference import Case
from refmlc.oracle.reference.values import leaves
from tests.oracle.cases.settings import each_setting, small_cases, value_of


@each_setting
def test_the_cases_that_always_run_are_few_and_many_are_ordinary(setting):
    drawn = small_cases(setting)
    assert len({case.name for case in drawn}) == len(drawn) <= 900
    sample = [case for case in drawn if case.stage == "random"][:40]
    ordinary = [c for c in sample if not (is_degenerate(setting, c) or c.has_extreme_weights)]
    assert len(ordinary) >= len(sample) / 4
    assert value_of(setting, drawn[0]) is not None


def test_only_the_random_and_growing_cases_follow_the_seed():
    first, again, other = (read_setting(refmlc.auroc, seed=n, max_rows=200) for n in (1, 1, 2))
    for stage in (cases.aimed, cases.exhaustive, cases.randomised, cases.growing):
        assert [*stage(first)] == [*stage(again)]
        assert ([*stage(first)] == [*stage(other)]) == (stage in (cases.aimed, cases.exhaustive))


def test_float32_holds_every_number_of_its_cases():
    for reference in (refmlc.auroc, refmlc.log_loss, refmlc.mean_cross_entropy):
        setting = read_setting(reference, task=None, dtype="float32", weighted=True)
        for case in cases.aimed(setting):
            cells = leaves([*case.args, case.sample_weight])
            assert setting.held(cells) == cells, case.name


@pytest.mark.parametrize(
    ("weights", "extreme"),
    [
        ([0.01, 0.0], False),
        ([0.001, 10.0], False),
        ([5e8, 5e8], False),
        ([0.004, 0.005], True),
        ([0.001, 10.1], True),
        ([5e8, 6e8], True),
        ([1e308, 1e308], True),
    ],
)
def test_ordinary_weights_lie_within_10_000_of_each_other_and_have_a_usual_sum(weights, extreme):
    assert Case(([0, 1],), weights).has_extreme_weights == extreme


def test_aimed_cases_have_small_large_and_fractional_weights_that_are_ordinary():
    aimed = cases.aimed(read_setting(refmlc.accuracy, weighted=True))
    ordinary = [case.sample_weight for case in aimed if not case.has_extreme_weights]
    assert any(max(weights) < 0.1 for weights in ordinary)
    assert any(0 < min(weights) < 0.1 < 1 <= max(weights) for weights in ordinary)
    assert any(max(weights) > 65_536 for weights in ordinary)
    assert any(sum(weights) == 1 and len(weights) > 4 for weights in ordinary)


@pytest.mark.parametrize(
    ("weights", "dtype", "inexact"),
    [
        ([1 / 128, 3.0], "float32", False),
        ([0.1, 0.2], "float64", True),
        ([2.0**24, 1.0], "float32", True),
        ([2.0**24, 1.0], "float64", False),
        ([2.0**24, 2.0**20], "float32", False),
    ],
)
def test_sums_are_inexact_when_the_type_cannot_hold_them(weights, dtype, inexact):
    setting = read_setting(refmlc.accuracy, dtype=dtype)
    assert has_inexact_sums(setting, Case(([0, 1], [0, 1]), weights)) == inexact


@pytest.mark.parametrize("rows", [5, 131, 1000])
@pytest.mark.parametrize(
    "reference", [refmlc.accuracy, refmlc.ndcg, refmlc.softmax, refmlc.fit_softmax]
)
def test_the_max_rows_that_a_user_gives_is_reached_and_not_passed(reference, rows):
    setting = read_setting(reference, max_rows=rows)
    *earlier, last = cases.growth(setting)
    assert last.required
    assert last.case().rows == last.rows == rows
    assert all(step.rows <= rows and not step.required for step in earlier)


def test_the_largest_max_rows_is_planned():
    for reference in (refmlc.accuracy, refmlc.hamming_loss, refmlc.top_k_accuracy):
        assert cases.growth(read_setting(reference, max_rows=5_000_000))[-1].rows == 5_000_000


def test_a_function_of_single_numbers_has_nothing_to_grow():
    assert cases.growth(read_setting(refmlc.sigmoid, max_rows=1000)) == []


@pytest.mark.parametrize("k", [3, 70])
def test_cases_are_wider_than_k(k):
    setting = read_setting(refmlc.top_k_accuracy, k=k)
    first = next(cases.aimed(setting))
    assert first.columns > k
    inverted = next(case for case in cases.aimed(setting) if case.name == "inverted")
    assert value_of(setting, inverted) < 1


def test_a_fit_meets_a_label_that_is_always_on_and_one_that_never_is():
    aimed = cases.aimed(read_setting(refmlc.fit_binary_relevance))
    columns = [{*column} for case in aimed for column in zip(*case.args[1])]
    assert {0} in columns
    assert {1} in columns


@pytest.mark.parametrize("reference", [refmlc.softmax, refmlc.mean_cross_entropy])
def test_a_mask_at_either_end_is_longer_than_any_block(reference):
    setting = read_setting(reference)
    masked = [step.case() for step in cases.growth(setting) if step.aim.plan.mask]
    rows = [case.args[0] if setting.is_one_row else case.args[1][0] for case in masked]
    assert any({*row[:8192]} == {-math.inf} for row in rows)
    assert any({*row[-8192:]} == {-math.inf} for row in rows)
    assert all(math.isfinite(leaves(value_of(setting, case))[0]) for case in masked[:2])


def test_a_sigmoid_has_no_mask():
    aimed = cases.aimed(read_setting(refmlc.mean_logistic_loss))
    assert all(map(math.isfinite, (z for case in aimed for z in case.args[1])))


@pytest.mark.parametrize("reference", [refmlc.mean_cross_entropy, refmlc.focal_loss])
def test_losses_grow_past_8192_rows(reference):
    assert max(step.rows for step in cases.growth(read_setting(reference))) > 8192


@pytest.mark.parametrize("reference", [refmlc.log_loss, refmlc.expected_cost])
def test_some_cases_lack_a_columns_class_and_the_reference_is_told_the_columns(reference):
    setting = read_setting(reference, task="multiclass")
    case = next(case for case in cases.aimed(setting) if case.name == "absent-first")
    assert {*case.args[0]} == {1, 2, 3}
    assert value_of(setting, case) == reference(*case.args, labels=range(4))


@pytest.mark.parametrize("task", ["binary", "multiclass"])
def test_a_confidence_of_1_shares_the_top_bin_with_another(task):
    aimed = cases.aimed(read_setting(refmlc.calibration_error, task=task))
    tops = ({max(leaves(row)) for row in case.args[1]} for case in aimed)
    assert any(top == {63 / 64, 1.0} for top in tops)


@pytest.mark.parametrize("keywords", [{}, {"average": "macro"}, {"multi_class": "ovr"}])
def test_no_score_is_within_rounding_of_a_point_of_a_grid(keywords):
    aimed = [*cases.aimed(read_setting(refmlc.auroc, thresholds=11, **keywords))]
    scores = {score for case in aimed for score in leaves(case.args[1])}
    assert "tenths-good" in {case.name for case in aimed}
    assert 0.5 in scores
    assert 0.3 not in scores


def test_no_score_is_the_rounding_of_a_listed_threshold():
    setting = read_setting(refmlc.roc_curve, thresholds=[0.3, 0.5, math.inf], dtype="float32")
    scores = {score for case in small_cases(setting) for score in case.args[1]}
    assert scores & {*setting.held([0.3, 0.5, 0.6])} == {*setting.held([0.5, 0.6])}


def test_class_weights_set_the_classes():
    losses = read_setting(refmlc.focal_loss, class_weight=[1, 2, 3, 4])
    assert {case.columns for case in cases.aimed(losses)} == {4}
    by_index = read_setting(refmlc.mean_cross_entropy, class_weight={5: 2})
    assert min(case.columns for case in cases.aimed(by_index)) == 6
    fits = read_setting(refmlc.fit_logistic, class_weight={"spam": 3, "ham": 1})
    assert {*next(cases.aimed(fits)).args[1]} == {"ham", "spam"}


def test_a_thousand_labels_get_few_cases():
    setting = read_setting(refmlc.confusion_matrix, labels=range(1000))
    drawn = small_cases(setting)
    assert len(drawn) < 50
    assert len({*drawn[0].args[0]}) == 1000


def test_the_strategy_gives_cases_that_the_reference_takes_as_they_are():
    hypothesis = pytest.importorskip("hypothesis")
    few = partial(hypothesis.settings, max_examples=40, derandomize=True, database=None)

    @few()
    @hypothesis.given(cases_for(refmlc.log_loss, task="multiclass", assume=lambda y, p: len(y) > 3))
    def holds(case):
        assert case.rows > 3
        assert refmlc.log_loss(*case.args) >= 0

    holds()
