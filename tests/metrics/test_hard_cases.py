"""Small inputs of the kinds that have broken other libraries, with their right values."""

from fractions import Fraction

import pytest

import refmlc
from refmlc import InputError, SeparationError, UndefinedError

TIED = [[1, 1, 0, 0, 0], [0.875, 0.625, 0.625, 0.625, 0.25]]
MACRO = {"average": "macro"}

RATIONAL = {
    "one step for a tied block": ("average_precision", TIED, {}, "3/4"),
    "flat scores": ("average_precision", [[0, 0, 1, 0, 0], [0.25] * 5], {}, "1/5"),
    "half a pair for a tie": ("auroc", TIED, {}, "5/6"),
    "close scores": ("auroc", [[0, 0, 1, 0, 1], [1e-12, 2e-12, 3e-12, 4e-12, 5e-12]], {}, "5/6"),
    "scores beyond the sigmoid": ("auroc", [[0, 0, 1, 1], [40.0, 41.0, 42.0, 43.0]], {}, "1"),
    "a weight of 2**24": (
        "auroc",
        [[1, 0, 1, 0], [0.875, 0.75, 0.5, 0.25]],
        {"sample_weight": [16777216, 1, 1, 1]},
        "33554433/33554434",
    ),
    "TP of 0": ("f1_score", [[1, 1, 0, 0, 0], [0, 0, 1, 0, 0]], {"zero_division": 1}, "0"),
    "a class that is never true": ("f1_score", [[0, 0, 1, 1], [0, 2, 1, 1]], MACRO, "5/9"),
    "not the F1 of the means": ("f1_score", [[0, 0, 0, 1], [0, 1, 1, 1]], MACRO, "1/2"),
    "L = 1": (
        "f1_score",
        [[[1], [1], [0], [0]], [[1], [0], [0], [0]]],
        {"average": "micro"},
        "2/3",
    ),
    "whole rows": ("subset_accuracy", [[[1, 0, 1], [0, 1, 0]], [[1, 0, 0], [0, 1, 0]]], {}, "1/2"),
    "a heavy error": ("accuracy", [[1, 0, 1], [1, 1, 1]], {"sample_weight": [1, 6, 1]}, "1/4"),
}
IRRATIONAL = {
    "a tiny probability": ("log_loss", [[1, 0], [1e-30, 0.5]], {}, "34.88534998519065787331028"),
    "unsorted labels": (
        "log_loss",
        [["oak", "elm"], [[0.75, 0.25], [0.125, 0.875]]],
        {"labels": ["oak", "elm"]},
        "0.2106067325381517752927813",
    ),
    "a wide lead": ("cross_entropy", [0, [45.0, 0.0, 0.0]], {}, "5.725037161098787288776363e-20"),
    "a score that overflows exp": ("sigmoid", [-800.0], {}, "0"),
}
REFUSED = {
    "no negatives": ("auroc", [[1, 1, 1], [0.25, 0.5, 0.75]], {}, UndefinedError),
    "no TPR in one group": (
        "equalized_odds_gap",
        [[1, 0, 0, 0], [1, 0, 0, 0], ["a", "a", "b", "b"]],
        {},
        UndefinedError,
    ),
    "a group of None": (
        "worst_group_error",
        [[1, 0, 1, 0, 1], [1, 0, 1, 1, 0], ["a", "a", "b", "b", None]],
        {},
        InputError,
    ),
    "classes that only touch": (
        "fit_logistic",
        [[[-2.0], [0.0], [0.0], [3.0]], [0, 0, 1, 1]],
        {"l2": 0},
        SeparationError,
    ),
    "two classes with one code": (
        "fit_output_code",
        [[[0.0], [1.0], [2.0]], [0, 1, 2]],
        {"code": [[1, -1, 1], [1, -1, 1], [-1, 1, -1]]},
        InputError,
    ),
}


def over(cases):
    names = ("name", "arguments", "options", "right")
    return pytest.mark.parametrize(names, cases.values(), ids=cases)


@over(RATIONAL | IRRATIONAL)
def test_the_result_is_the_nearest_float(name, arguments, options, right):
    assert getattr(refmlc, name)(*arguments, **options) == float(Fraction(right))


@over(RATIONAL)
def test_the_exact_result_is_the_fraction(name, arguments, options, right):
    assert getattr(refmlc, name).exact(*arguments, **options) == Fraction(right)


@over(REFUSED)
def test_there_is_no_result(name, arguments, options, right):
    with pytest.raises(right):
        getattr(refmlc, name)(*arguments, **options)
