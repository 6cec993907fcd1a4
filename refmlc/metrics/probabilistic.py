"""The mean loss of predicted probabilities and margins."""

import math
from collections.abc import Iterable

from refmlc.core.inputs import (
    Data,
    Label,
    PlainNumber,
    Scalar,
    read_choice,
    read_whole,
)
from refmlc.core.number import Real, real
from refmlc.core.rounding import Value
from refmlc.metrics.shared.averaging import Averaged, list_of, mean_of, weighted_equally
from refmlc.metrics.shared.columns import Column, maximum, mean
from refmlc.metrics.shared.forecasts import read_forecasts
from refmlc.metrics.shared.logs import mean_of_logs
from refmlc.metrics.shared.margins import true_and_best_other
from refmlc.metrics.shared.measure import Measure, Symbols, in_floats_only, metric
from refmlc.metrics.shared.ranks import Scores, count_at_least
from refmlc.metrics.shared.scored import (
    COLUMN_HELP,
    ClassScores,
    read_class_scores,
    read_single_label_scores,
)
from refmlc.metrics.shared.signatures import ByClass, TopK, Typed


def _on_probabilities(
    measure: Measure,
    y_true: Data,
    y_prob: Data,
    *,
    labels: Data | None = None,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
) -> Value:
    return measure.of(read_forecasts(y_true, y_prob, labels, pos_label, sample_weight))


@in_floats_only
@metric(_on_probabilities, explain=COLUMN_HELP)
def log_loss(probability_of_true_class: Column) -> Real:
    """The mean of −log p, where p is the probability given to the true class. Nothing is clipped.

    `y_prob` holds the probability of the positive class, or a row of K probabilities. For label
    sets it holds the probability of each label, and the mean is over the N·L cells.

    >>> log_loss([1, 0], [1e-30, 0.5])
    34.88534998519066

    Spec: probabilities.md#log_loss
    """
    return -mean_of_logs(probability_of_true_class)


@metric(_on_probabilities, explain=COLUMN_HELP)
def brier_score(one_hot: list[Column], p: Iterable[Column]) -> Real:
    """The mean of (p − y)² for two classes, and of Σₖ (pₖ − [y = k])² for more.

    For label sets it is the mean of (p − y)² over the N·L cells.

    >>> brier_score([1, 0], [0.75, 0.5])
    0.15625

    Spec: probabilities.md#brier_score
    """
    error_by_class = [mean((p_k - y_k) ** 2) for p_k, y_k in zip(p, one_hot)]
    n_classes = len(error_by_class)
    error = sum(error_by_class, real(0))
    return error / 2 if n_classes == 2 else error  # Two classes count it twice.


def _on_margins(
    measure: Measure,
    y_true: Data,
    y_score: Data,
    *,
    labels: Data | None = None,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
) -> Value:
    data = read_single_label_scores(y_true, y_score, labels, pos_label, sample_weight)
    if (scores := true_and_best_other(data)) is None:
        return real(math.inf)
    return measure.of(Symbols(score_of_true_class=scores[0], best_other_score=scores[1]))


@metric(_on_margins, explain=COLUMN_HELP)
def hinge_loss(score_of_true_class: Column, best_other_score: Column) -> Real:
    """The mean of max(0, 1 − margin). The margin is y·f, or the true class's lead over its rivals.

    >>> hinge_loss([1, 1, -1], [2, 0.5, 1])
    0.8333333333333334

    Spec: probabilities.md#hinge_loss
    """
    margin = score_of_true_class - best_other_score
    return mean(maximum(0, 1 - margin))


def _on_class_scores(
    measure: Measure,
    y_true: Data,
    y_score: Data,
    *,
    k: int = 2,
    average: ByClass | None = "micro",
    labels: Data | None = None,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
) -> Averaged:
    measure, places = measure.given(zero_division), read_whole(k, "k", 1)
    read_choice(average, "average", ("micro", "macro", "weighted", None))
    data = read_class_scores(y_true, y_score, labels, sample_weight)
    if average in ("micro", "weighted"):  # Weighing each class by its rows gives the same mean.
        return measure.of(_top_k_symbols(data, places))
    by_class = ((label, _top_k_symbols(rows, places)) for label, rows in data.by_true_class())
    classes = weighted_equally(by_class)
    return mean_of(measure, classes) if average == "macro" else list_of(measure, classes)


def _top_k_symbols(rows: ClassScores, k: int) -> Symbols:
    return Symbols(scores=rows, score_of_true_class=rows.of_true_class(), k=k)


@Typed[TopK]()
@metric(
    _on_class_scores,
    undefined_when="it is not in y_true",
    explain={
        "k": "how many of the best scored classes count as right.",
        "average": """"micro" and "weighted" are the share of all rows. None lists the share of
        each true class's rows, and "macro" is the mean of those.""",
        "labels": "the class of each column. By default, the columns' names or the sorted classes.",
    },
)
def top_k_accuracy(scores: Scores, score_of_true_class: list[PlainNumber], k: Real) -> Real:
    """Share of the rows whose true class is among the k best scored. A tie counts against it.

    >>> top_k_accuracy([0, 1, 2], [[3, 2, 1], [3, 2, 1], [3, 2, 2]], k=2)
    0.6666666666666666

    Spec: probabilities.md#top_k_accuracy
    """
    rank = count_at_least(score_of_true_class, scores)
    return mean(rank <= k)
