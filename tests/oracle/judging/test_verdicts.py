"""The oracle, measured: every faulty implementation gets its verdict, and no sound one an alarm."""

import statistics
from random import Random

import pytest

import refmlc
from refmlc.oracle import cases, check
from refmlc.oracle.cases import shrinking
from refmlc.oracle.catalog import REFERENCES
from refmlc.oracle.judging.comparison import depth
from refmlc.oracle.judging.passing import objection, read_allow
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference import FitReference
from refmlc.oracle.reports.snippets import snippet
from tests.oracle.faulty import FAULTS
from tests.oracle.planted import sample
from tests.oracle.sound import SOUND, WITH_NUMPY

SMALL = [fault for fault in FAULTS if not fault.large]
USES = [(reference, task) for reference in REFERENCES for task in reference.tasks]


def each(faults, quick_every=0):
    """Slow tests, but for one in so many."""
    marks = [() if quick_every and at % quick_every == 1 else pytest.mark.slow for at in range(999)]
    params = (pytest.param(f, marks=mark, id=f.name) for f, mark in zip(faults, marks))
    return pytest.mark.parametrize("fault", list(params))


def judged(fault, **keywords):
    report = check(fault.candidate, fault.reference, **fault.keywords, **keywords)
    assert (report.verdict, {*report.conventions}) == (fault.verdict, fault.conventions), report
    setting = read_setting(fault.reference, **fault.keywords, **keywords)
    assert not objection(report, read_allow([each.name for each in report.findings], setting))
    return report


@each(SMALL, quick_every=47)
def test_a_fault_gets_its_verdict_and_tests_that_fail(fault, request, monkeypatch):
    monkeypatch.setattr(shrinking, "MOST_STEPS", 20)
    if any(read_setting(fault.reference, **fault.keywords).rowwise):  # Single numbers are quick.
        request.getfixturevalue("few_cases")
    report = judged(fault, max_rows=40)
    for test in filter(None, (snippet(report, finding) for finding in report.findings)):
        namespace = {fault.name: fault.candidate, "refmlc": refmlc}
        exec(test.code, namespace)
        with pytest.raises(AssertionError, match=fault.reference.__name__):
            namespace[test.code.removeprefix("def ").partition("(")[0]]()


@each(SOUND + WITH_NUMPY, quick_every=19)
def test_a_sound_implementation_conforms(fault, few_cases):
    if fault in WITH_NUMPY:
        pytest.importorskip("numpy")
    judged(fault, max_rows=140)


@pytest.mark.slow
def test_faults_on_another_seed_have_small_counterexamples():
    reports = [judged(fault, seed=1, max_rows=40) for fault in Random(1).sample(SMALL, 5)]
    assert statistics.median(report.counterexample.rows for report in reports) <= 3


@each([fault for fault in FAULTS if fault.large])
def test_a_fault_of_size_is_found(fault, monkeypatch):
    monkeypatch.setattr(shrinking, "MOST_STEPS", 1)
    monkeypatch.setattr(cases, "MOST_ENUMERATED", 10)
    monkeypatch.setattr(cases, "RANDOM_CASES", 10)
    assert judged(fault).counterexample.case.stage == "growing"


@each(Random(5).sample(SOUND, 3))
def test_a_sound_implementation_conforms_at_every_size(fault):
    assert judged(fault, seed=5).coverage.cases > 20


@pytest.mark.slow
@pytest.mark.parametrize("pair", sample(6), ids=str)
def test_both_of_two_planted_faults_are_found(pair, few_cases):
    found, report = pair.both_are_found()
    assert found, report


def itself(reference, options):
    def fitted(*args, **weights):
        *training, X_new = args
        return reference.function(*training, **options, **weights).predict(X_new)

    def called(*args, **weights):
        named = dict(zip(reference.argument_names, args))
        by_column = "labels" in reference.options and depth(args[-1]) > depth(args[0])
        labels = {"labels": range(len(args[-1][0]))} if by_column else {}
        return reference.function(**named, **options, **labels, **weights)

    return fitted if isinstance(reference, FitReference) else called


@pytest.mark.slow
@pytest.mark.parametrize(("reference", "task"), USES, ids=str)
def test_each_reference_conforms_to_itself_and_a_constant_does_not(reference, task, very_few_cases):
    options = reference.typical_options(task)
    keywords = {"task": task, "max_rows": 12 if "k" in reference.options else 7, **options}
    assert check(itself(reference, options), reference.function, **keywords)
    assert check(lambda *_: 0.123, reference.function, **keywords).verdict == "wrong"


@pytest.mark.slow
def test_a_default_solver_fails_only_on_badly_scaled_features():
    learner = pytest.importorskip("sklearn.linear_model").LogisticRegression
    report = check(lambda X, y, X_new: learner().fit(X, y).predict(X_new), refmlc.fit_logistic)
    assert [finding.name for finding in report.findings] == ["wrong-with-badly-scaled"]
