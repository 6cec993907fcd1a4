"""The search for conventions, on answers that follow just the ones that a test names."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

import refmlc
from refmlc.oracle import conventions
from refmlc.oracle.calling.answers import Abort
from refmlc.oracle.cases import properties as p
from refmlc.oracle.judging import convention_search as searching
from refmlc.oracle.judging.convention_search import Leftover, best_explanation, spread
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference.convention import Convention
from tests.oracle.judging.sketches import (
    ACCIDENT,
    NAN,
    RECALL,
    REFUSAL,
    RIGHT,
    WRONG,
    cases_of,
    convention,
    following,
    several,
    sketch,
    trial_of,
)

pytestmark = pytest.mark.usefixtures("sketched")
NAMED = {name: convention(name) for name in "abcdefg"}
NAMED |= {"h": convention("h", complexity=2), "i": convention("i", complexity=3)}


def named(names):
    return tuple(map(NAMED.get, names))


def names_of(explanation):
    return None if explanation is None else "".join(one.name for one in explanation)


def search_of(sketches, families=""):
    return searching._Search(trial_of(sketches), [list(named(one)) for one in families.split()])


@pytest.fixture
def found(monkeypatch):
    def found(sketches, families="a b c d"):
        listed = [list(named(one)) for one in families.split()]
        monkeypatch.setattr(conventions, "families", lambda setting, ask: setting.task and listed)
        return " ".join(one.name for one in best_explanation(trial_of(sketches)))

    return found


@pytest.mark.parametrize(
    ("count", "chosen"), [(0, ""), (1, "a"), (2, "ag"), (3, "adg"), (4, "aceg"), (9, "abcdefg")]
)
def test_a_sample_is_evenly_spaced_from_the_first_to_the_last(count, chosen):
    assert spread("abcdefg", count) == list(chosen)


@pytest.mark.parametrize(
    ("drawn", "enumerated", "count", "chosen"),
    [
        (10, 0, 3, [0, 4, 8]),
        (25, 0, 2, [0, 20]),
        (10, 5, 6, [0, 2, 5, 8, 10, 14]),
        (10, 1, 6, [0, 2, 4, 6, 8, 10]),
        (1, 5, 4, [0, 1, 3, 5]),
    ],
)
def test_a_varied_sample_leaves_out_the_largest_fifth_and_is_a_third_enumerated(
    drawn, enumerated, count, chosen
):
    planned = [*several(drawn, rows=100), *several(enumerated, stage="exhaustive")]
    history = trial_of([*planned, *several(2, rows=101)]).history
    assert searching._varied(history, count) == [history[at] for at in chosen]
    assert searching._varied(history[-2:], count) == history[-2:-1]


def test_the_search_sees_the_cases_of_up_to_3000_cells_from_the_smallest():
    search = search_of([sketch(rows=rows) for rows in (3001, 3000, 2)])
    assert [case.rows for case in cases_of(search.history)] == [2, 3000]


def test_what_an_explanation_leaves():
    planned = [*following(1, "ah"), *several(3, gives=RIGHT + 1e-9), sketch(p.ONE_ROW, gives=WRONG)]
    planned += [sketch(gives=REFUSAL), sketch(p.ONE_ROW, gives=REFUSAL)]
    search = search_of(planned)
    assert search.leftover(named("ah"), search.history) == Leftover(2, True, 2, 3, 3)
    assert search.leftover((), search.history[:-1]) == Leftover(3, False, 0, 3, 0)


@pytest.mark.parametrize(
    ("best", "count", "changes"),
    [
        ("", 1, "a b c h"),
        ("b", 1, "a - bc bh"),
        ("", 2, "ac bc ah bh ch"),
        ("", 3, ""),
        ("h", 3, "ac bc"),
    ],
)
def test_changes_come_commonest_first_and_three_at_once_only_if_common(best, count, changes):
    made = [names_of(one) or "-" for one in search_of([], "ab c h")._changes(named(best), count)]
    assert sorted(made) == sorted(changes.split())
    sizes = [len(one.strip("-")) + ("h" in one) for one in made]
    assert sizes == sorted(sizes)


@pytest.mark.parametrize("is_a_sample", [False, True])
def test_a_convention_may_spoil_one_answer_for_twenty_that_it_gains(is_a_sample):
    groups = following(40, "b", but_not="c"), following(4, "c", but_not="a")
    groups = following(40, "ac"), *groups[::-1], following(3, "c")
    search = search_of([case for group in groups for case in group])
    everything = search.history
    for gained, spoilt, failing in product([0, 19, 20, 39, 40], range(5), [0, 1, 40]):
        among = everything[:gained] + everything[40 : 40 + spoilt] + everything[44:][:failing]
        among += everything[-3:]
        search.history = everything if is_a_sample else among
        expected = spoilt <= gained // 20 + is_a_sample
        assert search._spoils_few(named("ac"), named("c"), among) is expected


def test_the_finalist_is_ranked_on_the_sample_and_confirmed_on_everything():
    search = search_of([*following(2, "a"), *following(3, "b"), sketch(gives=WRONG)])
    history, hopeful = search.history, [named(one) for one in "cba"]
    assert names_of(search._best_of(hopeful, (), history[:2])) == "a"
    assert names_of(search._best_of(hopeful, (), history[:])) == "b"
    assert names_of(search._best_of([named(one) for one in "cda"], (), [])) == "a"
    assert search._best_of([named(one) for one in "cdea"], (), []) is None
    assert search._best_of([named("c")], (), []) is None


def test_what_refutes_a_finalist_joins_the_sample():
    spoilt = following(4, "d", but_not="abc")
    search = search_of([*following(1, "d"), *spoilt, *following(5, "ad"), *following(1, "de")])
    sample = []
    hopeful = [named(one) for one in ("ad", "bd", "cd", "de")]
    assert names_of(search._best_of(hopeful, named("d"), sample)) == "de"
    assert cases_of(sample) == spoilt[:3]


def test_a_change_must_explain_more_answers_or_the_last_refusal():
    search = search_of([*following(1, "a"), sketch(gives=WRONG)])
    assert search._best_of([named("a")], named("ab"), []) is None
    nothing = (Convention("nothing", "", lambda *_: NAN),)
    search = search_of([sketch(p.ONE_ROW, gives=REFUSAL)])
    assert search._best_of([nothing], (), []) == nothing


@pytest.mark.parametrize(
    ("sketches", "families", "names"),
    [
        (following(1, "b"), "ab", "b"),
        ([*following(1, "a"), *following(1, "c"), sketch(gives=WRONG)], "a b c", "a c"),
        (following(1, "ac", rows=100), "a b c", "a c"),
        ([*following(1, "ac"), *following(1, "ac", rows=101)], "a b c", "a c"),
        (following(1, "ac", rows=101), "a b c", ""),
        (following(1, "b", rows=101), "a b c", "b"),
        (following(1, "abc"), "a b c", "a b c"),
        (following(1, "abh"), "a b h", ""),
        (following(1, "abcd"), "a b c d", ""),
        ([*following(19, "a"), *following(1, "", but_not="a")], "a", ""),
        ([*following(20, "a"), *following(1, "", but_not="a")], "a", "a"),
        ([*following(1, "a"), *several(40, p.ONE_ROW, rows=1, gives=REFUSAL)], "a", "a"),
        ([*several(40, p.ONE_ROW, rows=1, gives=REFUSAL), *following(3, "ab")], "a b", "a b"),
        ([sketch(right=NAN, gives=1, changed_by="a")], "a", "a"),
    ],
)
def test_the_conventions_that_are_found(found, sketches, families, names):
    assert found(sketches, families) == names


def test_a_convention_that_explains_only_a_refusal_is_found_unless_all_is_refused(monkeypatch):
    def vary(model, call):
        return NAN if call.inputs["case"].has else model(call)

    refusing = Convention("refusing", "", vary)
    monkeypatch.setattr(conventions, "families", lambda *_: [[refusing]])
    refused = sketch(p.ONE_ROW, gives=REFUSAL)
    assert best_explanation(trial_of([refused, sketch()])) == (refusing,)
    assert best_explanation(trial_of([refused])) == ()


def test_the_answers_that_are_right_are_in_the_sample_too():
    spoilers = [*following(2, "", but_not="abc"), *following(1, "d")]
    search = search_of([*spoilers, *(case for n in "abc" for case in following(2, n))], "a b c d")
    assert names_of(search._improved(())) == "d"


def test_a_convention_that_has_become_needless_is_dropped():
    search = search_of([*following(1, "b"), sketch(gives=WRONG)], "a b c")
    assert names_of(search.climb(named("abc"))) == "b"


def test_the_conventions_are_measured_on_the_candidate(monkeypatch):
    measured = []

    def families(setting, ask):
        measured.extend([ask(sketch(gives=7)), ask(sketch(gives=Abort()))])
        return []

    monkeypatch.setattr(conventions, "families", families)
    assert best_explanation(trial_of([sketch()])) == ()
    assert best_explanation(trial_of([sketch(gives=WRONG)])) == ()
    assert repr(measured) == "[7, nan]"


def scaled(factor, *rights):
    return [sketch(right=right, gives=factor * right) for right in rights]


def factor_of(sketches, setting=RECALL, explanation=()):
    trial = trial_of(sketches, setting=setting)
    found = searching._constant_factor(trial, explanation, trial.history)
    return found and found.summary.removeprefix("the result is ").partition(" times")[0]


@pytest.mark.parametrize(
    ("sketches", "factor"),
    [
        (scaled(3, 1, 2, 4), "3"),
        (scaled(3, 1, 2, 2), None),
        (scaled(1.00001, 1, 2, 4), None),
        ([*scaled(3.0002, 1), *scaled(3.00001, 2), *scaled(3.0001, 4)], "3.0001"),
        ([*scaled(2, 1, 2, 4), *scaled(5, 1, 2)], "2"),
        ([*scaled(5, 1, 2, 4), *scaled(3, 1, 2), *scaled(7, 1)], None),
        ([*scaled(3, 1, 2), *scaled(5, 4)], None),
        ([*scaled(3, 0, 1, 2, 4), sketch(gives=[1]), sketch(gives="a")], "3"),
        ([sketch(right=[0, n, 1], gives=[0, 3 * n, 7]) for n in (1, 2, 4)], "3"),
        ([sketch(gives=ACCIDENT)], None),
    ],
)
def test_a_factor_needs_most_of_the_ratios_and_three_right_values(sketches, factor):
    assert factor_of([*sketches, *several(len(sketches) // 4, gives=NAN)]) == factor


@pytest.mark.parametrize(
    ("size", "divides"), [(1e-30, False), (2e-30, True), (-9e29, True), (1e30, False), ("a", False)]
)
def test_no_ratio_is_taken_of_a_tiny_or_a_vast_number(size, divides):
    assert (searching._divides(size, 1), searching._divides(1, size)) == (divides, divides)


def test_a_factor_is_measured_under_the_conventions_and_never_on_labels():
    tripled = [sketch(right=n, gives=3 * (n + 1), changed_by="a") for n in (1, 2, 4)]
    assert factor_of(tripled, explanation=named("a")) == "3"
    assert factor_of(scaled(3, 1, 2, 4), read_setting(refmlc.argmax)) is None


def test_a_factor_scales_every_number():
    value = [[1, 0.5], Fraction(1, 4), "a"]
    assert searching._times(2, lambda call: call, value) == [[2, 1], 0.5, "a"]


def test_a_factor_is_found_beside_a_convention_and_behind_a_chance_one(found):
    beside = [sketch(right=n, gives=3 * (n + 1), changed_by="a") for n in (1, 2, 4)]
    assert found([*beside[:1], *scaled(3, 1, 2, 4)]) == "constant-factor a"
    chance = [sketch(right=n, gives=3 * n, changed_by="a") for n in (0.5, 2, 4, 8)]
    assert found(chance) == "constant-factor"
    undefined = sketch(right=NAN, gives=1, changed_by="a")
    assert found([*scaled(3, 1, 2, 4), *several(4), undefined]) == "a"


def test_a_fit_is_searched_on_fewer_witnesses(monkeypatch):
    counts = []
    monkeypatch.setattr(searching, "_varied", lambda seen, count: counts.append(count) or seen)
    search = search_of([sketch(gives=WRONG)], "a")
    search.trial = replace(search.trial, setting=read_setting(refmlc.fit_logistic))
    assert (search._improved(()), counts) == (None, [6, 6, 3, 1, 1])
