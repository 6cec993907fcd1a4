"""Cases without data, so that a test can script just what each property does to an answer.

A sketch has a size, some properties and a right answer. To remove a property takes it out of the
set. The `sketched` fixture has the judging read sketches in the place of real cases.
"""

import contextlib
import math
from dataclasses import dataclass, field, replace
from itertools import count

import refmlc
from refmlc.oracle.calling.answers import Answer
from refmlc.oracle.cases.properties import EXTREME_WEIGHTS, PROPERTIES
from refmlc.oracle.judging.trial import Trial
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference import Case, Setting
from refmlc.oracle.reference.convention import Call, Convention
from refmlc.oracle.reference.expectation import Expected
from refmlc.oracle.reference.values import has_nan

RECALL = read_setting(refmlc.recall)
FIT = read_setting(refmlc.fit_logistic)
RIGHT, WRONG, NAN = 0.5, 0.75, math.nan
REFUSAL = Answer("undefined", message="raised ValueError: no", is_deliberate=True)
STRAY_REFUSAL = REFUSAL._replace(is_deliberate=False)
ACCIDENT = Answer("error", message="raised IndexError: list index: out of range")
SLIP = ACCIDENT._replace(is_a_slip=True)
DECLINE = Answer("unsupported", message="not this")


@dataclass(frozen=True)
class Traits:
    has: tuple = ()
    rows: int = 4
    right: object = RIGHT
    """None for a case that is not fair, and an error for one that the reference refuses."""
    gives: object = None
    """The answer, unless a candidate is given. None stands for the right one."""
    changed_by: str = ""
    """The names of the conventions that change its right answer."""
    without: dict = field(default_factory=dict)
    """For some properties, the sketch that is left without each, or None if there is none."""
    smaller: tuple = ()
    """The sketches that shrinking tries."""
    serial: int = field(default_factory=count().__next__)


class Sketch(Case):
    traits = property(lambda self: self.args[0])
    has = property(lambda self: self.traits.has)
    rows = property(lambda self: self.traits.rows)
    columns = 1
    has_extreme_weights = property(lambda self: EXTREME_WEIGHTS in self.has)


def sketch(*has, stage="random", hunts="", name="", **traits):
    return Sketch((Traits(has, **traits),), stage=stage, hunts=hunts, name=name)


def several(number, *has, **traits):
    return [sketch(*has, **traits) for _ in range(number)]


def holds(scope, setting, case):
    assert isinstance(setting, Setting)
    return scope in case.has


def remove(scope, setting, case):
    if not holds(scope, setting, case):
        return None
    rest = tuple(other for other in case.has if other is not scope)
    return case.traits.without.get(scope, case._replace(args=(replace(case.traits, has=rest),)))


def properties_of(setting, case):
    return tuple(scope for scope in PROPERTIES if holds(scope, setting, case))


def expect(setting, case, explanation=(), answer=NAN):
    assert isinstance(setting, Setting)
    value = case.traits.right
    if isinstance(value, Exception):
        raise value
    if value is None or isinstance(value, Expected):
        return value
    for one in reversed(explanation):
        value = one.vary(lambda _, inner=value: inner, Call(None, {"case": case}, answer))
    return Expected(value, "it is 0/0" * has_nan(value))


def shrink(setting, case, keeps, effort):
    assert isinstance(setting, Setting)
    assert effort > 0
    return next(filter(keeps, case.traits.smaller), case)


def shift(names):
    """What some conventions add to a right answer. No two sets of names add the same."""
    return sum(2 ** (ord(name) - ord("a")) for name in names)


def convention(name, **fields):
    """It shifts the right answer, or gives its shift for an undefined one, where it applies."""

    def vary(model, call):
        value = model(call)
        if name not in call.inputs["case"].traits.changed_by:
            return value
        return shift(name) + (value if value == value else 0)

    return Convention(name, f"summary of {name}", vary, **fields)


def following(number, names, *has, but_not="", **traits):
    """Sketches whose answer follows some conventions, and not some others that apply."""
    return several(number, *has, gives=RIGHT + shift(names), changed_by=names + but_not, **traits)


def failing_with(*scopes, answer=WRONG):
    """A candidate that gives this answer to a case with any of these properties."""
    return lambda case: answer if {*scopes} & {*case.has} else None


class Scripted:
    """An answerer, which remembers what it was asked. It is its own stopwatch."""

    latest, quickest, timing = 0.0, math.inf, contextlib.nullcontext

    def __init__(self, *candidates, seconds=lambda case: 0.0):
        self.candidates, self.seconds, self.asked = candidates, seconds, []

    def __call__(self, case):
        self.asked.append(case)
        self.latest = self.seconds(case)
        self.quickest = min(self.quickest, self.latest)
        answers = [candidate(case) for candidate in self.candidates]
        answers += [case.traits.gives, expect(RECALL, case).value]
        answer = next(answer for answer in answers if answer is not None)
        if isinstance(answer, BaseException):
            raise answer
        return answer if isinstance(answer, Answer) else Answer("value", answer)


def trial_of(sketches=(), *candidates, setting=RECALL, explanation=(), **timing):
    """A trial that has judged the sketches. The first candidate with an answer gives it."""
    answerer = Scripted(*candidates, **timing)
    trial = Trial(setting, answerer, explanation=explanation, stopwatch=answerer)
    for seen in map(trial.observe, sketches):
        (trial.declined if seen.answer.kind == "unsupported" else trial.history).append(seen)
    answerer.asked.clear()
    return trial


def cases_of(observations):
    return [seen.case for seen in observations]
