"""Shrinking finds the simplest case that keeps a property, with bounded effort."""

import math
from itertools import pairwise
from random import Random

import pytest

import refmlc
from refmlc.oracle import cases
from refmlc.oracle.cases import Plan, draw_case
from refmlc.oracle.cases.editing import is_distribution
from refmlc.oracle.cases.properties import BATCHES, TIES
from refmlc.oracle.cases.shrinking import MOST_CELLS, shrink, simplicity
from refmlc.oracle.keywords.reading import read_setting
from tests.oracle.cases.settings import each_setting, value_of


def shrunk(setting, plan, keeps):
    case = draw_case(setting, plan, Random(0))
    assert keeps(case)
    return shrink(setting, case, keeps)


def test_the_order_of_simplicity():
    setting = read_setting(refmlc.auroc)
    ordered = [
        setting.case([[1], [0.123456]], [0.3]),
        setting.case([[0, 1], [0.5, 0.5]]),
        setting.case([[0, 1], [0.5, 2.0]]),
        setting.case([[0, 1], [0.5, 0.125]]),
        setting.case([[0, 1], [0.5, 0.5]], [1.0, 2.0]),
        setting.case([[0, 1], [0.5, 0.5]], None, [0, 1]),
    ]
    assert all(simplicity(first) < simplicity(second) for first, second in pairwise(ordered))


def test_each_predicate_gets_its_own_smallest_case():
    setting = read_setting(refmlc.auroc, weighted=True, batched=True)
    plan = Plan(60, palette=cases.plans.HUNDREDTHS)
    tied = shrunk(setting, plan, lambda case: TIES.holds(setting, case))
    assert (tied.args, tied.sample_weight) == (([0, 0], [0.5, 0.5]), [1.0, 1.0])
    assert not BATCHES.holds(setting, tied)
    weighed = shrunk(setting, plan, lambda case: min(case.sample_weight) < 1)
    assert (weighed.args, weighed.sample_weight) == (([0], [0.5]), [0.5])
    split = shrunk(setting, plan, lambda case: case.rows > 3 and BATCHES.holds(setting, case))
    assert (split.rows, len({*split.batch_of})) == (4, 2)


def test_classes_are_numbered_from_0():
    setting = read_setting(refmlc.accuracy)
    case = shrunk(setting, Plan(30, 6, gaps=True), lambda case: len({*case.args[0]}) > 3)
    assert (sorted(case.args[0]), case.args[1]) == ([0, 1, 2, 3], [0] * 4)


def test_rows_of_probabilities_stay_distributions():
    setting = read_setting(refmlc.log_loss, task="multiclass")
    case = shrunk(setting, Plan(20, 7), lambda case: (value_of(setting, case) or 0) > 1)
    ((row,),) = case.args[1:]
    assert is_distribution(row)
    assert len(row) == 3
    assert all(p * 4 % 1 == 0 for p in row)


def test_an_index_follows_its_logit():
    setting = read_setting(refmlc.cross_entropy)
    case = setting.case([7, [0.5] * 7 + [-math.inf, 0.5]])
    case = shrink(setting, case, lambda case: value_of(setting, case) == math.inf)
    assert case.args in ((1, [0.0, -math.inf]), (0, [-math.inf, 0.0]))


def test_a_fault_of_size_is_shrunk_to_where_it_begins():
    setting = read_setting(refmlc.accuracy)
    assert shrunk(setting, Plan(12_007), lambda case: case.rows > 4096).rows == 4097


def test_one_odd_row_is_found_in_a_large_case():
    setting = read_setting(refmlc.auroc)
    case = setting.case([[0, 1] * 10_000, [0.5] * 12_345 + [9.0] + [0.5] * 7654])
    assert shrink(setting, case, lambda case: 9.0 in case.args[1]).args == ([0], [9.0])


def test_the_effort_is_bounded_in_cells(monkeypatch):
    monkeypatch.setattr("refmlc.oracle.cases.shrinking.MOST_CELLS", MOST_CELLS // 10)
    setting, tried = read_setting(refmlc.accuracy), []
    case = draw_case(setting, Plan(20_000), Random(0))
    assert shrink(setting, case, lambda case: tried.append(case.cells)) is case
    assert MOST_CELLS // 10 <= sum(tried) <= MOST_CELLS // 10 + 20_000


def test_only_assumed_cases_are_tried():
    setting = read_setting(refmlc.auroc, assume=lambda y, scores: len({*y}) == 2)
    assert sorted(shrunk(setting, Plan(20), lambda case: True).args[0]) == [0, 1]


@pytest.mark.slow
@each_setting
def test_every_kind_of_case_shrinks_to_a_few_values(setting):
    first = next(cases.aimed(setting))
    case = shrink(setting, first, lambda case: value_of(setting, case) is not None)
    assert value_of(setting, case) is not None
    assert simplicity(case)[0] <= 14
