"""A valid call of every catalogued function, for the tests that hold for all of them."""

import dataclasses
from functools import cache
from typing import NamedTuple

import pytest

from refmlc import InputError, UndefinedError
from refmlc.oracle.cases import aimed
from refmlc.oracle.catalog import REFERENCES
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference import FitReference, Reference
from refmlc.oracle.reference.values import leaves


class Use(NamedTuple):
    """A function, on one of its tasks."""

    reference: Reference
    task: str

    @property
    def weighted(self):
        return self.reference.takes_weights

    @property
    def is_fit(self):
        return isinstance(self.reference, FitReference)

    @property
    def options(self):
        return self.reference.typical_options(self.task)

    @property
    def keywords(self):
        return {"task": self.task, "weighted": self.weighted} | self.options

    def inputs(self, case):
        """The arguments of a case by name, with its weights."""
        weights = {"sample_weight": case.sample_weight} if self.weighted else {}
        return dict(zip(self.reference.argument_names, case.args)) | weights

    def result(self, inputs, exact=False):
        """What the function returns. For a fit, that is what its model says of `X_new`."""
        function = self.reference.function.exact if exact else self.reference.function
        named = {name: value for name, value in inputs.items() if name != "X_new"}
        result = function(**named, **self.options)
        if not self.is_fit:
            return result
        method = getattr(result, "predict_proba", None) or result.decision_function
        new = inputs["X_new"]
        again = new if not hasattr(new, "__next__") else (new := [list(row) for row in new])
        return [result.predict(new), method(again)]

    def outcome(self, inputs, exact=False):
        """The result, or the kind of refusal."""
        try:
            return self.result(inputs, exact)
        except (InputError, UndefinedError) as error:
            return type(error)


USES = [Use(reference, task) for reference in REFERENCES for task in reference.tasks]


def each(uses, slow=lambda use: False):
    return pytest.mark.parametrize(
        "use",
        [pytest.param(use, marks=[pytest.mark.slow] * slow(use)) for use in uses],
        ids=[f"{use.reference.name}-{use.task}" for use in uses],
    )


@cache
def example(use):
    """A small case with a value, in numbers that float16 holds, so that any dtype can carry it."""
    setting = read_setting(use.reference.function, **use.keywords)
    for case in sorted(aimed(setting), key=lambda case: abs(case.cells - 18)):
        inputs = {name: _coarse(value) for name, value in use.inputs(case).items()}
        if use.weighted:
            inputs["sample_weight"] = [1.0 + row % 3 / 2 for row in range(case.rows)]
        varied = all(
            len({*leaves(value)}) > 1 for value in inputs.values() if isinstance(value, list)
        )
        small = all(abs(leaf) < 100 for leaf in leaves([*inputs.values()]))
        if (
            varied
            and small
            and not setting.implied_options(case)
            and not isinstance(use.outcome(inputs), type)
        ):
            return inputs
    raise AssertionError(f"no aimed case suits {use.reference.name}")


def _coarse(value):
    if isinstance(value, list):
        return list(map(_coarse, value))
    return round(value * 16) / 16 if isinstance(value, float) and abs(value) < 100 else value


def flatten(result):
    """Every number and label in a result."""
    if dataclasses.is_dataclass(result) or isinstance(result, list | tuple):
        return [leaf for part in result for leaf in flatten(part)]
    return [] if result is None else [result]
