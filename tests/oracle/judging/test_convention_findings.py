"""Which of the conventions that fit are reported, and what their findings say."""

from dataclasses import replace

import pytest

from refmlc.oracle import conventions
from refmlc.oracle.cases import properties as p
from refmlc.oracle.judging.convention_findings import rival_findings, undefined_by_case
from refmlc.oracle.judging.convention_search import ConstantFactor
from refmlc.oracle.judging.examples import counterexample
from refmlc.oracle.judging.faults import Faults
from refmlc.oracle.judging.outcome import Finding
from refmlc.oracle.reference.convention import Convention
from tests.oracle.judging.sketches import (
    NAN,
    RECALL,
    REFUSAL,
    WRONG,
    cases_of,
    convention,
    following,
    several,
    sketch,
    trial_of,
)

pytestmark = pytest.mark.usefixtures("sketched", "efforts")
A, B = convention("a"), convention("b")


@pytest.fixture(autouse=True)
def remedy(monkeypatch):
    def remedy(setting, explanation):
        return f"{setting.reference.name} with {len(explanation)}"

    monkeypatch.setattr(conventions, "remedy", remedy)


def reported(sketches, explanation=(A,), scopes=(), unscoped=False, excused=0):
    trial = trial_of(sketches, explanation=explanation)
    faults = Faults([], list(scopes), unscoped)
    return list(rival_findings(trial, faults, frozenset(trial.history[:excused])))


def example_of(case):
    trial = trial_of([case])
    return counterexample(trial, trial.history[0], explained=True)


def undefined(number, *has, gives=1, **traits):
    return several(number, *has, right=NAN, gives=gives, changed_by="a", **traits)


def test_each_convention_has_a_finding_with_an_answer_that_needs_it(efforts):
    [a], [b] = following(1, "a"), following(1, "b", p.ONE_ROW)
    spec, remedy = "spec/rival-definitions.md#", "recall with 2"
    assert reported([sketch(rows=1), sketch(rows=1, gives=WRONG), b, a], (A, B)) == [
        Finding(
            "a", "convention", "summary of a", example_of(a), False, (), (), remedy, spec + "a"
        ),
        Finding("b", "convention", "summary of b", example_of(b), True, (), (), remedy, spec + "b"),
    ]
    assert efforts == [0.3, 0.3]


def test_the_variants_of_one_name_are_one_finding():
    [finding] = reported(following(1, "ab"), (A, replace(B, name="a")))
    assert finding.scope == "summary of a; summary of b"


def test_a_constant_factor_is_wrong():
    [case] = following(1, "a")
    factor = ConstantFactor("factor", "three times", A.vary)
    assert reported([case], (factor,)) == [
        Finding("factor", "wrong", "three times", example_of(case))
    ]


@pytest.mark.parametrize(
    ("sketches", "minor", "rows"),
    [
        (undefined(1), True, 4),
        ([*following(1, "a", rows=3000), *undefined(13)], False, 3000),
        ([*following(1, "a", rows=3001), *undefined(1)], True, 4),
        (following(1, "a", rows=3001), False, 3001),
        ([*following(1, "a"), *undefined(1, rows=9)], False, 4),
    ],
)
def test_a_convention_is_minor_unless_an_ordinary_case_needs_it(sketches, minor, rows):
    [finding] = reported(sketches)
    assert (finding.minor, finding.counterexample.rows) == (minor, rows)


def test_a_value_that_another_convention_defines_is_ordinary():
    findings = reported([sketch(right=NAN, gives=3, changed_by="ab")], (A, B))
    assert [finding.minor for finding in findings] == [False, False]


def test_the_example_is_among_the_first_twelve_and_differs_from_the_reference():
    eleven, plainer = undefined(11, p.TIES, p.MASKS), undefined(1, p.TIES)
    [finding] = reported([*eleven, *plainer, *undefined(1)])
    assert finding.counterexample.case == plainer[0]
    undoing = Convention("undoing", "", lambda model, call: model(call) - 2)
    agrees = sketch(p.ONE_ROW, rows=1, changed_by="b")
    differs = sketch(p.ONE_ROW, gives=-0.5, changed_by="a")
    assert reported([agrees, differs], (undoing, A, B))[0].counterexample.case == differs


def test_a_convention_that_no_answer_needs_is_not_reported():
    assert reported([sketch()]) == reported(following(1, "a"), excused=1) == []
    assert reported([sketch()], ()) == []


