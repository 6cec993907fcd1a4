"""A candidate's answers in one setting, and how each stands against the reference."""

import math
import pickle
import zlib
from dataclasses import dataclass, field

from refmlc.core.errors import InputError
from refmlc.oracle.calling.answers import Abort, Answer, Answerer
from refmlc.oracle.cases.properties import Property, properties_of
from refmlc.oracle.judging.clock import Stopwatch
from refmlc.oracle.judging.comparison import (
    UNLIKE,
    Gap,
    Level,
    compare,
    depth,
    is_number,
    same_shape,
)
from refmlc.oracle.judging.doubts import agreed_answer
from refmlc.oracle.judging.names import Symptom
from refmlc.oracle.reference import Case, Returns, Setting
from refmlc.oracle.reference.convention import Explanation
from refmlc.oracle.reference.expectation import Expected, expect
from refmlc.oracle.reference.values import Value, has_nan, leaves, numbers

SMALL_CELLS = 300
BULKY_ITEMS = 2500
FIT_EFFORT = 0.2


class Observation:
    """A case, the reference's value and the candidate's answer."""

    def __init__(self, case: Case, expected: Expected, answer: Answer, gap: Gap) -> None:
        self.case, self.gap, self.cells = case, gap, case.cells
        self._results: tuple[Expected, Answer] | bytes = expected, answer
        # A thousand small cases may each give a matrix of a million counts, nearly all of them 0.
        if self.cells <= SMALL_CELLS and _items(expected.value) > BULKY_ITEMS:
            self._results = zlib.compress(pickle.dumps(self._results), 1)

    @property
    def results(self) -> tuple[Expected, Answer]:
        kept = self._results
        return pickle.loads(zlib.decompress(kept)) if isinstance(kept, bytes) else kept

    @property
    def expected(self) -> Expected:
        return self.results[0]

    @property
    def answer(self) -> Answer:
        return self.results[1]

    @property
    def differs(self) -> bool:
        """Whether it differs from the reference as that stands, under no convention."""
        return self.gap.level is Level.DIFFERS

    @property
    def has_value(self) -> bool:
        """Whether the candidate gave anything but an error, NaN or None."""
        value = self.answer.value
        return value == value


def _items(value: Value) -> int:
    return len(value) * _items(value[0]) if isinstance(value, list) and value else 1


