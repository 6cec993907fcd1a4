"""Nested dichotomies: a tree of binary models, with a class at each leaf."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from refmlc.core.errors import InputError
from refmlc.core.inputs import Data, Label, common_scale, plain, read_label, read_sequence
from refmlc.core.inputs.sequences import is_collection, show
from refmlc.linear import fit_logistic
from refmlc.multiclass.answers import Answers
from refmlc.multiclass.draws import read_seed, shuffled
from refmlc.multiclass.splits import Reduction, Split, read_classes
from refmlc.multiclass.training import Executor, Learner, Progress, read_training


def balanced_splits(classes: Sequence[int]) -> list[Split]:
    """Cut the classes in half, and each half again.

    >>> balanced_splits([2, 0, 1])
    [Split(negative=(2,), positive=(0, 1)), Split(negative=(0,), positive=(1,))]
    """
    if len(classes) == 1:
        return []
    left, right = tuple(classes[: len(classes) // 2]), tuple(classes[len(classes) // 2 :])
    return [Split(left, right), *balanced_splits(left), *balanced_splits(right)]


def leaf_probabilities(
    splits: Sequence[Split], chances: Sequence[Fraction]
) -> tuple[list[int], int]:
    """For each class, the product of the branches that lead to it, over one denominator.

    >>> leaf_probabilities(balanced_splits([0, 1, 2]), [Fraction(1, 2), Fraction(1, 4)])
    ([8, 6, 2], 16)
    """
    scaled, one = common_scale(chances)
    paths: list[list[int]] = [[] for _ in range(len(splits) + 1)]
    for split, chance in zip(splits, scaled):
        for side, probability in zip(split, (one - chance, chance)):
            for k in side:
                paths[k].append(probability)
    depth = max(map(len, paths))
    return [math.prod(path) * one ** (depth - len(path)) for path in paths], one**depth


def read_tree(tree: object, classes: Sequence[Label]) -> list[Split]:
    """The splits of nested pairs of labels, each before those below it."""
    unused = {label: k for k, label in enumerate(classes)}
    leaves: list[int] = []
    cuts: list[list[int]] = []  # How many leaves lie before, between and after a pair's sides.
    # A stack, since a lopsided tree is deeper than recursion allows. Each item is a node, and
    # the cuts of the pairs whose current side ends with that node.
    stack: list[tuple[object, list[list[int]]]] = [(tree, [])]
    while stack:
        node, ending = stack.pop()
        if is_collection(plain(node)):
            left, right = _read_pair(node, room=len(classes) - 1 - len(cuts))
            cuts.append([len(leaves)])
            stack += [(right, [*ending, cuts[-1]]), (left, [cuts[-1]])]
            continue
        if (label := read_label(node, "a leaf of tree")) not in unused:
            raise InputError(f"tree has {show(label)} twice, or it is not a class of y")
        leaves.append(unused.pop(label))
        for cut in ending:
            cut.append(len(leaves))
    if unused:
        raise InputError(f"tree lacks {show([*unused])}, which y has")
    return [Split(tuple(leaves[a:b]), tuple(leaves[b:c])) for a, b, c in cuts]


def _read_pair(node: object, room: int) -> list[object]:
    sides = read_sequence(node, "a branch of tree")
    if len(sides) != 2:
        raise InputError(f"tree must be made of pairs, but has {show(sides)}")
    if not room:
        raise InputError("tree has more leaves than y has classes")
    return sides


@dataclass(frozen=True, repr=False)
class NestedDichotomyModel(Reduction):
    """`models[j]` chooses between the two sides of `splits[j]`, which hold indices of `classes`."""

    splits: tuple[Split, ...]

    def predict(self, X: Data) -> list[Label]:
        """The most probable class; among equals, the first."""
        return [self._first_best(row) for row, _ in self._leaves(X)]

    def predict_proba(self, X: Data) -> list[list[float]]:
        """The product along the path to each class, for each row."""
        return [[leaf / one for leaf in row] for row, one in self._leaves(X)]

    def _leaves(self, X: Data) -> Iterator[tuple[list[int], int]]:
        return (leaf_probabilities(self.splits, row) for row in self._ask(Answers.chances, X))


def fit_nested_dichotomy(
    X: Data,
    y: Data,
    *,
    tree: Data | None = None,
    seed: int = 0,
    learner: Learner = fit_logistic,
    sample_weight: Data | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> NestedDichotomyModel:
    """K − 1 binary models in a tree; P(k∣x) = Π P(branch∣x) over the branches that lead to k.

    >>> X, y = [[0], [1], [4], [5], [8], [9]], ["low", "low", "mid", "mid", "top", "top"]
    >>> fit_nested_dichotomy(X, y, tree=("low", ("mid", "top"))).predict([[0], [4], [9]])
    ['low', 'mid', 'top']

    Spec: multiclass.md#fit_nested_dichotomy
    """
    draw = read_seed(seed)
    task = read_classes(y, read_training(X, learner, sample_weight, executor, progress))
    if tree is None:
        splits = balanced_splits(shuffled(range(len(task.classes)), draw))
    else:
        splits = read_tree(tree, task.classes)
    return NestedDichotomyModel(*task.fit(splits, "a nested dichotomy"), tuple(splits))
