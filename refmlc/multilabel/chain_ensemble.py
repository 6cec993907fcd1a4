"""Ensembles of classifier chains, which average the order away."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Unpack

from refmlc.core.errors import InputError
from refmlc.core.inputs import Data, PlainNumber, read_choice, read_sequence, read_whole
from refmlc.learners.draws import Draw, read_seed, shuffled
from refmlc.learners.fitted import Fitted, Question
from refmlc.learners.rows import Rows
from refmlc.learners.strategy import Training, options_read_by
from refmlc.learners.training import Trainer
from refmlc.linear.features import Features
from refmlc.multilabel.chain import ClassifierChainModel, Passed, fit_classifier_chain
from refmlc.multilabel.ensembles import Ensemble, Opinions
from refmlc.multilabel.label_sets import MOST_MEMBERS, Columns, LabelMatrix, Positions
from refmlc.multilabel.strategy import over_binary_models

Combination = Literal["probability", "vote"]

USUAL_CHAINS = 10


def read_orders(
    orders: object, n_chains: object, Y: LabelMatrix, draw: Draw
) -> tuple[int, Iterable[Columns]]:
    """How many orders there are, and those that were given, or else random ones."""
    if orders is None:
        wanted = USUAL_CHAINS if n_chains is None else n_chains
        count = read_whole(wanted, "n_chains", 1, MOST_MEMBERS)
        return count, (Positions(shuffled(Y.labels, draw)) for _ in range(count))
    if n_chains is not None:
        raise InputError("orders already says how many chains there are; leave out n_chains")
    given = read_sequence(orders, "orders")
    return len(given), [Y.read_order(order, f"orders[{at}]") for at, order in enumerate(given)]


@dataclass(frozen=True, repr=False)
class ChainEnsembleModel(Ensemble):
    """Several chains, each of which follows its own predictions."""

    chains: Sequence[ClassifierChainModel]
    combine: Combination

    @property
    def orders(self) -> list[list[int]]:
        """The order of each chain."""
        return [chain.order for chain in self.chains]

    def _support(self, x: Features) -> Opinions:
        question = Fitted.decisions if self.combine == "vote" else Fitted.fine_probabilities
        return self._ask_each_chain(question, x)

    def _probabilities(self, x: Features) -> Opinions:
        return self._ask_each_chain(Fitted.probabilities, x)

    def _ask_each_chain(self, question: Question[PlainNumber], x: Features) -> Opinions:
        for chain in self.chains:
            yield from enumerate(chain.answers(question, x))


def _reading_options(
    body: Callable[
        [Rows, LabelMatrix, Trainer, Iterable[Columns], Combination, Passed], ChainEnsembleModel
    ],
    X: Rows,
    Y: LabelMatrix,
    learner: Trainer,
    /,
    *,
    n_chains: int | None = None,
    orders: Data | None = None,
    combine: Combination = "probability",
    pass_on: Passed = "labels",
    seed: int = 0,
    **_: Unpack[Training],
) -> ChainEnsembleModel:
    if read_choice(combine, "combine", ("probability", "vote")) == "probability":
        learner.require_scores("any combine but 'vote'")
    count, every_order = read_orders(orders, n_chains, Y, read_seed(seed))
    learner.expect(count * len(Y.labels), X.header.width + len(Y.labels), height=0)
    return body(X, Y, learner, every_order, combine, pass_on)


@over_binary_models
@options_read_by(_reading_options)
def fit_chain_ensemble(
    X: Rows,
    Y: LabelMatrix,
    learner: Trainer,
    orders: Iterable[Columns],
    combine: Combination,
    pass_on: Passed,
) -> ChainEnsembleModel:
    """M chains, ten by default; ŷₗ = 1 where their mean probability, or vote, is at least 1/2.

    n_chains: how many random orders to draw.
    orders: the order of each chain, in place of random ones.
    combine: what is averaged: each chain's "probability", or its "vote".
    pass_on: what a link hands to the later ones in prediction: "labels", its 0 or 1, or
        "probabilities". They are trained on the true labels either way.
    seed: chooses the random orders.

    >>> X, Y = [[-2], [-1], [1], [2]], [[0, 1], [0, 1], [1, 0], [1, 0]]
    >>> fit_chain_ensemble(X, Y, orders=[[0, 1], [1, 0]], combine="vote").predict([[-3], [3]])
    [[0, 1], [1, 0]]

    Spec: multilabel.md#fit_chain_ensemble
    """
    chains = [
        fit_classifier_chain.body(X, Y, learner, order=order, pass_on=pass_on) for order in orders
    ]
    return ChainEnsembleModel(X.header, Y.header, chains, combine)
