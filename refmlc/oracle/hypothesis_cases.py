"""The oracle's own cases as a hypothesis strategy. Hypothesis is imported only when asked for."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from refmlc.core.errors import InputError
from refmlc.oracle.cases import Case, aimed, random_case
from refmlc.oracle.cases.fairness import is_fair
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference import Setting
from refmlc.oracle.reference.expectation import expect

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def cases_for(
    reference: Callable[..., object], *, defined: bool = False, **keywords: object
) -> "SearchStrategy[Case]":
    """Valid inputs for a reference, each with `args` and `sample_weight`.

    It takes the keywords of `check`. With `defined`, the reference has a value on every case.

    Spec: cases.md#cases-in-your-own-tests
    """
    from hypothesis import strategies

    setting = read_setting(reference, **keywords)
    usable = partial(_is_usable, setting, defined)
    fixed = sorted(filter(usable, aimed(setting)), key=lambda case: case.cells)
    if not fixed:
        for case in aimed(setting):
            expect(setting, case)  # The reference names the option that it refuses.
        raise InputError(f"{setting.reference.name} has no such case with these keywords")
    drawn = strategies.randoms(use_true_random=False).map(partial(random_case, setting))
    return strategies.sampled_from(fixed) | drawn.filter(usable)


def _is_usable(setting: Setting, defined: bool, case: Case) -> bool:
    """Whether the reference takes a case with no more than the options that the user gave."""
    if not is_fair(setting, case) or setting.implied_options(case) or not setting.assumes(case):
        return False
    try:
        return not (expect(setting, case).cause and defined)
    except InputError:
        return False
