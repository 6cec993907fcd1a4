"""Sorting failing answers by the properties that they need, for scripted faults."""

import pytest

from refmlc.oracle.cases.properties import (
    EXTREME_WEIGHTS,
    MANY_COLUMNS,
    MANY_ROWS,
    MASKS,
    ONE_CLASS,
    ONE_ROW,
    PROPERTIES,
    TIES,
    WEIGHTS,
    ZERO_WEIGHTS,
)
from refmlc.oracle.judging import scopes
from refmlc.oracle.judging.names import Symptom
from refmlc.oracle.judging.scopes import Failures, Sorter
from tests.oracle.judging.sketches import (
    ACCIDENT,
    DECLINE,
    NAN,
    REFUSAL,
    RIGHT,
    STRAY_REFUSAL,
    WRONG,
    cases_of,
    failing_with,
    several,
    sketch,
    trial_of,
)

pytestmark = pytest.mark.usefixtures("sketched")
VALUE, NO_VALUE = Symptom.VALUE, Symptom.NO_VALUE
ONLY_REFUSED = next(scope for scope in PROPERTIES if scope.is_only_refused)


def sorter_of(sketches, *candidates, symptom=VALUE):
    sorter = Sorter(trial_of(sketches, *candidates), symptom)
    return sorter, [*sorter.trial.history, *sorter.trial.declined]


def groups(sketches, *candidates, symptom=VALUE):
    """For each scope, the properties of its witnesses."""
    sorter, judged = sorter_of(sketches, *candidates, symptom=symptom)
    found = sorter.groups(list(filter(sorter.shows, judged)))
    return {group.scope: {seen.case.has for seen in group.witnesses} for group in found}


def needing(*wanted):
    return lambda case: WRONG if {*wanted} <= {*case.has} else None


def turning(number, scope, before, after, *has, rows=4, more_rows=0, **traits):
    """Sketches with a property, and with these answers before and after it is removed."""
    return [
        sketch(scope, *has, gives=before, rows=rows, without={scope: other}, **traits)
        for other in several(number, *has, gives=after, rows=rows + more_rows)
    ]


@pytest.mark.parametrize(
    ("symptom", "before", "after", "is_cured"),
    [
        (VALUE, WRONG, sketch(), True),
        (VALUE, WRONG, None, False),
        (VALUE, WRONG, sketch(EXTREME_WEIGHTS), False),
        (VALUE, WRONG, sketch(gives=WRONG), False),
        (VALUE, WRONG, sketch(right=NAN), False),
        (VALUE, WRONG, sketch(gives=[1]), False),
        (VALUE, WRONG, sketch(gives=ACCIDENT), False),
        (NO_VALUE, REFUSAL, sketch(gives=WRONG), True),
        (NO_VALUE, REFUSAL, sketch(gives=ACCIDENT), False),
    ],
)
def test_a_cure_needs_an_answer(symptom, before, after, is_cured):
    sorter, [seen] = sorter_of([sketch(TIES, gives=before, without={TIES: after})], symptom=symptom)
    assert (sorter.is_cured(TIES, seen), sorter.is_cured(MASKS, seen)) == (is_cured, False)


def test_only_the_property_in_question_is_worked_out_for_a_large_case():
    sorter, judged = sorter_of([sketch(TIES, rows=rows) for rows in (20_000, 20_001)])
    assert [(sorter.holds(TIES, s), sorter.holds(MASKS, s)) for s in judged] == [(True, False)] * 2
    assert list(sorter.trial._properties) == judged[:1]


def test_the_share_is_of_the_drawn_cases_that_have_the_property_and_a_value():
    uncounted = [sketch(TIES, stage="exhaustive"), sketch(TIES, rows=20_001), sketch()]
    holders = [sketch(TIES, rows=20_000), sketch(TIES, right=NAN), sketch(TIES, gives=DECLINE)]
    sketches = [*uncounted, *holders, sketch(TIES, MASKS, right=NAN, gives=1)]
    invented = sorter_of(sketches, symptom=Symptom.INVENTED)[0]
    assert [invented.share(scope) for scope in (TIES, MASKS, WEIGHTS)] == [1 / 3, 1, 0]
    assert sorter_of(sketches, symptom=Symptom.DECLINE)[0].share(TIES) == 1 / 4


