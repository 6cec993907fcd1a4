"""Causes, advice and working, each on a few real cases that are written out."""

from types import SimpleNamespace

import pytest

import refmlc
from refmlc.oracle import cases
from refmlc.oracle.calling.answers import Abort, Answer
from refmlc.oracle.cases import properties as p
from refmlc.oracle.judging import advice
from refmlc.oracle.judging.causes import answers_otherwise, dependences, stands_for
from refmlc.oracle.judging.trial import Trial
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference import FLOAT32, ReferenceFailure
from refmlc.oracle.reference.values import to_value
from tests.oracle.judging.sketches import DECLINE, NAN, REFUSAL, WRONG, several, sketch, trial_of


def tried(candidate, reference, inputs, weights=None, batch_of=None, **keywords):
    def answerer(case):
        try:
            result = candidate(case)
        except refmlc.UndefinedError:
            return REFUSAL
        return result if isinstance(result, Answer) else Answer("value", to_value(result))

    setting = read_setting(reference, **keywords)
    trial = Trial(setting, answerer)
    trial.history += [trial.observe(setting.case(args, weights, batch_of)) for args in inputs]
    return trial


@pytest.mark.parametrize(
    ("first", "second", "differs"),
    [
        (0.5, 0.75, True),
        (0.5, 0.5 + 1e-9, False),
        (NAN, 0.5, True),
        (NAN, REFUSAL, False),
        (DECLINE, 0.5, False),
        (0.5, DECLINE, False),
        (0.5, Abort(), False),
    ],
)
def test_a_second_answer_counts_if_it_is_another_value(sketched, first, second, differs):
    trial = trial_of()
    assert (
        answers_otherwise(trial, trial.observe(sketch(gives=first)), sketch(gives=second))
        is differs
    )


ROWS, COLUMNS = "it depends on row order", "it depends on column order"
BATCHES = "it depends on how the rows are split into batches"
TABLES = [[1, 0], [0, 0]], [[1, 1], [0, 1]]
LABELS = [1, 0, 1], [1, 1, 0]


@pytest.mark.parametrize(
    ("candidate", "reference", "args", "keywords", "causes"),
    [
        (lambda case: case.args[1][0], refmlc.recall, LABELS, {}, [ROWS]),
        (lambda case: 7, refmlc.recall, LABELS, {}, []),
        (lambda case: case.args[1][0], refmlc.recall, LABELS, {"assume": lambda y, p: p[0]}, []),
        (lambda case: case.args[0][0][0], refmlc.hamming_loss, TABLES, {}, [ROWS, COLUMNS]),
        (lambda case: case.args[1][0][0], refmlc.hamming_loss, TABLES, {}, [ROWS]),
        (lambda case: case.args[0][0], refmlc.log_sum_exp, ([0, 1],), {}, []),
        (lambda case: case.args[0][0], refmlc.apply_threshold, ([0, 1], 0.5), {}, []),
        (
            lambda case: sum(case.batch_of),
            refmlc.recall,
            LABELS,
            {"batch_of": [0, 1, 2]},
            [BATCHES],
        ),
        (lambda case: case.args[1][0], refmlc.recall, LABELS, {"batch_of": [0, 1, 2]}, [ROWS]),
        (lambda case: case.batch_of[0], refmlc.recall, LABELS, {"batch_of": [0, 0, 0]}, []),
    ],
)
def test_a_dependence_changes_the_answer_and_not_the_value(
    candidate, reference, args, keywords, causes
):
    trial = tried(candidate, reference, [args], **keywords)
    assert list(dependences(trial, trial.history[0])) == causes


BINARY = [([1, 1, 1, 0, 0], [1, 0, 0, 1, 0]), ([1, 1, 1, 1, 0], [1, 0, 0, 0, 1])]
BINARY += [([1, 1, 1, 0, 0], [1, 1, 0, 0, 0])]
CLASSES = [([0, 0, 0, 1, 2], [0, 0, 1, 1, 1]), ([0, 1, 1, 1, 2], [0, 1, 2, 2, 2])]
CLASSES += [([0, 1, 2, 2, 2], [1, 1, 2, 0, 0])]
LABEL_SETS = [
    ([[1, 1, 0], [0, 0, 1], [1, 0, 0], [1, 1, 1]][at:], [[1, 0, 1]] * (4 - at)) for at in range(3)
]
MACRO = {"average": "macro"}


def of(function, **options):
    return lambda case: function(*case.args, **options)


