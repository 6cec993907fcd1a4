"""Nested dichotomies: a tree of binary models, with a class at each leaf."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import NamedTuple, Unpack

from refmlc.core.errors import InputError
from refmlc.core.inputs import Data, Label, read_label
from refmlc.core.inputs.sequences import show
from refmlc.learners.draws import Draw, read_seed, shuffled
from refmlc.learners.fitted import Fitted
from refmlc.learners.rows import Rows
from refmlc.learners.strategy import Training, needs_scores, options_read_by
from refmlc.learners.training import Trainer
from refmlc.learners.trees import halved, read_tree
from refmlc.multiclass.reduction import Reduction, classes_in, multiclass_strategy, rows_by_class

Sides = tuple[tuple[int, ...], tuple[int, ...]]


class Split(NamedTuple):
    """Two groups of classes, by their index."""

    negative: tuple[int, ...]
    positive: tuple[int, ...]


def leaf_probabilities(splits: Sequence[Sides], positives: Sequence[Fraction]) -> list[Fraction]:
    """For each class, the product of the branches that lead to it. A split follows its parent.

    >>> splits = [((0,), (1, 2)), ((1,), (2,))]
    >>> list(map(float, leaf_probabilities(splits, [Fraction(1, 2), Fraction(1, 4)])))
    [0.5, 0.375, 0.125]
    """
    probability = [Fraction(1)] * (len(splits) + 1)
    for (negative, positive), p in zip(splits, positives):
        reached = probability[negative[0]]
        for side, product in ((negative, reached * (1 - p)), (positive, reached * p)):
            for k in side:
                probability[k] = product
    return probability


def read_splits(tree: object, classes: Sequence[Label], draw: Draw) -> list[Sides]:
    """The two sides of each pair in `tree`, or in a random balanced tree, from the top down."""
    n_classes = len(classes)
    number = partial(_number_leaves, range(n_classes) if tree is None else classes)
    given = halved(shuffled(range(n_classes), draw)) if tree is None else tree
    sides: dict[int, list[tuple[int, ...]]] = {}
    for parent, leaves in read_tree(given, number, n_classes, pairs=True):
        if parent is not None:
            sides.setdefault(parent, []).append(leaves)
    return [(negative, positive) for negative, positive in sides.values()]


def _number_leaves(classes: Sequence[Label], leaves: list[object]) -> list[int]:
    unused = {label: k for k, label in enumerate(classes)}
    numbers = []
    for leaf in leaves:
        if (label := read_label(leaf, "a leaf of tree")) not in unused:
            raise InputError(f"tree has {show(label)} twice, or it is not a class of y")
        numbers.append(unused.pop(label))
    if unused:
        raise InputError(f"tree lacks {show([*unused])}, which y has")
    return numbers


@dataclass(frozen=True, repr=False)
class NestedDichotomyModel(Reduction):
    """`models[j]` chooses between the two sides of `splits[j]`."""

    _splits: Sequence[Sides]

    @property
    def splits(self) -> tuple[Split, ...]:
        """The two sides of each cut, as indices of `classes`."""
        return tuple(Split(*sides) for sides in self._splits)

    def predict(self, X: Data) -> list[Label]:
        """The most probable class; among equals, the first."""
        return [self._classes[row.index(max(row))] for row in self._leaves(X)]

    def predict_proba(self, X: Data) -> list[list[float]]:
        """The product along the path to each class, for each row."""
        return [list(map(float, row)) for row in self._leaves(X)]

    def _leaves(self, X: Data) -> Iterator[list[Fraction]]:
        rows = self._ask_each_model(Fitted.fine_probabilities, X)
        return (leaf_probabilities(self._splits, positives) for positives in rows)


def _reading_options(
    body: Callable[[Rows, list[Label], Trainer, list[Sides]], NestedDichotomyModel],
    X: Rows,
    y: list[Label],
    learner: Trainer,
    /,
    *,
    tree: Data | None = None,
    seed: int = 0,
    **_: Unpack[Training],
) -> NestedDichotomyModel:
    return body(X, y, learner, read_splits(tree, classes_in(y), read_seed(seed)))


@multiclass_strategy
@needs_scores("a nested dichotomy")
@options_read_by(_reading_options)
def fit_nested_dichotomy(
    X: Rows, y: list[Label], learner: Trainer, splits: list[Sides]
) -> NestedDichotomyModel:
    """K − 1 binary models in a tree; P(k∣x) = Π P(branch∣x) over the branches that lead to k.

    tree: nested pairs that name each class once. By default, a random balanced tree.
    seed: chooses the random tree.

    >>> X, y = [[0], [1], [4], [5], [8], [9]], ["low", "low", "mid", "mid", "top", "top"]
    >>> fit_nested_dichotomy(X, y, tree=("low", ("mid", "top"))).predict([[0], [4], [9]])
    ['low', 'mid', 'top']

    Spec: multiclass.md#fit_nested_dichotomy
    """
    classes, rows_of = classes_in(y), rows_by_class(y)
    models = []
    for negative, positive in splits:
        rows = sorted(row for k in negative + positive for row in rows_of[classes[k]])
        chosen = {classes[k] for k in positive}
        models.append(learner(X.select(rows), [y[row] in chosen for row in rows]))
    return NestedDichotomyModel(X.header, classes, models, splits)