@pytest.mark.parametrize(
    ("cured", "is_reported"),
    [(following(1, "a")[0], True), (None, True), (sketch(), False), (sketch(p.MASKS), False)],
)
def test_beside_a_fault_it_must_still_show_outside_the_scope(cured, is_reported):
    sketches = following(1, "a", p.TIES, without={p.TIES: cured})
    assert len(reported(sketches, scopes=[p.WEIGHTS, p.TIES, p.MASKS])) == is_reported


@pytest.mark.parametrize(
    ("sketches", "is_reported"),
    [
        ([*following(3, "a", rows=3000), *following(2, "c", but_not="a")], True),
        ([*following(2, "a"), *following(2, "c", but_not="a")], False),
        ([*following(3, "a"), *following(2, "c", but_not="a"), sketch(rows=3001)], True),
        ([*following(9, "a"), *following(1, "c", but_not="a"), *following(10, "c")], True),
        ([*following(17, "a"), *following(2, "c", but_not="a"), *several(20)], False),
        ([*following(1, "a"), *several(3)], True),
        ([*following(1, "a", rows=3001), *following(1, "c")], False),
        ([*following(1, "c"), *undefined(1), *following(200, "c")], True),
    ],
)
def test_beside_a_fault_with_no_scope_it_needs_half_of_all_or_nine_in_ten(sketches, is_reported):
    assert len(reported(sketches, unscoped=True)) == is_reported


def test_each_convention_is_weighed_with_the_others_allowed_for():
    sketches = [*following(1, "a"), *following(1, "c", but_not="a"), *following(4, "b")]
    assert [one.name for one in reported(sketches, (A, B), unscoped=True)] == ["b"]
    sketches = [*following(1, "a"), *following(4, "c", but_not="b")]
    assert [one.name for one in reported(sketches, (A, B), unscoped=True)] == ["a"]


def test_an_answer_that_a_convention_cannot_take_counts_against_it():
    def vary(model, call):
        return A.vary(model, call) / (not call.inputs["case"].has)

    sketches = [*following(1, "a"), sketch(p.TIES, gives=WRONG), sketch()]
    assert reported(sketches, (replace(A, vary=vary),), unscoped=True) == []


ROW, CLASS = p.ONE_ROW, p.ONE_CLASS


@pytest.mark.parametrize(
    ("sketches", "rule"),
    [
        (undefined(3, ROW), "1"),
        (undefined(2, ROW), None),
        ([*undefined(3), *undefined(1, p.EXTREME_WEIGHTS, gives=2), sketch(gives=WRONG)], "1"),
        ([*undefined(3, gives=0), *undefined(3, ROW)], f"1 when {ROW.phrase}; otherwise 0"),
        ([*undefined(3, gives=0), *undefined(2, ROW)], None),
        ([*undefined(3, gives=0), *undefined(3, p.TIES)], None),
        (
            [*undefined(3, ROW, gives=0), *undefined(3, CLASS, gives=2), *undefined(3, ROW, CLASS)],
            f"1 when {ROW.phrase} and {CLASS.phrase}; 0 when {ROW.phrase}; 2 when {CLASS.phrase}",
        ),
        (
            [
                case
                for value, has in enumerate([(), (ROW,), (CLASS,), (p.ONE_GROUP,)])
                for case in undefined(3, *has, gives=value)
            ],
            None,
        ),
        ([*undefined(3), *undefined(1, gives="a")], None),
        (undefined(3, gives=REFUSAL), None),
    ],
)
def test_a_constant_for_each_kind_of_undefined_case(sketches, rule):
    finding, excused = undefined_by_case(trial_of(sketches))
    assert (finding and finding.scope) == (rule and f"an undefined value counts as {rule}")
    assert bool(excused) == bool(rule)


def test_the_finding_of_such_constants_excuses_their_answers():
    sketches = [*undefined(2), *undefined(1, rows=2)]
    finding, excused = undefined_by_case(trial_of([*sketches, *undefined(3, ROW, gives=NAN)]))
    assert finding == Finding(
        "zero-division-by-case", "convention", finding.scope, finding.counterexample, True
    )
    assert (finding.counterexample.case, finding.counterexample.working) == (sketches[2], ())
    assert sorted(case.rows for case in cases_of(excused)) == [2, 4, 4]


def test_no_constant_is_looked_for_where_an_option_or_a_convention_gives_it():
    nothing = None, frozenset()
    assert undefined_by_case(trial_of(undefined(3), explanation=(A,))) == nothing
    chosen = RECALL.with_options(zero_division=0)
    assert undefined_by_case(trial_of(undefined(3), setting=chosen)) == nothing
