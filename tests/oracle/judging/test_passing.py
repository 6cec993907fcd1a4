"""What passes: `allow`, the cases left out, and runs that judged too little."""

import itertools
from functools import partial

import pytest

import refmlc
from refmlc.oracle import Unsupported, assert_agrees, assert_conforms, check
from refmlc.oracle.calling.answers import Abort, Answer
from refmlc.oracle.checking import examine, unfinished
from refmlc.oracle.judging.outcome import INTERRUPTED
from refmlc.oracle.judging.passing import objection
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reports.formats import as_markdown
from refmlc.oracle.reports.wording import gist
from tests.oracle.faulty.rival_definitions import f1_of_the_macro_means
from tests.oracle.faulty.ties import auroc_ties_by_row_order

pytestmark = pytest.mark.usefixtures("plain_faults")

small = partial(check, max_rows=20)


def slightly_off(y, p):
    return refmlc.recall(y, p, zero_division=0) * (1 + 9e-7)


def test_only_what_allow_names_passes():
    report = small(slightly_off, refmlc.recall)
    assert objection(report, {"zero-division-0"}).endswith('["zero-division-0", "loses-digits"]')
    assert objection(report, set())
    assert not objection(report, {"zero-division-0", "loses-digits"})
    assert not objection(report, {"convention", "imprecise"})


def test_without_allow_minor_findings_pass_unless_strict():
    report = small(slightly_off, refmlc.recall)
    assert not objection(report)
    assert objection(report, strict=True)


def test_a_convention_on_ordinary_input_fails_until_it_is_allowed():
    report = small(f1_of_the_macro_means, refmlc.f1_score, average="macro")
    assert objection(report).endswith('allow=["f1-of-means", "zero-division-0"]')
    assert not objection(report, {"f1-of-means", "zero-division-0"})


def test_a_fault_can_be_allowed_by_its_own_name_only():
    asserted = partial(assert_conforms, auroc_ties_by_row_order, refmlc.auroc, max_rows=20)
    assert asserted(allow="wrong-with-ties").verdict == "wrong"
    with pytest.raises(AssertionError, match="It is wrong: wrong-with-ties"):
        asserted(allow=["convention", "wrong-value"])


@pytest.mark.parametrize(
    ("allow", "message"),
    [
        (["zero-divison-0"], "did you mean 'zero-division-0'"),
        (["clipping"], "can have no finding of that name"),
        (["wrong-with-ties"], "no case in which scores are tied"),
        (["refuses-one-group"], "no case in which there is one group"),
        (["extreme-weights"], "can have no finding of that name"),
        (["declines"], "can have no finding of that name"),
        (["wrong"], "can never pass"),
        (["judged-too-few"], "can never pass"),
        (True, "a list of names"),
    ],
)
def test_a_name_that_cannot_exist_is_refused(allow, message):
    with pytest.raises(refmlc.InputError, match=message):
        assert_conforms(refmlc.recall, refmlc.recall, allow=allow, max_rows=9)


@pytest.mark.parametrize(
    ("reference", "keywords"),
    [
        (refmlc.accuracy, {"labels": range(50)}),
        (refmlc.accuracy, {"max_rows": 1}),
        (refmlc.hamming_loss, {"labels": range(1)}),
    ],
)
def test_a_property_of_every_case_does_not_excuse_refusing_them_all(reference, keywords):
    def refuses(y, p):
        raise ValueError("no")

    assert objection(small(refuses, reference, **keywords)) == "It is wrong: no-value"


def untied(y, scores):
    return len(set(scores)) == len(scores)


def declines_ties(y, scores):
    if not untied(y, scores):
        raise Unsupported("ties")
    return refmlc.auroc(y, scores)


@pytest.mark.parametrize("candidate", [auroc_ties_by_row_order, declines_ties])
def test_assume_declares_a_domain_and_every_format_counts_what_it_left_out(candidate):
    report = small(candidate, refmlc.auroc, assume=untied)
    assert report
    left_out = report.coverage.left_out
    assert left_out == report.coverage.not_assumed == report.as_dict()["coverage"]["left_out"] > 20
    for shown in (str(report), gist(report), as_markdown(report), report._repr_html_()):
        assert f"{left_out} left out" in shown


def test_declining_a_whole_kind_of_case_is_a_finding():
    report = small(declines_ties, refmlc.auroc)
    assert report.conventions == ("declines-ties",)
    assert objection(report)
    assert not objection(report, {"declines-ties"})


def test_declining_the_odd_case_is_only_counted():
    def candidate(y, p):
        if len(y) in (5, 6, 8, 12):
            raise Unsupported(f"{len(y)} rows")
        return refmlc.accuracy(y, p)

    report = small(candidate, refmlc.accuracy)
    assert report
    assert "that it declined for other reasons" in str(report)


@pytest.mark.parametrize("answered", [0, 1])
def test_a_run_that_judged_under_half_never_passes(answered):
    calls = itertools.count()

    def answerer(case):
        right = next(calls) < answered
        return Answer("value", refmlc.accuracy(*case.args)) if right else Answer("unsupported")

    report = examine(read_setting(refmlc.accuracy, max_rows=20), answerer, "program")
    assert report.findings[0].name == "judged-too-few"
    assert str(report).startswith("not judged: program")
    assert objection(report, {finding.name for finding in report.findings})


def test_an_assumption_that_leaves_little_does_not_pass():
    assert not small(refmlc.accuracy, refmlc.accuracy, assume=lambda y, p: len(y) == 19)


def test_an_assumption_that_raises_is_not_the_candidates_fault():
    with pytest.raises(refmlc.InputError, match="assume raised IndexError"):
        small(refmlc.accuracy, refmlc.accuracy, assume=lambda y, p: y[1] > -1)


def test_a_lack_of_memory_on_small_cases_is_wrong():
    def candidate(y, p):
        if len(y) > 1:
            raise MemoryError
        return refmlc.accuracy(y, p)

    assert small(candidate, refmlc.accuracy).findings[0].name == "raises"


@pytest.mark.parametrize(
    ("ending", "why"), [(Abort("it died"), "it died"), (KeyboardInterrupt, INTERRUPTED)]
)
def test_a_run_that_stops_keeps_its_findings_and_never_passes(ending, why):
    calls = itertools.count()

    def answerer(case):
        if next(calls) == 20:
            raise ending
        return Answer("value", refmlc.recall(*case.args, zero_division=0))

    report = examine(read_setting(refmlc.recall), answerer, "program")
    names = [finding.name for finding in report.findings]
    assert names == ["stops"] * (why != INTERRUPTED) + ["zero-division-0"]
    assert (report.stopped, report.coverage.cases) == (why, 20)
    assert str(report).startswith("stopped: program")
    assert objection(report, {*names})


def test_a_process_that_left_no_answers_has_a_report():
    report = unfinished(read_setting(refmlc.recall), "program", "it exited")
    assert (report.verdict, gist(report), bool(report)) == ("wrong", "it exited", False)


def test_one_input_on_which_nothing_can_be_judged_does_not_pass():
    with pytest.raises(AssertionError, match="nothing can be judged"):
        assert_agrees(lambda X, y, N: [7], refmlc.fit_logistic, [[-1], [1]], [0, 1], [[0.01]])
    with pytest.raises(AssertionError, match="declined: ties"):
        assert_agrees(declines_ties, refmlc.auroc, [1, 1], [0.5, 0.5])