@pytest.mark.parametrize(
    ("candidate", "reference", "inputs", "keywords", "words"),
    [
        (of(refmlc.precision), refmlc.recall, BINARY, {}, "refmlc.precision"),
        (of(refmlc.precision), refmlc.recall, BINARY[:2], {}, None),
        (of(refmlc.precision), refmlc.recall, [([1], [0]), *BINARY], {}, "refmlc.precision"),
        (of(refmlc.precision), refmlc.recall, [([1], [1]), *BINARY[:2], ([1], [0])], {}, None),
        (
            of(refmlc.recall),
            refmlc.recall,
            BINARY,
            {"weighted": True, "weights": [3, 1, 1, 1, 1]},
            "the unweighted value: sample_weight is ignored",
        ),
        (
            lambda case: refmlc.precision(*case.args, sample_weight=case.sample_weight),
            refmlc.recall,
            BINARY,
            {"weighted": True, "weights": [3, 1, 1, 1, 1]},
            "refmlc.precision",
        ),
        (
            of(refmlc.recall, zero_division=0),
            refmlc.recall,
            BINARY,
            {"pos_label": 0, "zero_division": 0},
            "the value without pos_label=",
        ),
        (of(refmlc.f1_score, average="micro"), refmlc.f1_score, CLASSES, MACRO, "micro"),
        (of(refmlc.f1_score, average="weighted"), refmlc.f1_score, CLASSES, MACRO, "weighted"),
        (of(refmlc.f1_score, **MACRO), refmlc.f1_score, CLASSES, {"average": "weighted"}, "macro"),
        (
            of(refmlc.f1_score, average="samples"),
            refmlc.f1_score,
            LABEL_SETS,
            MACRO | {"task": "multilabel"},
            "samples",
        ),
        (
            lambda case: 1 - of(refmlc.f1_score)(case),
            refmlc.f1_score,
            BINARY,
            {},
            "1 minus the right value",
        ),
        (
            lambda case: 5 * of(refmlc.recall)(case),
            refmlc.recall,
            BINARY,
            {},
            "a sum over the rows, not a mean",
        ),
        (lambda case: [7], refmlc.recall, CLASSES, {"average": None}, None),
    ],
)
def test_another_quantity_must_fit_every_case_and_three_that_fail(
    candidate, reference, inputs, keywords, words
):
    if words in ("micro", "macro", "weighted", "samples"):
        words = f"the value with average={words!r}"
    said = [f"on a sample of the cases, it always gives {words}"] * bool(words)
    assert list(stands_for(tried(candidate, reference, inputs, **keywords))) == said


@pytest.mark.parametrize(
    ("copies", "changes", "refutes"),
    [
        (60, {}, True),
        (61, {}, False),
        (1, {"stage": "exhaustive"}, False),
        (1, {"sample_weight": [1e9] * 5}, False),
    ],
)
def test_only_small_drawn_cases_with_ordinary_weights_are_evidence(copies, changes, refutes):
    trial = tried(of(refmlc.precision), refmlc.recall, BINARY)
    trial.answerer = lambda case: Answer("value", refmlc.recall(*case.args))
    case = trial.setting.case([each * copies for each in BINARY[0]])._replace(**changes)
    trial.history.append(trial.observe(case))
    assert (not list(stands_for(trial))) is refutes


THIRD = FLOAT32.held([1 / 3])[0]


@pytest.mark.parametrize(
    ("value", "is_single"),
    [
        ([THIRD, "a", NAN, 1e39, 0.5], True),
        ([THIRD, 1 / 3], False),
        ([THIRD] * 100 + [1 / 3], True),
        ([THIRD, FLOAT32.largest], True),
        (3 / 2**16, False),
        (1 / 2**17, True),
    ],
)
def test_answers_are_single_if_all_are_float32_and_one_is_long(value, is_single):
    assert advice.are_single([SimpleNamespace(answer=Answer("value", value))]) is is_single


PROBABILITIES = "if it takes only probabilities, pass probabilities=True", {"probabilities": True}
SINGLE = 'if it computes in float32, pass dtype="float32"', {"dtype": "float32"}
SCORED = [([0, 1], [0.25, 0.5])]


def labels(count):
    words = f"if its classes are always 0 to {count - 1}, pass labels=range({count})"
    return [(words, {"labels": range(count)})]


def right_up_to(largest):
    return lambda case: refmlc.accuracy(*case.args) if max(case.args[0]) <= largest else 7


def ranging(*largest):
    return [([0, each], [0, each]) for each in largest]


