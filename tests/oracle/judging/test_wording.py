"""What a finding shows of its input and its working, and what is said when a check fails."""

from dataclasses import replace

import pytest

import refmlc
from refmlc.oracle import cases
from refmlc.oracle.cases.properties import EXTREME_WEIGHTS, LONE_CLASS, ONE_ROW, TIES
from refmlc.oracle.judging.names import Symptom, possible_names
from refmlc.oracle.judging.outcome import Coverage, Finding, Outcome, WorstError
from refmlc.oracle.judging.passing import objection, read_allow
from refmlc.oracle.judging.showing import given_for
from refmlc.oracle.judging.working import working
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference.stream import Stream
from tests.oracle.judging.sketches import sketch
from tests.refusals import refused


def counts(*four):
    return "TP = {}, FP = {}, FN = {}, TN = {}".format(*four)


MACRO = {"average": "macro"}


@pytest.mark.parametrize(
    ("reference", "keywords", "args", "weights", "lines"),
    [
        (refmlc.recall, {}, ([1, 0], [1, 1]), None, [counts(1, 1, 0, 0)]),
        (
            refmlc.recall,
            {"pos_label": 0},
            ([0, 0, 1], [0, 1, 1]),
            [1.0, 2.0, 4.0],
            [counts(1, 0, 2, 4), "exactly 1/3"],
        ),
        (
            refmlc.f1_score,
            MACRO,
            ([2, 2], [2, 1]),
            [1.0, 2.0],
            [
                "label 1: " + counts(0, 2, 0, 1),
                "label 2: " + counts(1, 0, 2, 0),
                "exactly 1/4",
            ],
        ),
        (
            refmlc.precision,
            MACRO | {"labels": [2, 0]},
            ([0], [0]),
            None,
            ["label 2: " + counts(0, 0, 0, 1), "label 0: " + counts(1, 0, 0, 0)],
        ),
        (
            refmlc.hamming_loss,
            {},
            ([[1, 0]], [[0, 1]]),
            None,
            ["label 0: " + counts(0, 0, 1, 0), "label 1: " + counts(0, 1, 0, 0)],
        ),
        (
            refmlc.equal_opportunity_gap,
            {"pos_label": 0},
            ([0, 0], [0, 1], [5, 6]),
            [2.0, 3.0],
            ["group 5: " + counts(2, 0, 0, 0), "group 6: " + counts(0, 0, 3, 0)],
        ),
        (
            refmlc.auroc,
            {},
            ([0, 1], [0.25, 0.375]),
            [2.0, 3.0],
            [
                "score ≥ 0.375: " + counts(3, 0, 0, 2),
                "score ≥ 0.25: " + counts(3, 2, 0, 0),
            ],
        ),
        (refmlc.auroc, MACRO | {"task": "multilabel"}, ([[0], [1]], [[0], [1]]), None, []),
        (refmlc.sigmoid, {}, (1,), None, []),
        (
            refmlc.coverage_error,
            {},
            ([[1] * 7], [list(range(7))]),
            None,
            [
                "row 0: true labels rank [1, 2, 3, 4, 5, 6, ... 7 in all] of 7,"
                " ties counting against"
            ],
        ),
        (
            refmlc.fit_logistic,
            {},
            ([[0], [0]], [0, 1], [[0]] * 7),
            None,
            ["scores of X_new: [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, ... 7 in all]"],
        ),
    ],
)
def test_the_working_is_the_formula_its_parts_and_a_short_ratio(
    reference, keywords, args, weights, lines
):
    setting = read_setting(reference, **keywords)
    formula = reference.__doc__.partition("\n")[0]
    assert working(setting, setting.case(args, weights)) == (formula, *lines)


@pytest.mark.parametrize(("classes", "last"), [(6, "label 5"), (7, "…"), (9, "…")])
def test_the_working_has_six_parts_at_most(classes, last):
    setting = read_setting(refmlc.recall, **MACRO)
    lines = working(setting, setting.case([range(classes)] * 2))
    assert (len(lines), lines[-1][:7]) == (1 + min(classes, 7), last)


