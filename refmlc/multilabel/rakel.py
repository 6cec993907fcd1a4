"""RAkEL, random k-labelsets: a label powerset for each of several small subsets of the labels."""

import math
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from itertools import chain
from typing import Unpack

from refmlc.core.errors import InputError
from refmlc.core.inputs import Data, in_rows, read_flag, read_sequence, read_whole
from refmlc.learners.draws import Draw, read_seed, shuffled
from refmlc.learners.rows import Rows
from refmlc.learners.strategy import Training, options_read_by
from refmlc.learners.training import Trainer
from refmlc.linear.features import Features
from refmlc.multilabel.ensembles import Ensemble, Opinions
from refmlc.multilabel.label_sets import MOST_MEMBERS, Columns, LabelMatrix
from refmlc.multilabel.powerset import LabelPowersetModel, fit_label_powerset
from refmlc.multilabel.strategy import over_multiclass_models

USUAL_SIZE = 3


def disjoint_subsets(n_labels: int, size: int, draw: Draw) -> list[Columns]:
    """A random partition of the labels into subsets of one size, and one of what is left over."""
    return [tuple(sorted(part)) for part in in_rows(shuffled(range(n_labels), draw), size)]


def overlapping_subsets(n_labels: int, size: int, count: int, draw: Draw) -> list[Columns]:
    """`count` distinct random subsets of one size. The first of them cover every label."""
    labels = shuffled(range(n_labels), draw)
    starts = [*range(0, n_labels - size, size), n_labels - size]
    subsets = dict.fromkeys(tuple(sorted(labels[start : start + size])) for start in starts)
    while len(subsets) < count:
        subsets.setdefault(tuple(sorted(shuffled(labels, draw)[:size])))
    return list(subsets)


def _random_subsets(
    n_labels: int, size: object, overlapping: bool, n_subsets: object, draw: Draw
) -> list[Columns]:
    k = min(read_whole(USUAL_SIZE if size is None else size, "size", 1), n_labels)
    if not overlapping:
        if n_subsets is not None:
            raise InputError("n_subsets needs overlapping=True: size fixes it for disjoint subsets")
        return disjoint_subsets(n_labels, k, draw)
    fewest, most = math.ceil(n_labels / k), min(math.comb(n_labels, k), MOST_MEMBERS)
    wanted = min(2 * n_labels, most) if n_subsets is None else n_subsets
    return overlapping_subsets(n_labels, k, read_whole(wanted, "n_subsets", fewest, most), draw)


def _given_subsets(subsets: object, Y: LabelMatrix) -> list[Columns]:
    # The order within a subset means nothing, so here a set is as good as a list.
    given = [
        Y.read_labels([*subset] if isinstance(subset, Set) else subset, f"subsets[{at}]")
        for at, subset in enumerate(read_sequence(subsets, "subsets"))
    ]
    Y.require_every_label(chain.from_iterable(given), "subsets")
    return [tuple(sorted(subset)) for subset in given]


def read_subsets(
    Y: LabelMatrix,
    subsets: object,
    size: object,
    overlapping: object,
    n_subsets: object,
    draw: Draw,
) -> list[Columns]:
    """The subsets that were given, or else random ones."""
    overlap = read_flag(overlapping, "overlapping")
    if subsets is None:
        return _random_subsets(len(Y.labels), size, overlap, n_subsets, draw)
    if size is not None or n_subsets is not None:
        raise InputError("subsets already says what the subsets are; leave out size and n_subsets")
    return _given_subsets(subsets, Y)


@dataclass(frozen=True, repr=False)
class RakelModel(Ensemble):
    """A label powerset for each of `subsets`. Those that hold a label vote on it."""

    _subsets: Sequence[Columns]
    powersets: Sequence[LabelPowersetModel]

    @property
    def subsets(self) -> list[list[int]]:
        """The columns of Y that each powerset predicts."""
        return list(map(list, self._subsets))

    def _support(self, x: Features) -> Opinions:
        for subset, powerset in zip(self._subsets, self.powersets):
            yield from zip(subset, zip(*powerset.predict(x)))

    def _probabilities(self, x: Features) -> Opinions:
        for subset, powerset in zip(self._subsets, self.powersets):
            yield from zip(subset, zip(*powerset.predict_proba(x)))


def _reading_options(
    body: Callable[[Rows, LabelMatrix, Trainer, list[Columns]], RakelModel],
    X: Rows,
    Y: LabelMatrix,
    learner: Trainer,
    /,
    *,
    size: int | None = None,
    overlapping: bool = False,
    n_subsets: int | None = None,
    subsets: Data | None = None,
    seed: int = 0,
    **_: Unpack[Training],
) -> RakelModel:
    chosen = read_subsets(Y, subsets, size, overlapping, n_subsets, read_seed(seed))
    most_classes = min(2 ** max(map(len, chosen)), X.height)
    learner.expect(len(chosen), most_classes * (X.header.width + 4), X.height)
    return body(X, Y, learner, chosen)


@over_multiclass_models
@options_read_by(_reading_options)
def fit_rakel(X: Rows, Y: LabelMatrix, learner: Trainer, subsets: list[Columns]) -> RakelModel:
    """A powerset for each subset of `size` labels, 3 by default; ŷₗ = 1 on half of l's votes.

    size: the number of labels in a random subset.
    overlapping: whether random subsets may share labels. By default they are a partition.
    n_subsets: how many overlapping subsets to draw. By default 2L, or all that there are.
    subsets: lists of labels, by column name or position, in place of random ones.
    seed: chooses the random subsets.

    >>> X, Y = [[-2], [-1], [1], [2]], [[0, 1, 0], [0, 1, 0], [1, 0, 1], [1, 0, 1]]
    >>> fit_rakel(X, Y, subsets=[[0, 1], [1, 2]]).predict([[-3], [3]])
    [[0, 1, 0], [1, 0, 1]]

    Spec: multilabel.md#fit_rakel
    """
    powersets = [fit_label_powerset.body(X, Y.only(subset), learner) for subset in subsets]
    return RakelModel(X.header, Y.header, subsets, powersets)
