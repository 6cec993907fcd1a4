"""Models that end in one binary model for each label."""

from collections.abc import Sequence
from dataclasses import dataclass

from refmlc.core.inputs import Data
from refmlc.core.inputs.sequences import Item
from refmlc.linear.features import Features
from refmlc.multiclass.answers import Answers, Question, ask
from refmlc.multiclass.fitted import Fitted
from refmlc.multilabel.tagging import Tagger, transposed


@dataclass(frozen=True, repr=False)
class LabelwiseModel(Tagger):
    """A binary model for each label. They see x, unless a subclass shows them more."""

    binaries: tuple[Fitted, ...]

    @property
    def models(self) -> list[object]:
        """What the learner returned for each label, in column order."""
        return [binary.model for binary in self.binaries]

    def decision_function(self, X: Data) -> list[list[float]]:
        """The score of each label's model, for each row."""
        return transposed(self.answers(Answers.scores, self._read(X)))

    def predict(self, X: Data) -> list[list[int]]:
        """The labels whose score is at least 0."""
        return self._written(zip(*self.answers(Answers.decisions, self._read(X))))

    def predict_proba(self, X: Data) -> list[list[float]]:
        """The probability that each label's model gives, for each row."""
        return transposed(self.answers(Answers.probabilities, self._read(X)))

    def answers(self, question: Question[Item], features: Features) -> list[Sequence[Item]]:
        """For each label, its model's answer in each row."""
        return ask(self.binaries, question, features)
