"""A report is plain data, shows itself in each format, and holds a test that fails."""

import enum
import json
import pickle
import tracemalloc
from functools import partial

import pytest

import refmlc
from refmlc.oracle import ReferenceFailure, check
from refmlc.oracle.calling.answers import Answer
from refmlc.oracle.checking import examine
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reports.formats import as_markdown
from refmlc.oracle.reports.snippets import snippet
from refmlc.oracle.reports.wording import gist

pytestmark = pytest.mark.usefixtures("plain_faults")


def pasted(report):
    return snippet(report, report.findings[0]).code


def run(code, **names):
    namespace = {"refmlc": refmlc, **names}
    exec(code, namespace)
    next(value for name, value in namespace.items() if name.startswith("test_"))()


def squared_accuracy(y, p):
    return refmlc.accuracy(y, p) ** 2


def first_rows(y, p):
    return refmlc.recall(y[:250], p[:250], zero_division=0)


@pytest.mark.parametrize(
    "candidate", [lambda y, p: refmlc.recall(p, y), partial(refmlc.recall, pos_label=0)]
)
def test_a_candidate_with_no_name_leaves_a_marked_blank(candidate):
    code = pasted(check(candidate, refmlc.recall, max_rows=9))
    assert "    candidate = ...  # FILL IN" in code
    with pytest.raises(AssertionError, match="recall"):
        run(code.replace("candidate = ...", "candidate = mine"), mine=candidate)
    run(code.replace("candidate = ...", "candidate = refmlc.recall"))


def test_a_large_example_is_pasted_as_a_check_that_passes_once_it_is_mended():
    report = check(first_rows, refmlc.recall, max_rows=700)
    assert " in all]" in str(report)
    code = pasted(report)
    assert "(first_rows, refmlc.recall, max_rows=700, allow=['zero-division-0'])" in code
    with pytest.raises(AssertionError, match="wrong-with-many-rows"):
        run(code, first_rows=first_rows)
    run(code, first_rows=partial(refmlc.recall, zero_division=0))


def test_a_reference_of_ones_own_is_named_in_the_test():
    report = check(refmlc.error_rate, squared_accuracy, like=refmlc.accuracy, max_rows=9)
    assert report.subject == "squared_accuracy(like=refmlc.accuracy)"
    assert "refmlc show" not in str(report)
    with pytest.raises(AssertionError, match="squared_accuracy"):
        run(pasted(report), error_rate=refmlc.error_rate, squared_accuracy=squared_accuracy)


def test_an_error_in_ones_own_reference_is_not_the_candidates():
    def needs_two_rows(y, p):
        return y[1] * 0 + refmlc.accuracy(y, p)

    arguments = {"like": refmlc.accuracy, "max_rows": 9}
    with pytest.raises(ReferenceFailure, match="needs_two_rows raised IndexError"):
        check(refmlc.accuracy, needs_two_rows, **arguments)
    assert check(refmlc.accuracy, needs_two_rows, assume=lambda y, p: len(y) > 1, **arguments)


def test_a_report_crosses_a_process_boundary_whatever_was_checked():
    report = check(
        lambda y, p: 0.5,
        lambda y, p: refmlc.accuracy(y, p),
        like=refmlc.accuracy,
        assume=lambda y, p: True,
        max_rows=9,
    )
    copied = pickle.loads(pickle.dumps(report))
    assert (str(copied), copied.as_dict()) == (str(report), report.as_dict())
    assert json.loads(json.dumps(report.as_dict(), allow_nan=False))["findings"][0]["scope"]
    assert pasted(report).count("FILL IN") == 2


def test_a_pickled_report_needs_none_of_the_users_classes(very_few_cases):
    mail = enum.Enum("Mail", "HAM SPAM")
    candidate = partial(refmlc.precision, pos_label=mail.SPAM)
    report = check(candidate, refmlc.recall, pos_label=mail.SPAM, max_rows=9)
    assert mail.SPAM in report.counterexample.args[0] + report.counterexample.args[1]
    assert "Mail.SPAM" in str(report)
    assert str(pickle.loads(pickle.dumps(report))) == str(report)


class Program:
    def __init__(self, padding):
        self.padding = padding

    def __call__(self, case):
        return Answer("value", 0.125)

    def request(self, case):
        return json.dumps({"args": case.args}) + " " * self.padding


def test_a_program_gets_a_request_and_no_python():
    setting = read_setting(refmlc.accuracy, max_rows=9)
    report = examine(setting, Program(0), "program")
    request = report.as_dict()["counterexample"]["request"]
    assert json.loads(request) == {"args": list(report.counterexample.args)}
    assert f"A request to replay:\n\n{request}" in str(report)
    assert "import refmlc" not in str(report)
    assert "--format json" in str(examine(setting, Program(5000), "program"))


def test_a_candidates_words_stay_text():
    def candidate(y, p):
        raise KeyError("<b>```\x1b[2J")

    candidate.__name__ = "<i>\nconforms"
    report = check(candidate, refmlc.accuracy, max_rows=9)
    assert "\x1b" not in str(report)
    assert "\nconforms" not in str(report)
    assert "<b>" not in report._repr_html_()
    assert "<i>" not in report._repr_html_()
    assert "````text" in as_markdown(report)


@pytest.mark.slow
def test_large_results_of_small_cases_are_not_all_held():
    candidate = partial(refmlc.confusion_matrix, labels=range(200))
    tracemalloc.start()
    try:
        report = check(candidate, refmlc.confusion_matrix, labels=range(200), max_rows=20)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert report
    assert peak < report.coverage.cases * 200 * 200 * 8 / 2


def test_a_report_on_a_softmax_counts_columns():
    report = check(refmlc.softmax, refmlc.softmax, max_rows=20)
    assert "up to 20 columns, seed 0" in str(report)
    assert gist(report).endswith("up to 20 columns")


def test_a_report_on_a_gradient_says_that_the_loss_was_not_judged():
    def gradient(y, scores):
        return [p - (k == y) for k, p in enumerate(refmlc.softmax(scores))]

    unjudged = "Not judged    the value of the loss"
    assert unjudged in str(check(gradient, refmlc.cross_entropy, gradient=True, max_rows=4))
    assert unjudged not in str(check(refmlc.cross_entropy, refmlc.cross_entropy, max_rows=4))
