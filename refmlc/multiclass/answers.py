"""What a binary model says about some rows, in each form that a strategy combines."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from operator import sub

from refmlc.core.inputs.sequences import Item
from refmlc.linear.features import Features
from refmlc.linear.floats import float_sigmoid
from refmlc.multiclass.fitted import Fitted
from refmlc.multiclass.scores import bounded, chance_of, log_odds

SAME_PROBABILITY = 1e-12


class Answers:
    """A model of the targets 0 and 1, and the rows that it is asked about."""

    def __init__(self, binary: Fitted, features: Features) -> None:
        self.binary = binary
        self.features = features
        self._scores: list[float] = []

    def scores(self) -> list[float]:
        """f(x): the decision function, or else the log odds. They are worked out once."""
        self._scores = self._scores or self._ask_for_scores()
        return self._scores

    def _ask_for_scores(self) -> list[float]:
        self.binary.require_scores("a score")
        if self.binary.has("decision_function"):
            off, on = self.binary.scores(self.features)
            return bounded(list(map(sub, on, off)))
        return list(map(log_odds, *self.binary.probabilities(self.features)))

    def decisions(self) -> list[int]:
        """1 where f(x) ≥ 0. A model without scores decides for itself."""
        if self.binary.has_scores:
            return [int(score >= 0) for score in self.scores()]
        return self.binary.choices(self.features)

    def probabilities(self) -> list[float]:
        """P(1∣x)."""
        return self.binary.probabilities(self.features)[1]

    def chances(self) -> list[Fraction]:
        """P(1∣x) to decide on. Where it is a rounded σ(f), it is taken from f, which says more."""
        if not self.binary.has("decision_function"):
            return list(map(Fraction, self.probabilities()))
        if self.binary.built_in:
            return list(map(chance_of, self.scores()))
        return [
            chance_of(score) if abs(float_sigmoid(score) - on) < SAME_PROBABILITY else Fraction(on)
            for score, on in zip(self.scores(), self.probabilities())
        ]


Question = Callable[[Answers], Sequence[Item]]
"""A method of `Answers`."""


def ask(
    binaries: Sequence[Fitted], question: Question[Item], features: Features
) -> list[Sequence[Item]]:
    """For each model, its answer in each row."""
    return [question(Answers(binary, features)) for binary in binaries]


def ask_by_row(
    binaries: Sequence[Fitted], question: Question[Item], features: Features
) -> list[Sequence[Item]]:
    """For each row, the answer of each model, of which there may be none."""
    return list(zip(*ask(binaries, question, features))) or [()] * len(features)
