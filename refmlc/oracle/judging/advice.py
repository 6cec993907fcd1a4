"""Keywords of `check` that may describe the candidate better. Each is tried before it is given."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain

from refmlc.core.errors import InputError
from refmlc.oracle import cases
from refmlc.oracle.calling.python import Reformable
from refmlc.oracle.cases.properties import MANY_ROWS, Property
from refmlc.oracle.judging.asking import fixed_cases
from refmlc.oracle.judging.comparison import is_number
from refmlc.oracle.judging.trial import Observation, Trial
from refmlc.oracle.keywords.reading import with_keywords
from refmlc.oracle.reference import FLOAT32, Holds, ReferenceFailure, Setting
from refmlc.oracle.reference.values import leaves

MOST_CLASSES = 30
LEAST_CASES = 10
MOST_LEAVES = 100

Shows = Callable[[Trial, Observation], bool]


def advice_for(
    trial: Trial, example: Observation, shows: Shows, scope: Property | None = None
) -> Iterator[str]:
    """The keywords under which a second run does not show a finding."""
    for words, keywords in _ideas(trial, scope):
        try:
            other = with_keywords(trial.setting, keywords)
        except InputError:
            continue
        if not trial.stopped and _helps(trial, other, example, shows):
            yield words


def are_single(observations: Iterable[Observation]) -> bool:
    """Whether some answers are all float32 numbers. Short ones, such as 0.5, show nothing."""
    given = (leaf for seen in observations for leaf in leaves(seen.answer.value)[:MOST_LEAVES])
    finite = [leaf for leaf in given if is_number(leaf) and abs(leaf) <= FLOAT32.largest]
    return FLOAT32.held(finite) == finite and any(leaf * 2**16 % 1 for leaf in finite)


def _ideas(trial: Trial, scope: Property | None) -> Iterator[tuple[str, Mapping[str, object]]]:
    """Narrower cases hide almost any fault, so each idea needs a reason."""
    setting, suggested = trial.setting, scope.advice if scope else {}
    ranked = setting.place(Holds.SCORES, Holds.DECISIONS) is not None
    if ranked and not setting.probabilities and (scope is None or "probabilities" in suggested):
        yield "if it takes only probabilities, pass probabilities=True", {"probabilities": True}
    if not setting.number.narrow and ("dtype" in suggested or are_single(trial.history)):
        yield 'if it computes in float32, pass dtype="float32"', {"dtype": FLOAT32.name}
    unlabelled = setting.task == "multiclass" and not setting.labels and not setting.is_fit
    if unlabelled and scope is not MANY_ROWS and (count := _classes_taken(trial)):
        words = f"if its classes are always 0 to {count - 1}, pass labels=range({count})"
        yield words, {"labels": range(count)}


def _classes_taken(trial: Trial) -> int | None:
    """How many classes the candidate seems to be made for, from the answers that it got right."""
    setting, counts = trial.setting, set()
    for seen in trial.history:
        value = seen.answer.value
        if isinstance(value, list) and not setting.is_one_row:
            counts.add(len(value))
    if len(counts) != 1:
        right = (s for s in trial.history if s.answer.kind == "value" and not trial.symptom(s))
        truths = (setting.argument(seen.case, Holds.TRUTH) for seen in right)
        counts = {int(max(leaves(truth))) + 1 for truth in truths if truth is not None}
    most = max(counts, default=0)
    return most if 2 < most <= MOST_CLASSES else None


def _helps(trial: Trial, setting: Setting, example: Observation, shows: Shows) -> bool:
    """Run again up to the first answer that shows the finding. Growth goes as far as it takes."""
    answerer = trial.answerer
    if isinstance(answerer, Reformable):  # Its arrays and its scores follow the setting.
        answerer = answerer.reformed(setting)[1]
    second = Trial(setting, answerer, explanation=trial.explanation)
    reached = max(seen.case.rows for seen in trial.history)
    steps = cases.growth(setting) if MANY_ROWS.holds(trial.setting, example.case) else []
    grown = filter(None, (step.case() for step in steps if step.rows <= reached))
    judged = largest = 0
    try:
        for case in chain(fixed_cases(setting), grown):
            seen = second.observe(case)
            if second.stopped or (seen and shows(second, seen)):
                return False
            judged += seen is not None and second.symptom(seen) is None
            largest = max(largest, case.rows)
    except ReferenceFailure:  # A user's reference need not take the other setting's cases.
        return False
    finally:
        trial.stopped, trial.fatal = second.stopped, second.fatal
    is_as_large = largest >= example.case.rows or not MANY_ROWS.holds(trial.setting, example.case)
    return judged >= LEAST_CASES and is_as_large
