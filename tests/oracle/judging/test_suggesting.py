"""The search for the keywords that describe a candidate's form."""

from functools import partial
from types import SimpleNamespace

import pytest

import refmlc
from refmlc import InputError
from refmlc.oracle import cases
from refmlc.oracle.calling.answers import Abort
from refmlc.oracle.calling.python import PythonCandidate
from refmlc.oracle.judging import suggesting
from refmlc.oracle.judging.suggesting import UNANSWERED, Attempt
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference import FLOAT32, ReferenceFailure

RECALL = read_setting(refmlc.recall)
LAST, HOT, TASK = {"truth_last": True}, {"one_hot": True}, {"task": "multiclass"}


def layouts(reference, is_answered=True, candidate=None, **keywords):
    """Each keyword that is tried, with its values."""
    found = list(suggesting._layouts(read_setting(reference, **keywords), candidate, is_answered))
    assert found[0] == {}
    return [item for layout in found if len(layout) == 1 for item in layout.items()][::-1]


def test_the_layouts_are_those_that_the_user_left_open(monkeypatch):
    monkeypatch.setattr(suggesting, "LIBRARIES", ["sys", "not_imported"])
    usual = [*LAST.items(), ("predictions", "probabilities"), ("predictions", "logits")]
    assert layouts(refmlc.recall, candidate=SimpleNamespace(classes=3)) == [
        *usual,
        *HOT.items(),
        ("task", "multilabel"),
        *TASK.items(),
        ("labels", range(3)),
    ]
    given = {"predictions": "logits", "task": "multilabel", "average": "macro"}
    assert layouts(refmlc.recall, False, **given) == [("inputs", "sys"), *usual, *HOT.items()]
    soft = [("soft_targets", True) in layouts(refmlc.mean_logistic_loss, each) for each in (0, 1)]
    assert soft == [True, False]


@pytest.mark.parametrize(
    ("candidate", "counts"),
    [
        (SimpleNamespace(a=2, b=3.0, c=1000, d=1001), [1000]),
        (SimpleNamespace(a=9, b=3, c=5), [3, 5]),
        (partial(max, 4, default=6), [4, 6]),
        (lambda y: [x % 7 for x in y], [7]),
    ],
)
def test_a_whole_number_that_a_candidate_holds_may_be_its_number_of_classes(candidate, counts):
    assert suggesting._class_counts(candidate) == counts


@pytest.mark.parametrize(
    ("values", "keywords"),
    [
        ([0.1234567], []),
        ([[0.123456], 0.1], [{"decimals": 6}]),
        ([0.25, 0.5], [{"dtype": "float32"}, {"decimals": 2}]),
        ([FLOAT32.largest], [{"dtype": "float32"}, {"decimals": 1}]),
        ([0.25, 1e39], []),
        ([0.25, "a"], []),
    ],
)
def test_results_show_their_precision(values, keywords):
    assert list(suggesting._digits(values)) == [{}, *keywords]


X, PERCENT = 0.1234567, {"percent": True}
METHODS = [{}, {"method": "predict_proba"}, {"method": "decision_function"}]


@pytest.mark.parametrize(
    ("reference", "given", "results", "readings"),
    [
        (refmlc.recall, {}, [X, [X]], [{}, PERCENT]),
        (refmlc.recall, PERCENT, [0.1], [{}, {"decimals": 1}]),
        (refmlc.recall, {"decimals": 3}, [0.1], [{}, PERCENT]),
        (refmlc.softmax, {}, [{"a": [X]}, {}], [{}, PERCENT]),
        (refmlc.softmax, {"select": 0}, [[[X]]], [{}, PERCENT]),
        (
            refmlc.recall,
            {},
            [{"a": X, "b": X}, {"b": X}],
            [{}, PERCENT, {"select": "b"}, {"select": "b"} | PERCENT],
        ),
        (
            refmlc.log_sum_exp,
            {},
            [[X]],
            [{}, {"gradient": True}, {"select": 0}, {"select": 0} | PERCENT],
        ),
        (refmlc.fit_logistic, {}, [[X], (X,)], METHODS),
        (refmlc.fit_logistic, {}, [{"a": [X]}], METHODS + [{"select": "a"} | m for m in METHODS]),
    ],
)
def test_the_ways_in_which_results_may_be_meant(reference, given, results, readings):
    assert list(suggesting._readings(read_setting(reference, **given), results)) == readings


CASES = [([1, 1, 1, 0, *more], [1, 0, 0, 1, *more]) for more in ([], [1] * 4, [1] * 6, [1] * 8)]


def test_the_first_reading_with_most_right_results_is_best_and_imprecision_counts_half():
    def best(*change):
        planned = [RECALL.case(args) for args in CASES]
        results = [(case, how(refmlc.recall(*case.args))) for case, how in zip(planned, change)]
        return suggesting._best(RECALL, results)

    assert best(float, lambda x: x + 1e-9, lambda x: 100 * x, lambda x: -x) == ({}, 0.375)
    assert best(float, *[lambda x: 100 * x] * 3) == (PERCENT, 0.75)
    assert best(lambda x: {"a": x, "b": x}) == ({"select": "a"}, 1)
    assert best(lambda x: [7 * x]) == ({}, 0)
    assert best(lambda x: [0, x]) == ({"select": 1}, 1)


