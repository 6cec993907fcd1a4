"""The keywords that describe a failing candidate's form. They are found by trying them."""

import sys
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice, product
from types import CodeType
from typing import NamedTuple

from refmlc.core.errors import InputError
from refmlc.core.inputs import plain
from refmlc.oracle import cases
from refmlc.oracle.calling.answers import Abort, Answer
from refmlc.oracle.calling.arrays import LIBRARIES
from refmlc.oracle.calling.python import Reformable
from refmlc.oracle.calling.results import parts_of, read_result
from refmlc.oracle.cases.properties import is_degenerate
from refmlc.oracle.judging.comparison import Level, compare, is_number
from refmlc.oracle.judging.doubts import agreed_answer
from refmlc.oracle.judging.outcome import INTERRUPTED
from refmlc.oracle.judging.verdict import Judgement, judge
from refmlc.oracle.keywords.reading import with_keywords
from refmlc.oracle.reference import FLOAT32, Case, ReferenceFailure, Setting
from refmlc.oracle.reference.expectation import Expected, expect
from refmlc.oracle.reference.form import FORM_KEYWORDS
from refmlc.oracle.reference.values import Value, has_nan, leaves

PROBES = 10
FIT_PROBES = 3
LEAST_ROWS = 4
MOST_PARTS = 30
MOST_CLASSES = 1000
DECIMALS = range(1, 7)
RESHAPING = {"one_hot", "predictions", "task"}

Keywords = Mapping[str, object]


class Attempt(NamedTuple):
    """How well some keywords describe the candidate, on a few ordinary cases."""

    keywords: Keywords
    share: float
    """Of the answers, those that are right."""
    is_answered: bool
    variety: int = 0
    """How many distinct answers it gave. Code that misreads its input tends to give one."""


UNANSWERED = Attempt({}, 0.0, False)


def better_form(
    setting: Setting, answerer: Reformable, vary_input: bool = True
) -> tuple[Setting, Judgement] | None:
    """The setting with the fewest further keywords that fit, and a whole check in it."""
    try:
        keywords = _search(setting, answerer, vary_input)
        if not keywords:
            return None
        candidate, ask = answerer.reformed(with_keywords(setting, keywords))
        judgement = judge(candidate.setting, ask)
    except (InputError, ReferenceFailure, Abort):
        return None
    if judgement.stopped == INTERRUPTED:
        raise KeyboardInterrupt
    return None if judgement.stopped else (candidate.setting, judgement)


def _search(setting: Setting, answerer: Reformable, vary_input: bool) -> Keywords:
    own = _attempt(setting, answerer, {})
    if own.share == 1:
        return own.keywords if own.keywords.keys() & FORM_KEYWORDS else {}
    if not vary_input:
        return {}
    candidate = answerer.reformed(setting)[0].function
    best = UNANSWERED
    for layout in sorted(_layouts(setting, candidate, own.is_answered), key=len)[1:]:
        # Code that is mostly right takes this shape, and another shape may crash it.
        if own.share > 1 / 2 and (layout.keys() - setting.keywords.keys()) & RESHAPING:
            continue
        attempt = _attempt(setting, answerer, layout, patient=not own.is_answered)
        if attempt.share == 1:
            # Narrower cases hide almost any wrong formula, so they alone are no form.
            return (
                attempt.keywords
                if attempt.keywords.keys() & FORM_KEYWORDS or not own.is_answered
                else {}
            )
        best = max(best, attempt, key=lambda each: (each.is_answered, each.variety > 1, each.share))
    # It may be wrong in every form. One in which it answers is still better than none.
    if not own.is_answered:
        return best.keywords
    # A convention may spoil a few answers, but the part that is mostly right is still the result.
    return own.keywords if "select" in own.keywords and own.share > 1 / 2 else {}


def _layouts(setting: Setting, candidate: object, is_answered: bool) -> Iterator[Keywords]:
    """Each way in which it may take its input. What the user has said is left as it is."""
    loaded = [] if is_answered else [name for name in LIBRARIES if name in sys.modules]
    choices: dict[str, list[object]] = {
        "inputs": [*loaded],
        "truth_last": [True],
        "predictions": ["logits", "probabilities"],
        "one_hot": [True],
        # Code that raises on whole numbers may want its targets in the type of its scores.
        "soft_targets": [True] if setting.reference.takes_soft_targets and not is_answered else [],
        "task": [task for task in setting.reference.tasks if task != setting.task],
        "labels": [range(count) for count in _class_counts(candidate)],
    }
    given = setting.keywords.keys() - {"predictions"}
    open_choices = {name: values for name, values in choices.items() if name not in given}
    for values in product(*([None, *values] for values in open_choices.values())):
        yield {name: value for name, value in zip(open_choices, values) if value is not None}


