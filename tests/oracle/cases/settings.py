"""One setting for each way in which cases are drawn."""

import pytest

from refmlc import InputError
from refmlc.oracle import cases
from refmlc.oracle.catalog import REFERENCES
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference.expectation import expect


def _distinct_settings():
    found = {}
    for reference in REFERENCES:
        for task in reference.tasks:
            weighted = reference.takes_weights
            setting = read_setting(
                reference, task=task, weighted=weighted, **reference.typical_options(task)
            )
            steering = () if setting.is_fit else (reference.steering, reference.by_row)
            found.setdefault((reference.arguments, task, steering), setting)
    return [*found.values()]


SETTINGS = _distinct_settings()
each_setting = pytest.mark.parametrize(
    "setting", SETTINGS, ids=[f"{one.reference.name}-{one.task}" for one in SETTINGS]
)


def small_cases(setting):
    """The cases that always run."""
    return [*cases.aimed(setting), *cases.exhaustive(setting), *cases.randomised(setting)]


def value_of(setting, case):
    """The right answer, or None if the reference refuses the case."""
    try:
        return expect(setting, case).value
    except InputError:
        return None