def test_the_probes_are_ordinary_cases_in_one_batch(monkeypatch):
    setting = read_setting(refmlc.precision, assume=lambda y, p: len(y) != 8)
    plain, batched = setting.case(CASES[0]), setting.case(CASES[0], None, [0, 0, 1, 1])
    unfit = [([1, 0, 1], [1, 0, 0]), ([1] * 4, [1, 0] * 2), ([1, 0] * 2, [0] * 4), CASES[1]]
    drawn = [*map(setting.case, unfit), setting.case(CASES[0], [1e9] * 4), plain]
    drawn.append(batched._replace(calls=("read",)))
    monkeypatch.setattr(cases, "randomised", lambda setting: setting.task and drawn)
    assert list(suggesting._probes(setting)) == [plain, plain._replace(batch_of=[0] * 4)]
    sigmoid = read_setting(refmlc.sigmoid)
    drawn[:] = [sigmoid.case([0.5])]
    assert list(suggesting._probes(sigmoid)) == drawn


def attempt(monkeypatch, candidate, layout=None, count=12, **keywords):
    """How a layout fares, and how many calls that took."""
    calls = []

    def counted(y, p):
        calls.append(y)
        return candidate(y, p, len(calls))

    drawn = [RECALL.case(args) for args in CASES * 3][:count]
    monkeypatch.setattr(cases, "randomised", lambda setting: drawn)
    answerer = PythonCandidate(counted, RECALL)
    return suggesting._attempt(RECALL, answerer, layout or {}, **keywords), len(calls)


def test_an_attempt_takes_ten_cases_unless_it_is_impatient_or_gets_no_answer(monkeypatch):
    run = partial(attempt, monkeypatch)
    swapped = Attempt(LAST | PERCENT, 1, True, 4), 10
    assert run(lambda p, y, _: 100 * refmlc.recall(y, p), LAST, patient=False) == swapped
    assert run(lambda *_: X) == (Attempt({}, 0, True, 1), 10)
    assert run(lambda y, p, call: refmlc.recall(y, p) * call, patient=False) == (UNANSWERED, 2)
    assert run(lambda y, p, call: 1 / (call - 6)) == (UNANSWERED, 6)
    assert run(lambda y, p, call: 1 / (call - 7)) == (Attempt({}, 0, True), 7)
    assert run(lambda *_: X, count=0) == (UNANSWERED, 0)
    assert run(lambda *_: X, {"task": "none"}) == (UNANSWERED, 0)


def answered(keywords, share, variety=2):
    return Attempt(keywords, share, True, variety)


@pytest.mark.parametrize(
    ("own", "others", "found"),
    [
        (answered(PERCENT, 1), [answered(LAST, 1)], PERCENT),
        (answered({"dtype": "float32"}, 1), [answered(LAST, 1)], {}),
        (answered({}, 0.5), [answered(LAST | HOT, 1), answered(HOT, 1)], HOT),
        (answered({}, 0.5), [answered(TASK, 1), answered(LAST | HOT, 1)], {}),
        (answered({}, 0.6), [answered(HOT, 1), answered(LAST | PERCENT, 1)], LAST | PERCENT),
        (UNANSWERED, [answered(TASK, 1)], TASK),
        (answered({}, 0.5), [answered(LAST, 0.9)], {}),
        (UNANSWERED, [answered(LAST, 0.9, 1), answered(HOT, 0.5), answered(TASK, 0.25, 9)], HOT),
        (UNANSWERED, [Attempt(LAST, 0.5, False, 2), answered(HOT, 0, 1)], HOT),
    ],
)
def test_the_fewest_keywords_that_fit_are_chosen(monkeypatch, own, others, found):
    answerer = PythonCandidate(refmlc.recall, RECALL)

    def attempt(setting, asked, layout, patient=None):
        assert (setting, asked, patient) == (
            RECALL,
            answerer,
            not own.is_answered if layout else None,
        )
        return next((one for one in others if one.keywords == layout), own)

    def listed(setting, candidate, is_answered):
        assert (setting, candidate, is_answered) == (RECALL, refmlc.recall, own.is_answered)
        return [{}, *(one.keywords for one in others)]

    monkeypatch.setattr(suggesting, "_attempt", attempt)
    monkeypatch.setattr(suggesting, "_layouts", listed)
    assert suggesting._search(RECALL, answerer, True) == found


@pytest.mark.parametrize(
    "ending", ["", "it hung", "interrupted", InputError, ReferenceFailure, Abort]
)
def test_a_form_is_suggested_only_if_a_whole_check_in_it_ends(monkeypatch, ending):
    def judge(setting, ask):
        assert (setting.keywords, ask.setting) == (LAST, setting)
        if not isinstance(ending, str):
            raise ending
        return SimpleNamespace(stopped=ending)

    monkeypatch.setattr(
        suggesting,
        "_search",
        lambda setting, ask, vary: setting.task and ask.name and vary and LAST,
    )
    monkeypatch.setattr(suggesting, "judge", judge)
    suggest = partial(suggesting.better_form, RECALL, PythonCandidate(refmlc.recall, RECALL))
    if ending == "interrupted":
        with pytest.raises(KeyboardInterrupt):
            suggest()
    elif ending:
        assert suggest() is None
    else:
        assert suggest()[0].keywords == LAST