@pytest.mark.parametrize(
    ("scope", "answer", "others", "is_wrong"),
    [
        (ONE_ROW, STRAY_REFUSAL, [sketch()], False),
        (TIES, REFUSAL, [sketch()], True),
        (None, REFUSAL, [sketch()], True),
        (ZERO_WEIGHTS, REFUSAL, [sketch(), sketch(ZERO_WEIGHTS)], False),
        (ZERO_WEIGHTS, REFUSAL, [sketch(), *several(2, ZERO_WEIGHTS)], True),
        (ZERO_WEIGHTS, STRAY_REFUSAL, [sketch()], True),
        (ZERO_WEIGHTS, REFUSAL, [sketch(gives=REFUSAL), sketch(ZERO_WEIGHTS)], True),
    ],
)
def test_a_refusal_of_awkward_input_is_excused_if_deliberate_and_whole(
    scope, answer, others, is_wrong
):

    sorter, judged = sorter_of([sketch(scope or TIES, gives=answer), *others], symptom=NO_VALUE)
    assert sorter.is_wrong(Failures(scope, judged[:1])) is is_wrong


def test_size_is_always_a_whole_kind():
    sorter, _ = sorter_of([sketch(MANY_ROWS, TIES)])
    kinds = MANY_ROWS, MANY_COLUMNS, TIES, None
    assert list(map(sorter.is_whole_kind, kinds)) == [True, True, False, False]


@pytest.mark.parametrize(
    ("answer", "has", "symptom", "scope"),
    [
        (REFUSAL, (), NO_VALUE, ONLY_REFUSED),
        (DECLINE, (), Symptom.DECLINE, ONLY_REFUSED),
        (STRAY_REFUSAL, (), NO_VALUE, None),
        (WRONG, (), VALUE, None),
    ],
)
def test_some_properties_bound_only_what_is_turned_away(answer, has, symptom, scope):
    sketches = [sketch(ONLY_REFUSED, *has), sketch(), sketch(MASKS, gives=REFUSAL, right=NAN)]
    assert [*groups(sketches, failing_with(ONLY_REFUSED, answer=answer), symptom=symptom)] == [
        scope
    ]


def test_a_refusal_of_degenerate_input_does_not_bring_those_properties_in():
    sorter, _ = sorter_of([sketch(ONE_ROW, gives=REFUSAL)], symptom=NO_VALUE)
    assert ONLY_REFUSED not in sorter._properties


def test_a_sample_has_every_aim_120_others_and_two_large_cases():
    sketches = [*several(130), *several(130, stage="aimed", rows=3)]
    sketches += [sketch(rows=rows, stage="growing") for rows in (5, 20_000, 20_001, 20_002, 20_003)]
    sorter, judged = sorter_of(sketches)
    rows = [case.rows for case in cases_of(sorter._sample(judged))]
    assert rows == [3] * 130 + [4] * 120 + [5, 20_000, 20_001, 20_002]


@pytest.mark.parametrize(
    ("stage", "isolated", "is_enough"),
    [
        ("random", 59, False),
        ("random", 60, True),
        ("aimed", 179, False),
        ("aimed", 180, True),
        ("growing", 999, False),
    ],
)
def test_how_many_cases_are_isolated_beside_a_fault_with_no_scope(stage, isolated, is_enough):
    sorter, [seen] = sorter_of([sketch(stage=stage)])
    sorter.essentials = dict.fromkeys(range(isolated))
    assert sorter._has_enough(seen) is is_enough


def test_size_is_stripped_first_and_a_case_that_is_cured_is_gone():
    sorter, [seen] = sorter_of([sketch(TIES, MANY_ROWS, WEIGHTS)], failing_with(WEIGHTS))
    assert sorter._stripped(seen, [TIES, MASKS, MANY_ROWS]).case.has == (WEIGHTS,)
    assert sorter.trial.answerer.asked[0].has == (TIES, WEIGHTS)
    assert sorter._stripped(seen, [WEIGHTS]) is None


def essentials(case, *candidates, others=(), known=(), symptom=VALUE):
    sorter, judged = sorter_of([case, *others], *candidates, symptom=symptom)
    sorter.essentials["another"] = frozenset(known)
    sorter._isolate(judged[0])
    [(seen, found)] = list(sorter.essentials.items())[1:]
    return seen.case.has, found


def test_a_case_is_stripped_twice_over_and_its_essentials_cure_it():
    case = sketch(WEIGHTS, TIES, MASKS)
    assert essentials(case, needing(WEIGHTS, MASKS)) == ((WEIGHTS, MASKS), {WEIGHTS, MASKS})
    third = sketch(MASKS, gives=WRONG)
    second = sketch(TIES, gives=WRONG, without={TIES: third})
    assert essentials(second)[0] == ()
    assert essentials(sketch(WEIGHTS, gives=WRONG, without={WEIGHTS: second}))[0] == (MASKS,)


