"""Every function in the catalog follows its shared options, and names an argument that is bad."""

import math

import pytest

from refmlc import InputError
from refmlc.oracle.reference import Holds
from tests.calls import USES, each, example
from tests.test_held_data import arguments_holding, comparable
from tests.test_names_everywhere import axes_of

FUNCTIONS = [use for use in USES if not use.is_fit]


def spoilt(value):
    """With NaN for its first number."""
    return [spoilt(value[0]), *value[1:]] if isinstance(value, list) else math.nan


@each(FUNCTIONS)
def test_a_bad_argument_is_named(use):
    inputs = example(use) | use.options
    # These two are read only where the task and the average need them.
    unread = {"labels", "pos_label"} if "average" in use.reference.options else set()
    unread |= {"pos_label"} if use.task != "binary" else set()
    bad = [(name, [[[None]]]) for name in use.reference.parameters if name not in unread]
    bad += [(name, spoilt(value)) for name, value in example(use).items()]
    bad += [(name, 3) for name, axes in axes_of(use).items() if axes[:1] == ("rows",)]
    for name, value in bad:
        with pytest.raises(InputError, match=rf"\b{name}\b"):
            use.reference.function(**inputs | {name: value})


@each([use for use in FUNCTIONS if use.task == "binary" and "pos_label" in use.reference.options])
def test_the_other_positive_class_is_the_other_label(use):
    inputs = example(use) | ({"average": "binary"} if "average" in use.reference.options else {})
    labelled = arguments_holding(use, Holds.TRUTH, Holds.PREDICTIONS)
    renamed = {name: ["no" if label else "yes" for label in inputs[name]] for name in labelled}
    assert use.result(inputs | renamed | {"pos_label": "no"}) == use.result(inputs)


@each([use for use in FUNCTIONS if use.weighted])
def test_a_weight_of_two_is_a_row_twice(use):
    inputs = example(use)
    weights = [2] + [1] * (len(inputs["sample_weight"]) - 1)
    by_row = [name for name, axes in axes_of(use).items() if axes[:1] == ("rows",)]
    twice = {name: [inputs[name][0], *inputs[name]] for name in by_row} | {"sample_weight": None}
    weighted, repeated = (
        use.outcome(inputs | each) for each in ({"sample_weight": weights}, twice)
    )
    assert comparable(weighted) == comparable(repeated)
