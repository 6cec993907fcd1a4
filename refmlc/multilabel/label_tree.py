"""Probabilistic label trees: a label is on only if each group that holds it has a label on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Unpack

from refmlc.core.inputs import Data
from refmlc.learners.draws import Draw, read_seed, shuffled
from refmlc.learners.fitted import Fitted, Part
from refmlc.learners.rows import Rows
from refmlc.learners.scores import HALF, by_row
from refmlc.learners.strategy import Training, needs_scores, options_read_by
from refmlc.learners.training import Trainer
from refmlc.learners.trees import Node, halved, read_tree
from refmlc.multilabel.label_sets import Columns, LabelMatrix
from refmlc.multilabel.strategy import MultilabelModel, over_binary_models


def read_nodes(tree: object, Y: LabelMatrix, draw: Draw) -> list[Node]:
    """The nodes of `tree`, or of a random balanced tree, from the top down."""
    if tree is None:
        drawn = shuffled(Y.labels, draw)
        return read_tree(halved(drawn), lambda _: drawn, len(drawn), pairs=False)
    return read_tree(tree, partial(Y.read_order, name="tree"), len(Y.labels), pairs=False)


@dataclass(frozen=True, repr=False)
class LabelTreeModel(MultilabelModel):
    """`models[v]` says whether a label of `nodes[v]` is on, given that one of its parent's is."""

    _nodes: Sequence[tuple[int | None, Columns]]
    binaries: Sequence[Fitted]

    @property
    def nodes(self) -> list[list[int]]:
        """The labels below each node, from the root down and from left to right."""
        return [list(labels) for _, labels in self._nodes]

    @property
    def models(self) -> list[Part]:
        """What the learner returned for each node."""
        return [binary.part for binary in self.binaries]

    def predict(self, X: Data) -> list[list[int]]:
        """The labels whose probability is at least one half."""
        return self._coded_like_Y([p >= HALF for p in row] for row in self._marginals(X))

    def predict_proba(self, X: Data) -> list[list[float]]:
        """The product along the path to each label, for each row."""
        return [list(map(float, row)) for row in self._marginals(X)]

    def _marginals(self, X: Data) -> Iterator[list[Fraction]]:
        x = self._inputs.read(X)
        for conditionals in by_row(model.fine_probabilities(x) for model in self.binaries):
            reached: list[Fraction] = []
            marginals = {}
            for (parent, labels), p in zip(self._nodes, conditionals):
                reached.append(p if parent is None else reached[parent] * p)
                if len(labels) == 1:
                    marginals[labels[0]] = reached[-1]
            yield [marginals[label] for label in sorted(marginals)]


def _reading_options(
    body: Callable[[Rows, LabelMatrix, Trainer, list[Node]], LabelTreeModel],
    X: Rows,
    Y: LabelMatrix,
    learner: Trainer,
    /,
    *,
    tree: Data | None = None,
    seed: int = 0,
    **_: Unpack[Training],
) -> LabelTreeModel:
    return body(X, Y, learner, read_nodes(tree, Y, read_seed(seed)))


@over_binary_models
@needs_scores("a label tree")
@options_read_by(_reading_options)
def fit_label_tree(X: Rows, Y: LabelMatrix, learner: Trainer, nodes: list[Node]) -> LabelTreeModel:
    """A binary model for each node of a tree; P(yₗ = 1∣x) = Π P(node∣parent, x) down to l.

    tree: nested lists that have each label once, by column name or position. By default, a
        random balanced tree of pairs.
    seed: chooses the random tree.

    >>> X, Y = [[-2], [-1], [1], [2]], [[0, 0, 1], [0, 0, 1], [1, 1, 0], [1, 1, 0]]
    >>> fit_label_tree(X, Y, tree=[[0, 1], 2]).predict([[-3], [3]])
    [[0, 0, 1], [1, 1, 0]]

    Spec: multilabel.md#fit_label_tree
    """
    any_on = [bytes(map(any, Y.only(labels).rows)) for _, labels in nodes]
    models = []
    for node, (parent, labels) in enumerate(nodes):
        rows = [row for row in range(X.height) if parent is None or any_on[parent][row]]
        targets = [any_on[node][row] for row in rows]
        models.append(learner(X.select(rows), targets, Y.only(labels).name))
    return LabelTreeModel(X.header, Y.header, [(*node,) for node in nodes], models)