@pytest.mark.parametrize(
    ("rows", "weights", "is_shown"),
    [
        (1000, None, True),
        (1002, None, False),
        (2, [1, 10**9 - 2], True),
        (2, [1, 10**9 - 1], False),
    ],
)
def test_a_ratio_is_shown_up_to_1000_rows_and_nine_digits(rows, weights, is_shown):
    setting = read_setting(refmlc.recall)
    lines = working(setting, setting.case(([1] * rows, [1, 0] * (rows // 2)), weights))
    assert lines[-1].startswith("exactly") is is_shown


def test_a_users_own_reference_has_no_working():
    setting = read_setting(lambda y, p: 0.5, like=refmlc.recall)
    assert working(setting, setting.case(([1], [1]))) == ()


STREAM = Stream("add", "result", "clear", "join", weights="w")


def calls(stream, batch_of, extras=(), weights=None, **keywords):
    setting = replace(read_setting(refmlc.recall, **keywords), stream=stream, batched=True)
    case = setting.case(([1] * len(batch_of), [0] * len(batch_of)), weights, batch_of)
    return given_for(setting, case._replace(calls=extras)).calls


def test_each_call_of_a_streaming_metric_is_written_out():
    assert calls(STREAM, [0, 1], ("reset", "merge", "read"), [2, 3]) == (
        "metric.add([1], [0], w=[3])",
        "metric.result()",
        "metric.clear()",
        "metric.add([1], [0], w=[2])",
        "metric.result()",
        "other.add([1], [0], w=[3])",
        "other.result()",
        "metric.join(other)",
        "metric.result()",
    )
    packed = STREAM._replace(takes_a_tuple=True, merges_a_list=True)
    assert calls(packed, [0], ("merge",), truth_last=True)[:2] == (
        "other.add(([0], [1]))",
        "metric.join([other])",
    )


def test_long_batches_and_many_calls_are_cut_short():
    assert calls(STREAM, [0] * 7, (), [2] * 7)[0].count(", ... 7 in all]") == 3
    update, read = "metric.add([1], [0])", "metric.result()"
    assert calls(STREAM, list(range(15))) == (*[update] * 15, read)
    assert calls(STREAM, list(range(16))) == (*[update] * 14, "... 17 calls in all", read)


def test_an_input_is_shown_in_the_candidates_order_and_pasted_in_the_references():
    setting = read_setting(refmlc.recall, truth_last=True)
    given = given_for(setting, setting.case(([1], [0])))
    assert [*given.arguments.items()] == [("y_pred", [0]), ("y_true", [1])]
    assert given[1:] == (([1], [0]), ())


def outcome(*findings, stopped="", judged=1):
    return Outcome("f", None, findings, Coverage({"aimed": judged}, 1, 1, {}), stopped=stopped)


MINOR = Finding("minor", "imprecise", "", minor=True)
RIVAL, FAULT = Finding("rival", "convention", ""), Finding("fault", "wrong", "")


@pytest.mark.parametrize(
    ("report", "keywords", "words"),
    [
        (outcome(stopped="it hung"), {}, "The run did not finish: it hung"),
        (outcome(judged=0), {}, "A run that judged under half of its cases cannot pass"),
        (outcome(FAULT, FAULT, RIVAL), {}, "It is wrong: fault, fault"),
        (outcome(MINOR), {}, ""),
        (outcome(MINOR), {"strict": True}, 'To accept this, pass allow=["minor"]'),
        (outcome(RIVAL, MINOR), {}, 'To accept this, pass allow=["rival", "minor"]'),
        (
            outcome(RIVAL, MINOR),
            {"allow": ["minor"]},
            'To accept this, pass allow=["minor", "rival"]',
        ),
        (outcome(RIVAL, MINOR), {"allow": ["convention", "minor"]}, ""),
    ],
)
def test_objections(report, keywords, words):
    assert objection(report, **keywords) == words


def test_the_worst_error_is_the_largest_under_ordinary_weights():
    errors = [WorstError(size, 0, size > 2, None) for size in (1, 2, 3)]
    assert outcome(RIVAL, *(replace(MINOR, worst_error=e) for e in errors)).worst_error == errors[1]
    assert outcome(RIVAL).worst_error is None


def test_a_report_is_true_and_has_conventions_only_as_its_verdict_says():
    reports = outcome(), outcome(stopped="why"), outcome(RIVAL, MINOR), outcome(FAULT, RIVAL)
    assert [(bool(one), one.verdict, one.conventions, one.counterexample) for one in reports] == [
        (True, "conforms", (), None),
        (False, "conforms", (), None),
        (False, "convention", ("rival",), None),
        (False, "wrong", (), None),
    ]


NO_FINDING = "but this check of recall can have no finding of that name"


@pytest.mark.parametrize(
    ("allow", "message"),
    [
        (3, 'allow must be a list of names of findings, such as ["zero-division-0"]'),
        ([3], 'allow must be a list of names of findings, such as ["zero-division-0"]'),
        ("wrong", "allow has 'wrong', which can never pass"),
        (["raizez"], f"allow has 'raizez', {NO_FINDING}"),
        (["raizes"], f"allow has 'raizes', {NO_FINDING}; did you mean 'raises'?"),
    ],
)
def test_a_bad_allow_is_refused(allow, message):
    with refused(message):
        read_allow(allow, read_setting(refmlc.recall))


@pytest.mark.parametrize("stage", ["aimed", "exhaustive", "randomised", "growing", None])
def test_a_scope_can_be_allowed_if_any_case_or_probe_has_it(sketched, monkeypatch, stage):
    tied = sketch(ONE_ROW, without={ONE_ROW: sketch(TIES)}) if stage == "aimed" else sketch(TIES)
    for name in "aimed", "exhaustive", "randomised", "growing":
        made = [tied] * (name == stage)
        monkeypatch.setattr(cases, name, lambda setting, made=made: setting.task and made)
    setting, name = read_setting(refmlc.recall), "wrong-with-ties"
    if stage:
        assert read_allow(name, setting) == {name}
    else:
        with refused(
            f"allow has {name!r}, but this check of recall has no case in which {TIES.phrase}"
        ):
            read_allow(name, setting)


@pytest.mark.parametrize(
    ("scope", "names"),
    [
        (
            None,
            "raises no-value wrong-shape wrong-value value-where-undefined raises-where-undefined",
        ),
        (TIES, "raises-with-* no-value-with-* declines-* wrong-shape-with-* wrong-with-*"),
        (ONE_ROW, "raises-with-* refuses-* declines-* wrong-shape-with-* wrong-with-*"),
        (EXTREME_WEIGHTS, "declines-*"),
        (LONE_CLASS, "no-value-with-* declines-*"),
    ],
)
def test_the_names_of_the_findings_in_a_scope(scope, names):
    found = [symptom.name_within(scope) for symptom in Symptom if symptom.can_have(scope)]
    assert found == names.replace("*", scope.name if scope else "").split()


DIGITS = "constant-factor loses-digits loses-tiny-results"
BY_CASE = "zero-division-by-case"


@pytest.mark.parametrize(
    ("reference", "keywords", "names"),
    [
        (refmlc.recall, {}, f"{DIGITS} single-precision {BY_CASE}"),
        (refmlc.recall, {"zero_division": 0, "dtype": "float32"}, DIGITS),
        (refmlc.fit_logistic, {"weighted": True}, f"extreme-weights {BY_CASE}"),
        (
            refmlc.fit_logistic,
            {"method": "predict_proba"},
            f"{DIGITS} single-precision wrong-penalty {BY_CASE}",
        ),
    ],
)
def test_a_name_is_possible_only_where_its_finding_is(reference, keywords, names):
    optional = {*DIGITS.split(), "single-precision", "wrong-penalty", "extreme-weights", BY_CASE}
    possible = possible_names(read_setting(reference, **keywords))
    assert (possible & optional, "unrepeatable" in possible) == ({*names.split()}, True)