def _class_counts(candidate: object) -> list[int]:
    """The whole numbers that it holds, one of which may be how many classes it has."""
    held = [*getattr(candidate, "__dict__", {}).values()]
    if isinstance(candidate, partial):
        held += [*candidate.args, *candidate.keywords.values()]
    held += _constants(getattr(candidate, "__code__", None))
    return sorted({n for n in held if type(n) is int and 2 < n <= MOST_CLASSES})[:2]


def _constants(code: object) -> list[object]:
    if not isinstance(code, CodeType):
        return [code]
    return [constant for part in code.co_consts for constant in _constants(part)]


def _probes(setting: Setting) -> Iterator[Case]:
    """Ordinary cases, each in one batch, so that no convention and no state is in the way."""
    for case in cases.randomised(setting):
        is_small = case.rows < LEAST_ROWS and any(setting.rowwise)
        if is_small or case.has_extreme_weights or is_degenerate(setting, case):
            continue
        expected = agreed_answer(setting, case) if setting.assumes(case) else None
        if expected and not has_nan(expected.value):
            batch_of = case.batch_of and [0] * case.rows
            yield case._replace(calls=(), batch_of=batch_of)


def _attempt(
    setting: Setting, answerer: Reformable, layout: Keywords, patient: bool = True
) -> Attempt:
    """The best reading of its results under one layout. Unless `patient`, only a perfect one."""
    try:
        candidate, ask = answerer.reformed(with_keywords(setting, layout))
        results: list[tuple[Case, object]] = []
        answers: set[str] = set()
        for case in islice(_probes(candidate.setting), FIT_PROBES if setting.is_fit else PROBES):
            if (answer := ask(case)).kind != "value":
                return UNANSWERED._replace(is_answered=2 * len(results) > PROBES)
            results.append((case, candidate.result))
            answers.add(repr(answer.value))
            if len(results) == 2 and not patient and _best(candidate.setting, results)[1] < 1:
                return UNANSWERED
        reading, share = _best(candidate.setting, results) if results else ({}, 0.0)
    except InputError:
        return UNANSWERED
    return Attempt({**layout, **reading}, share, bool(results), len(answers))


def _best(setting: Setting, results: list[tuple[Case, object]]) -> tuple[Keywords, float]:
    """The first reading under which the most results are right, and their share."""
    best: tuple[Keywords, float] = {}, 0.0
    due: dict[tuple[str, bool, bool], list[Expected]] = {}
    for reading in _readings(setting, [result for _, result in results]):
        try:
            other = with_keywords(setting, reading)
            # Most readings leave the right answers as they are, and a fit's take long.
            if (meaning := (other.form.method, other.form.percent, other.form.gradient)) not in due:
                due[meaning] = [expect(other, case) for case, _ in results]
            levels = [
                compare(other, case, expected, Answer("value", read_result(other, result))).level
                for (case, result), expected in zip(results, due[meaning])
            ]
        except InputError:
            continue
        share = sum(1 - level / Level.DIFFERS for level in levels) / len(levels)
        best = max(best, (reading, share), key=lambda each: each[1])
        if share == 1:
            break
    return best


def _readings(setting: Setting, results: list[object]) -> Iterator[Keywords]:
    """Each way in which its results may be meant."""
    given = setting.keywords
    # A fit's list has an item for each new row, and each reading would cost a fit.
    is_by_row = setting.is_fit and isinstance(plain(results[0]), list)
    parts = [] if "select" in given or is_by_row else [*parts_of(results[0])][:MOST_PARTS]
    for select in [{}, *({"select": part} for part in parts)]:
        try:
            selecting = with_keywords(setting, select)
            values = [read_result(selecting, result) for result in results]
        except InputError:
            continue
        for meaning, digits in product(_meanings(setting, values[0]), _digits(values)):
            if not given.keys() & {*meaning, *digits}:
                yield {**select, **meaning, **digits}


def _meanings(setting: Setting, value: Value) -> list[Keywords]:
    if setting.is_fit:
        return [{}, {"method": "predict_proba"}, {"method": "decision_function"}]
    is_gradient = isinstance(value, list) and setting.gives_one_number
    return [{}, {"gradient": True} if is_gradient else {"percent": True}]


def _digits(values: list[Value]) -> Iterator[Keywords]:
    """What the results themselves show about their precision."""
    yield {}
    given = [leaf for value in values for leaf in leaves(value)]
    if not all(is_number(leaf) and abs(leaf) <= FLOAT32.largest for leaf in given):
        return
    if FLOAT32.held(given) == given:
        yield {"dtype": FLOAT32.name}
    if rounded := [d for d in DECIMALS if all(round(leaf, d) == leaf for leaf in given)]:
        yield {"decimals": rounded[0]}
