"""The definitions that differ on some data, simplest first."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from refmlc.core.errors import InputError
from refmlc.oracle.conventions.scale import PERCENTAGE
from refmlc.oracle.explain.definition import Basis, Definition
from refmlc.oracle.explain.evaluating import Evaluator
from refmlc.oracle.explain.libraries import Audited
from refmlc.oracle.explain.metrics import option_values
from refmlc.oracle.explain.starting import Question, starting_points
from refmlc.oracle.reference import FLOAT64
from refmlc.oracle.reference.convention import Convention, Layer
from refmlc.oracle.reference.option import AVERAGE

MOST_COMPLEXITY = 3
PATIENCE = 8
"""How many times its usual work a search may take while nothing matches."""
COMES_FREE = Layer.SCALE, Layer.ZERO_DIVISION
"""The simplest conventions of these layers go with any definition, however complex."""


class Tried(NamedTuple):
    definition: Definition
    value: float
    library: Audited | None = None


class _Waiting(NamedTuple):
    complexity: int
    turn: int
    definition: Definition
    parent: float | None
    """The value of the definition that has one step fewer."""
    library: Audited | None


def is_same(first: float, second: float) -> bool:
    both_undefined = math.isnan(first) and math.isnan(second)
    return both_undefined or math.isclose(first, second, rel_tol=FLOAT64.conforming)


def distinct_values(tried: list[Tried]) -> list[float]:
    """Lowest first. Values that differ only by rounding are one."""
    values: list[float] = []
    for value in sorted(one.value for one in tried if not math.isnan(one.value)):
        if not values or not is_same(values[-1], value):
            values.append(value)
    return values


class Search:
    """Tries definitions, and extends only those whose last step changed the value."""

    def __init__(self, question: Question, evaluator: Evaluator | None = None) -> None:
        self.question, self.evaluator = question, evaluator or Evaluator()
        self.tried: list[Tried] = []
        self.is_complete = True
        self._waiting: list[_Waiting] = []
        self._queued: set[Definition] = set()
        self._turns = count()

    def run(self, progress: Callable[[int], None] = lambda count: None) -> list[Tried]:
        """Raises `InputError` if no definition applies to the data."""
        question, evaluator = self.question, self.evaluator
        for definition, library in starting_points(question):
            self._push(definition, library=library)
        earlier_work, has_value, has_answer = evaluator.work, False, False
        refusal: InputError | None = None  # Of the plainest definition.
        while self._waiting:
            _, _, definition, parent, library = heappop(self._waiting)
            limit = earlier_work + question.most_work * (1 if has_answer else PATIENCE)
            cost = evaluator.cost(definition)
            if has_value and cost and evaluator.work + cost > limit:
                self.is_complete = False
                continue
            progress(len(self.tried))
            try:
                value = evaluator.value(definition)
            except InputError as error:
                refusal = refusal or (None if self.tried else error)
                continue
            is_new = parent is None or not is_same(value, parent)
            if is_new:
                self.tried.append(Tried(definition, value, library))
                number = question.number
                has_value |= math.isfinite(value)
                has_answer |= number.fits(value) if number else has_value
            if not library and (is_new or (math.isnan(value) and not definition.conventions)):
                self._extend(definition, value)
        sound = [one for one in self.tried if not (one.definition.is_slip or one.library)]
        if not self.tried or (refusal and not sound):
            raise refusal or _lacking(question)
        return self.tried

    def _push(
        self, definition: Definition, parent: float | None = None, library: Audited | None = None
    ) -> None:
        if library or definition not in self._queued:
            self._queued |= set() if library else {definition}
            turn = next(self._turns)
            heappush(
                self._waiting, _Waiting(definition.complexity, turn, definition, parent, library)
            )

    def _extend(self, definition: Definition, value: float) -> None:
        basis = definition.basis
        room = MOST_COMPLEXITY - sum(step.complexity for step in basis.data.steps)
        room -= len(basis.options.keys() - self._settled(basis))
        room -= sum(_weight(definition, convention) for convention in definition.conventions)
        # An area for each row is rare and costly, so it goes with fewer other steps.
        room -= basis.takes_scores and basis.options.get(AVERAGE.name) == "samples"
        if room > 0 and not definition.conventions:
            for varied in self._with_one_more_option(basis):
                self._push(Definition(varied), value)
        taken = [*map(definition.family, definition.conventions)]
        for convention, family in basis.conventions.items():
            is_wanted = family not in taken and self._may_matter(definition, convention, value)
            if is_wanted and _weight(definition, convention) <= max(room, 0):
                self._push(definition.under(convention), value)

    def _settled(self, basis: Basis) -> set[str]:
        """The options that the user or the first step has chosen."""
        return {*self.question.options, *basis.reference.required_options, AVERAGE.name}

    def _with_one_more_option(self, basis: Basis) -> Iterator[Basis]:
        """Options are added in the order of the signature, so that each set is reached once."""
        reference = basis.reference
        for name in reversed(
            [name for name in reference.options if name not in self._settled(basis)]
        ):
            if name in basis.options:
                return
            for value in option_values(reference, name):
                if value != reference.parameters[name].default:
                    options = {**basis.options, name: value}
                    yield replace(basis, options=options, complexity=basis.complexity + 1)

    def _may_matter(self, definition: Definition, convention: Convention, value: float) -> bool:
        layer, number = definition.layer(convention), self.question.number
        if layer is Layer.ZERO_DIVISION:
            return math.isnan(value) and bool(number or convention.complexity == 1)
        if layer is Layer.ROUNDING or not number:  # The number's digits say how it was rounded.
            return layer > Layer.LAYOUT
        return number.may_be_percentage or definition.family(convention) is not PERCENTAGE


def _weight(definition: Definition, convention: Convention) -> int:
    return convention.complexity - (definition.layer(convention) in COMES_FREE)


def _lacking(question: Question) -> InputError:
    reference, data = question.reference, question.data
    if data.task not in reference.tasks:
        tasks = " or ".join(reference.tasks)
        return InputError(f"{reference.name} is for {tasks} data, but this data is {data.task}")
    if data.weights and not reference.takes_weights:
        return InputError(f"{reference.name} takes no weights")
    if data.needs_threshold and not data.predicted:
        return InputError(
            "the scores are neither probabilities nor ever negative; give a threshold"
        )
    *others, last = (kind.name for kind in reference.arguments)
    return InputError(f"{reference.name} needs {', '.join(others)} and {last}")