def test_what_cannot_be_removed_counts_if_it_is_an_excuse_or_a_known_scope():
    stuck = {"without": {ONE_ROW: None, ONE_CLASS: None, TIES: None, MASKS: sketch(right=NAN)}}
    refused = sketch(ONE_ROW, ONE_CLASS, TIES, gives=REFUSAL, **stuck)
    assert essentials(refused, others=[sketch(ONE_CLASS)], symptom=NO_VALUE)[1] == {ONE_ROW}
    wrong = sketch(ONE_ROW, TIES, MASKS, gives=WRONG, **stuck)
    assert essentials(wrong, others=[sketch()], known=[TIES, MASKS])[1] == {TIES}
    refused = sketch(ONE_ROW, ONE_CLASS, without={ONE_ROW: None})
    found = essentials(
        refused, failing_with(ONE_CLASS, answer=REFUSAL), others=[sketch()], symptom=NO_VALUE
    )
    assert found[1] == {ONE_CLASS}


@pytest.mark.parametrize(
    ("sets", "symptom", "others", "kept"),
    [
        ([{WEIGHTS, TIES}, set()], VALUE, [], [WEIGHTS]),
        ([{WEIGHTS, TIES}], VALUE, [sketch(TIES, gives=WRONG)], [TIES]),
        ([{WEIGHTS, TIES}, {TIES}, {MASKS}], VALUE, [], [TIES, MASKS]),
        ([{ONE_ROW, TIES}], NO_VALUE, [sketch(TIES, gives=REFUSAL)], [ONE_ROW]),
    ],
)
def test_the_scope_that_is_kept_is_an_excuse_or_fails_most_or_comes_first(
    sets, symptom, others, kept
):
    sorter, _ = sorter_of(others, symptom=symptom)
    sorter.essentials = dict(enumerate(map(frozenset, sets)))
    assert sorter._fewest_scopes() == kept


def test_a_scope_whose_cases_the_other_scopes_cure_between_them_is_dropped():
    sketches = [sketch(WEIGHTS), sketch(TIES), sketch(WEIGHTS, TIES, MASKS), sketch(gives=WRONG)]
    sorter, judged = sorter_of(sketches, failing_with(WEIGHTS, TIES))
    sorter.essentials = dict(zip(judged, map(frozenset, [{WEIGHTS}, {TIES}, {MASKS}, ()])))
    assert sorter._distinct([MASKS, WEIGHTS, TIES]) == [WEIGHTS, TIES]
    assert list(sorter.essentials) == [*judged[:2], judged[3]]
    assert not sorter._is_cured_by([ONE_ROW, WEIGHTS], judged[2])


def test_an_excuse_is_not_dropped():
    refusing = failing_with(TIES, answer=REFUSAL)
    sorter, judged = sorter_of([sketch(ONE_ROW, TIES), sketch(TIES)], refusing, symptom=NO_VALUE)
    sorter.essentials = dict(zip(judged, map(frozenset, [{ONE_ROW}, {TIES}])))
    assert sorter._distinct([ONE_ROW, TIES]) == [ONE_ROW, TIES]


def holders(scope, cured=0, uncured=0, spoilt=0, sound=0, **traits):
    return [
        *turning(cured, scope, WRONG, RIGHT, **traits),
        *turning(uncured, scope, WRONG, WRONG, **traits),
        *turning(spoilt, scope, RIGHT, WRONG, **traits),
        *turning(sound, scope, RIGHT, RIGHT, **traits),
    ]


@pytest.mark.parametrize(
    ("sketches", "unscoped", "is_real"),
    [
        (holders(TIES, cured=4, spoilt=1), False, True),
        (holders(TIES, cured=3, spoilt=1), False, False),
        (holders(TIES, cured=8, uncured=3, spoilt=2, sound=3), False, True),
        (holders(TIES, cured=7, uncured=3, spoilt=2, sound=3), False, False),
        (holders(TIES, cured=1), False, True),
        ([*holders(TIES, cured=1), *holders(TIES, spoilt=1, rows=20_000)], False, False),
        ([*holders(TIES, cured=1), *holders(TIES, spoilt=1, rows=20_001)], False, True),
        ([*holders(TIES, cured=3), sketch(gives=WRONG)], True, True),
        (holders(TIES, cured=2), True, False),
        (holders(TIES, cured=4, uncured=8), True, True),
        (holders(TIES, cured=4, uncured=9), True, False),
        (holders(MANY_ROWS, cured=1, sound=2), True, True),
        (holders(MANY_ROWS, cured=9, sound=1), True, False),
        (holders(MANY_ROWS, cured=9, uncured=1, sound=2), True, False),
        (holders(MANY_ROWS, cured=9, spoilt=1, sound=2), True, False),
        (holders(MANY_ROWS, cured=1), False, True),
    ],
)
def test_a_real_scope_cures_four_times_what_it_spoils(sketches, unscoped, is_real):
    sorter, judged = sorter_of(sketches)
    sampled = list(filter(sorter.shows, judged))
    assert sorter._is_no_luck(sketches[0].has[0], sampled, unscoped) is is_real


