"""Each convention gives what an independent implementation of it gives, and excuses no fault."""

import math
from functools import partial

import pytest

import refmlc
from refmlc.oracle import check
from refmlc.oracle.conventions import names
from refmlc.oracle.keywords.reading import read_setting
from tests.oracle.conventions.following import answer, combinations_named, follows, small_cases
from tests.oracle.conventions.rivals import NEAR_MISSES, RIVALS

SAMPLE = list({rival.names: rival for rival in reversed(RIVALS)}.values())[::3]
"""A whole check is dear, so it is run on a third of the combinations of names."""


@pytest.mark.parametrize("rival", RIVALS, ids=str)
def test_a_convention_is_its_plain_implementation(rival):
    setting, ask = read_setting(rival.reference, **rival.keywords), partial(answer, rival.candidate)
    answered = [(case, ask(case)) for case in small_cases(setting)]
    assert len(answered) > 8
    assert {*rival.names.split()} <= names(setting)
    possible = combinations_named(setting, rival.names.split(), ask)
    assert any(follows(setting, explanation, answered) for explanation in possible)


@pytest.mark.slow
@pytest.mark.parametrize("rival", SAMPLE, ids=str)
def test_a_check_names_just_those_conventions(rival, few_cases):
    report = check(rival.candidate, rival.reference, max_rows=16, **rival.keywords)
    found = {name for name in report.conventions if not name.startswith("refuses-")}
    assert (report.verdict, found) == ("convention", {*rival.names.split()}), report


@pytest.mark.slow
@pytest.mark.parametrize("fault", NEAR_MISSES, ids=str)
def test_a_fault_that_comes_near_a_convention_is_wrong(fault, few_cases):
    report = check(fault.candidate, fault.reference, max_rows=16, **fault.keywords)
    assert report.verdict == "wrong", report


def test_a_loss_that_only_clips_is_not_said_to_renormalise(few_cases):
    def loss(y, scores):
        return -math.log(max(refmlc.softmax(scores)[y], 1e-15))

    (finding,) = check(loss, refmlc.cross_entropy, labels=range(3)).findings
    assert finding.name == "clipping-inside-loss"
    assert "renormalised" not in finding.scope