@dataclass
class Trial:
    """Everything that is known of one candidate in one setting."""

    setting: Setting
    answerer: Answerer
    history: list[Observation] = field(default_factory=list)
    """The planned cases that were judged."""
    declined: list[Observation] = field(default_factory=list)
    probes: list[Observation] = field(default_factory=list)
    """The further cases that were made to find scopes, causes and small examples."""
    not_assumed: int = 0
    stand_ins: int = 0
    not_reached: str = ""
    explanation: Explanation = ()
    """The conventions that are allowed for."""
    remarks: dict[str, str] = field(default_factory=dict)
    invalid: InputError | None = None
    """The first refusal by the reference. If it refuses every case, the options are at fault."""
    stopwatch: Stopwatch = field(default_factory=Stopwatch)
    """Only growth looks at it."""
    stopped: str = ""
    """Why nothing more can be asked, if that is so."""
    fatal: Case | None = None
    """The case on which the candidate stopped."""
    _probed: dict[str, Observation | None] = field(default_factory=dict)
    _properties: dict[Observation, tuple[Property, ...]] = field(default_factory=dict)
    _gaps: dict[tuple[Explanation, Observation], Gap] = field(default_factory=dict)
    _refitted: dict[tuple[Explanation, Observation], Expected | None] = field(default_factory=dict)
    _symptoms: dict[tuple[Explanation, Observation], Symptom] = field(default_factory=dict)

    def budget(self, usual: int) -> int:
        """How many cases to spend on a question. A fit takes long, so it gets fewer."""
        return math.ceil(usual * FIT_EFFORT) if self.setting.is_fit else usual

    def assumes(self, case: Case) -> bool:
        try:
            return self.setting.assumes(case)
        except Exception as error:
            raise InputError(f"assume raised {type(error).__name__}: {error}") from error

    def ask(self, case: Case) -> Answer | None:
        """The candidate's answer, or None once it has stopped."""
        if self.stopped:
            return None
        try:
            with self.stopwatch.timing():
                answer = self.answerer(case)
        except Abort as error:
            self.stopped, self.fatal = str(error) or "the candidate stopped", case
            return None
        for kind, text in answer.remarks:
            self.remarks.setdefault(kind, text)
        return answer

    def right_answer(self, case: Case) -> Expected | None:
        """The reference's value, or None if it is not fair to judge the case."""
        try:
            return agreed_answer(self.setting, case)
        except InputError as error:
            self.invalid = self.invalid or error
            return None

    def observe(self, case: Case) -> Observation | None:
        """Ask about a case, unless it is unfair or outside `assume`."""
        expected = self.right_answer(case) if not self.stopped and self.assumes(case) else None
        if expected is None or not (answer := self.ask(case)):
            return None
        return Observation(case, expected, answer, compare(self.setting, case, expected, answer))

    def probe(self, case: Case | None) -> Observation | None:
        """Observe a case of our own making. A small one is asked only once."""
        if case is None:
            return None
        if case.cells > SMALL_CELLS:
            return self.observe(case)
        key = repr((case.args, case.sample_weight, case.batch_of, case.scores, case.calls))
        if key not in self._probed:
            self._probed[key] = seen = self.observe(case)
            self.probes += [seen] if seen else []
        return self._probed[key]

    def properties(self, seen: Observation) -> tuple[Property, ...]:
        if seen not in self._properties:
            self._properties[seen] = properties_of(self.setting, seen.case)
        return self._properties[seen]

    def is_degenerate(self, seen: Observation) -> bool:
        return any(each.degenerate for each in self.properties(seen))

    def excuses_for(self, seen: Observation) -> list[Property]:
        """The properties of a case for which the candidate may have refused it, if it did."""
        answer = seen.answer
        held = self.properties(seen) if answer.is_refusal else ()
        return [one for one in held if one.degenerate or (one.awkward and answer.is_deliberate)]

    def expected_under(self, explanation: Explanation, seen: Observation) -> Expected | None:
        """The right answer under some conventions, or None if they cannot take the case."""
        if not explanation:
            return seen.expected
        if not self.setting.is_fit:
            return self._expected_under(explanation, seen)
        # Each answer of a fit costs many fits, is asked for several times, and is small to keep.
        if (key := (explanation, seen)) not in self._refitted:
            self._refitted[key] = self._expected_under(explanation, seen)
        return self._refitted[key]

    def _expected_under(self, explanation: Explanation, seen: Observation) -> Expected | None:
        try:
            return expect(self.setting, seen.case, explanation, seen.answer.value)
        except (InputError, LookupError, ArithmeticError):  # One may leave nothing for the next.
            return None

    def gap_under(self, explanation: Explanation, seen: Observation) -> Gap:
        """What is left of the difference once some conventions are allowed for."""
        # To say that an undefined value is undefined is right under any convention.
        if not explanation or (not seen.gap.level and seen.expected.cause):
            return seen.gap
        if (gap := self._gaps.get((explanation, seen))) is None:
            expected = self.expected_under(explanation, seen)
            gap = compare(self.setting, seen.case, expected, seen.answer) if expected else UNLIKE
            if expected and isinstance(expected.value, list) and not expected.cause:
                # One NaN that a convention puts in a list does not excuse having no list at all.
                gap = gap if seen.has_value else seen.gap
            if seen.case.has_extreme_weights:
                gap = gap._replace(level=min(gap.level, Level.IMPRECISE))
            self._gaps[explanation, seen] = gap
        return gap

    def explains(self, explanation: Explanation, seen: Observation) -> bool:
        return self.gap_under(explanation, seen).level is not Level.DIFFERS

    def symptom(self, seen: Observation) -> Symptom | None:
        """How an answer fails under the conventions that are allowed for, if it does."""
        if seen.answer.kind == "unsupported":
            return Symptom.DECLINE
        if self.explains(self.explanation, seen):
            return None
        if seen.answer.is_a_slip and (seen.expected.cause or has_nan(seen.expected.value)):
            return Symptom.SLIP
        if (key := (self.explanation, seen)) not in self._symptoms:
            symptom = _symptom(self.setting, seen.case, *seen.results)
            # A value for what the reference leaves undefined is that, whatever a convention says.
            if symptom is not Symptom.INVENTED or not seen.differs:
                expected = self.expected_under(self.explanation, seen) or seen.expected
                symptom = _symptom(self.setting, seen.case, expected, seen.answer)
            self._symptoms[key] = symptom
        return self._symptoms[key]


def _symptom(setting: Setting, case: Case, expected: Expected, answer: Answer) -> Symptom:
    true, actual = expected.value, answer.value
    if answer.kind in ("error", "exhausted"):
        return Symptom.ACCIDENT
    if actual != actual:
        return Symptom.NO_VALUE
    if true != true:
        return Symptom.INVENTED
    if depth(true) != depth(actual) or _has_text(actual) > _has_text(true):
        return Symptom.SHAPE
    if setting.reference.returns is Returns.CURVE and len(numbers(true)) != len(numbers(actual)):
        return Symptom.SHAPE
    if not same_shape(true, actual) or expected.judged is not None:
        return Symptom.VALUE
    # If the items that both sides define agree, the lists differ only in what is defined.
    pairs = list(zip(leaves(true), leaves(actual)))
    defined = [(right, given) for right, given in pairs if right == right and given == given]
    rights, givens = [right for right, _ in defined], [given for _, given in defined]
    if compare(setting, case, Expected(rights), Answer("value", givens)).level is Level.DIFFERS:
        return Symptom.VALUE
    invents = any(right != right and given == given for right, given in pairs)
    return Symptom.INVENTED if invents else Symptom.NO_VALUE


def _has_text(value: Value) -> bool:
    return not all(map(is_number, leaves(value)))