@pytest.mark.parametrize(("passing", "is_real"), [(4, True), (5, False)])
def test_the_cures_and_the_harm_in_a_sample_stand_for_all_the_cases(monkeypatch, passing, is_real):
    monkeypatch.setattr(scopes, "CONTROLS", 1)
    sorter, judged = sorter_of(holders(TIES, cured=16, spoilt=1, sound=passing - 1))
    assert sorter._is_no_luck(TIES, judged[:1], False) is is_real


@pytest.mark.parametrize(
    ("more_rows", "failing", "right", "due"),
    [(0, 0, 4, 1 / 3), (1, 1, 3, 0.675), (1, 1, 0, 1 / 3), (1, 0, 0, 0.9), (1, 3, 1, 1 / 3)],
)
def test_a_cure_that_adds_rows_must_work_about_as_often_as_other_cases_pass(
    more_rows, failing, right, due
):
    tried = [sketch(TIES, without={TIES: None}), *holders(TIES, cured=1, more_rows=more_rows)]
    sorter, judged = sorter_of([*tried, *several(failing, gives=WRONG), *several(right)])
    assert sorter._due(TIES, judged[:2]) == pytest.approx(due, abs=1e-15)


@pytest.mark.parametrize(
    ("kept", "unscoped", "lucky"),
    [
        ([TIES], False, set()),
        ([ONE_ROW, TIES], False, set()),
        ([TIES], True, {TIES}),
        ([TIES, MASKS], False, {TIES}),
        ([ONE_ROW, MASKS], True, {MASKS}),
    ],
)
def test_luck_needs_another_fault(kept, unscoped, lucky):
    sketches = [*turning(1, TIES, RIGHT, REFUSAL), *turning(1, MASKS, REFUSAL, RIGHT)]
    sorter, judged = sorter_of(sketches, symptom=NO_VALUE)
    sorter.essentials = {judged[1]: frozenset([] if unscoped else [MASKS])}
    assert sorter._lucky(kept, judged[1:]) == lucky


def test_two_faults_have_a_scope_each_and_witnesses_of_their_own():
    sketches = [sketch(WEIGHTS, MASKS), sketch(TIES, MASKS), sketch(WEIGHTS, TIES), sketch()]
    assert groups(sketches, failing_with(WEIGHTS, TIES)) == {WEIGHTS: {(WEIGHTS,)}, TIES: {(TIES,)}}


def test_a_witness_of_two_scopes_is_not_one_of_either_alone():
    both = sketch(WEIGHTS, TIES, gives=WRONG, without={WEIGHTS: sketch(), TIES: sketch()})
    sketches = [both, *holders(WEIGHTS, cured=1), *holders(TIES, cured=1)]
    assert groups(sketches) == {WEIGHTS: {(WEIGHTS,)}, TIES: {(TIES,)}}


def test_a_scope_that_cures_by_luck_is_given_up():
    sketches = [*holders(TIES, cured=1), *holders(MASKS, cured=3), sketch(gives=WRONG)]
    assert groups(sketches) == {None: {(), (TIES,)}, MASKS: {(MASKS,)}}


@pytest.mark.parametrize("stage", ["random", "growing"])
def test_a_fault_that_hides_behind_another_is_found(stage):
    sketches = [*several(6, TIES, rows=1), sketch(TIES, MASKS, stage=stage), *several(30, TIES)]
    assert [*groups(sketches, failing_with(TIES, MASKS))] == [TIES, MASKS]


def test_a_case_outside_the_sample_is_isolated_only_if_no_scope_holds():
    sorter, judged = sorter_of(
        [sketch(TIES), sketch(TIES, WEIGHTS), sketch(MASKS)], failing_with(TIES, WEIGHTS, MASKS)
    )
    assert sorter._search(judged, judged[:1]) == [TIES, MASKS]


def test_beside_a_fault_with_no_scope_only_the_sample_is_searched(monkeypatch):
    monkeypatch.setattr(scopes, "MOST_ISOLATED", 2)
    sketches = [sketch(gives=WRONG), sketch(WEIGHTS), sketch(TIES), sketch(ONE_ROW)]
    sketches.append(sketch(MASKS, stage="aimed"))
    sorter, judged = sorter_of(sketches, failing_with(TIES, WEIGHTS, MASKS, ONE_ROW))
    assert sorter._search(judged, [judged[0], *judged[2:]]) == [TIES, MASKS]


def test_twelve_small_cases_are_isolated_first_and_the_search_ends_when_nothing_changes():
    sketches = [sketch(TIES, rows=rows) for rows in range(23, 0, -1)]
    sketches.append(sketch(TIES, rows=99, stage="growing"))
    sorter, judged = sorter_of(sketches, failing_with(TIES))
    searches, search = [], sorter._search
    sorter._search = lambda *cases: searches.append(cases) or search(*cases)
    [group] = sorter.groups(judged)
    assert [seen.case.rows for seen in group.witnesses] == list(range(1, 24, 2))
    assert len(searches) == 2