@pytest.mark.parametrize(
    ("candidate", "reference", "inputs", "keywords", "scope", "ideas"),
    [
        (lambda _: 0, refmlc.auroc, SCORED, {}, None, [PROBABILITIES]),
        (
            lambda _: 0,
            refmlc.apply_threshold,
            [([0, 1], 0.5)],
            {},
            p.UNBOUNDED_SCORES,
            [PROBABILITIES],
        ),
        (lambda _: 0, refmlc.auroc, SCORED, {}, p.TIES, []),
        (lambda _: 0, refmlc.auroc, SCORED, {}, p.CLOSE_SCORES, [SINGLE]),
        (lambda _: 0, refmlc.auroc, SCORED, {"dtype": "float32"}, p.CLOSE_SCORES, []),
        (lambda _: THIRD, refmlc.auroc, SCORED, {"probabilities": True}, None, [SINGLE]),
        (lambda _: [0] * 4, refmlc.recall, BINARY, {}, None, []),
        (lambda _: [0] * 4, refmlc.recall, CLASSES, {"average": None}, None, labels(4)),
        (lambda _: [0] * 4, refmlc.recall, CLASSES, {"average": None}, p.MANY_ROWS, []),
        (lambda _: [0] * 4, refmlc.recall, CLASSES, MACRO | {"labels": range(3)}, None, []),
        (lambda _: [0] * 4, refmlc.softmax, [([0, 1],)], {}, None, []),
        (right_up_to(2), refmlc.recall, ranging(1, 2, 5), MACRO, None, labels(3)),
        (right_up_to(1), refmlc.recall, ranging(1, 2), MACRO, None, []),
        (right_up_to(0), refmlc.recall, ranging(1, 2), MACRO, None, []),
        (right_up_to(29), refmlc.recall, ranging(29), MACRO, None, labels(30)),
        (right_up_to(30), refmlc.recall, ranging(30), MACRO, None, []),
    ],
)
def test_each_idea_needs_a_reason(candidate, reference, inputs, keywords, scope, ideas):
    assert list(advice._ideas(tried(candidate, reference, inputs, **keywords), scope)) == ideas


@pytest.fixture
def advised(sketched, monkeypatch):
    """The advice, if a second run in float32 has these fixed and growing cases."""

    def advised(fixed, growing=(), example=None, answerer=None, ideas=(SINGLE,)):
        trial = trial_of([example or sketch(), sketch(rows=5000)])
        trial.answerer = answerer or trial.answerer
        steps = [SimpleNamespace(rows=one.rows, case=lambda one=one: one) for one in growing]
        monkeypatch.setattr(
            advice, "_ideas", lambda trial, scope: trial.history and scope and ideas
        )
        monkeypatch.setattr(advice, "fixed_cases", lambda setting: setting.number.narrow and fixed)
        monkeypatch.setattr(cases, "growth", lambda setting: setting.number.narrow and steps)

        def shows(second, seen):
            return second.symptom(seen) and seen.has_value

        return list(advice.advice_for(trial, trial.history[0], shows, p.TIES)), trial

    return advised


LARGE = sketch(p.MANY_ROWS, rows=2000)


@pytest.mark.parametrize(
    ("fixed", "growing", "example", "helps"),
    [
        (several(10), [sketch(gives=WRONG)], None, True),
        (several(10, rows=1), [], None, True),
        ([*several(9), sketch(right=None), sketch(gives=NAN)], [], None, False),
        ([*several(10), sketch(gives=WRONG)], [], None, False),
        ([*several(10), sketch(right=ReferenceFailure())], [], None, False),
        (several(10), [sketch(rows=2000), sketch(rows=5001, gives=WRONG)], LARGE, True),
        (several(10), [sketch(rows=2000), sketch(rows=5000, gives=WRONG)], LARGE, False),
        (several(10), [sketch(rows=1999)], LARGE, False),
    ],
)
def test_advice_needs_ten_right_answers_up_to_the_size_of_the_fault(
    advised, fixed, growing, example, helps
):
    assert advised(fixed, growing, example)[0] == [SINGLE[0]] * helps


def test_a_candidate_that_stops_in_a_second_run_has_stopped(advised):
    fatal = sketch(gives=Abort("it hung"))
    given, trial = advised([*several(10), fatal], ideas=[SINGLE, SINGLE])
    assert (given, trial.stopped, trial.fatal) == ([], "it hung", fatal)


def test_the_second_run_calls_the_candidate_in_the_other_form(advised):
    def reformed(setting):
        return None, lambda case: Answer("value", 0.5 * setting.number.narrow)

    impossible = "impossible", {"dtype": "float8"}
    given, _ = advised(
        several(10), (), None, SimpleNamespace(reformed=reformed), [impossible, SINGLE]
    )
    assert given == [SINGLE[0]]
