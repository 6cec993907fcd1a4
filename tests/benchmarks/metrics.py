"""Every metric beside its fastest peer."""

import inspect
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import NamedTuple

import fairlearn.metrics as fairlearn
import numpy as np
from imblearn.metrics import geometric_mean_score
from scipy import stats
from sklearn import metrics as sklearn
from sklearn.calibration import calibration_curve
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint

import refmlc
from tests.benchmarks import data
from tests.benchmarks.timing import duration, fresh, race, ratio

# The inputs whose times on 100,000-row arrays are summed up as one range.
OF_LABELS = {
    data.binary,
    data.multiclass,
    data.named_classes,
    data.with_costs,
    data.multilabel,
    data.hundred_classes,
    data.thousand_classes,
    data.float_classes,
    data.signs,
}
OF_SCORES = {
    data.scores,
    data.tied_scores,
    data.two_scores,
    data.f1_of_scores,
    data.probabilities,
    data.class_probabilities,
    data.label_scores,
    data.label_probabilities,
    data.graded_scores,
}


class Work(NamedTuple):
    name: str
    generate: Callable
    peer: Callable | None
    options: dict = {}  # noqa: RUF012

    @property
    def ours(self):
        return partial(getattr(refmlc, self.name), **self.options)

    @property
    def theirs(self):
        shared = {key: value for key, value in self.options.items() if accepts(self.peer, key)}
        return partial(self.peer, **shared)

    @property
    def title(self):
        options = [str(value) for key, value in self.options.items() if key != "zero_division"]
        return ", ".join([f"`{self.name}`", self.generate.__name__.replace("_", " "), *options])


def accepts(function, keyword):
    return keyword in inspect.signature(function).parameters


def by_sensitive_feature(metric):
    def peer(y_true, y_pred, groups, sample_weight=None):
        return metric(y_true, y_pred, sensitive_features=groups, sample_weight=sample_weight)

    return peer


def metric_frame(metric):
    def peer(y_true, y_pred, groups, sample_weight=None):
        parameters = None if sample_weight is None else {"sample_weight": sample_weight}
        return fairlearn.MetricFrame(
            metrics=metric,
            y_true=y_true,
            y_pred=y_pred,
            sensitive_features=groups,
            sample_params=parameters,
        ).by_group

    return peer


def expected_cost(y_true, y_pred, costs, sample_weight=None):
    matrix = sklearn.confusion_matrix(y_true, y_pred, sample_weight=sample_weight)
    return np.sum(matrix * costs) / matrix.sum()


def trapezoids(y_true, y_score, sample_weight=None):
    curve = sklearn.precision_recall_curve(y_true, y_score, sample_weight=sample_weight)
    return sklearn.auc(curve[1], curve[0])


def by_cell(metric):
    def peer(y_true, y_prob):
        return metric(np.ravel(y_true), np.ravel(y_prob))

    return peer


def by_frame(summary):
    def peer(_, *data, sample_weight=None):
        return summary(metric_frame(sklearn.accuracy_score)(*data, sample_weight))

    return peer


def by_column(metric):
    def peer(y_true, y_pred, sample_weight=None):
        columns = zip(np.transpose(y_true), np.transpose(y_pred))
        return np.mean([metric(*pair, sample_weight=sample_weight) for pair in columns])

    return peer


def f1_at_thresholds(_, y_true, y_score, sample_weight=None):
    _, fp, fn, tp, _ = sklearn.confusion_matrix_at_thresholds(
        y_true, y_score, sample_weight=sample_weight
    )
    return 2 * tp / (2 * tp + fp + fn)


def delong(y_true, *scores):
    """By midranks, which is the quickest way with SciPy."""
    y, variance = np.asarray(y_true) == 1, 0
    s = np.asarray(scores)
    ranks, signs = stats.rankdata(s, axis=1), [1, -1][: len(s)]
    for own in ~y, y:
        shares = np.dot(signs, ranks[:, own] - stats.rankdata(s[:, own], axis=1)) / (~own).sum()
        variance += shares.var(ddof=1) / own.sum()
    if len(s) == 1:
        return stats.norm.interval(0.95, shares.mean(), np.sqrt(variance))
    return 2 * stats.norm.sf(abs(shares.mean()) / np.sqrt(variance))


def mcnemar_of_rows(y_true, pred_a, pred_b, method="exact"):
    table = sklearn.confusion_matrix(np.equal(y_true, pred_a), np.equal(y_true, pred_b))
    return mcnemar(table, exact=method == "exact")


def averaged(average):
    return {"average": average, "zero_division": 0}


# Where no peer has the metric, the peer is the call that it would be computed from.
counts = sklearn.confusion_matrix
ten_bins = partial(calibration_curve, n_bins=10)
WORK = [
    Work("accuracy", data.binary, sklearn.accuracy_score),
    Work("accuracy", data.named_classes, sklearn.accuracy_score),
    Work("error_rate", data.multiclass, sklearn.zero_one_loss),
    Work("balanced_accuracy", data.multiclass, sklearn.balanced_accuracy_score),
    Work("binary_counts", data.binary, counts),
    Work("confusion_matrix", data.multiclass, counts),
    Work("label_counts", data.multilabel, sklearn.multilabel_confusion_matrix),
    Work("asymmetric_loss", data.binary, counts),
    Work("expected_cost", data.with_costs, expected_cost),
    Work("precision", data.binary, sklearn.precision_score),
    Work("recall", data.binary, sklearn.recall_score),
    Work("false_positive_rate", data.binary, counts),
    Work("false_negative_rate", data.binary, counts),
    Work("false_discovery_rate", data.binary, counts),
    Work("specificity", data.binary, counts),
    Work("negative_predictive_value", data.binary, counts),
    *(
        Work(name, data.binary, counts, {"zero_division": 0})
        for name in ("false_omission_rate", "informedness", "markedness", "diagnostic_odds_ratio")
    ),
    Work("geometric_mean", data.multiclass, geometric_mean_score),
    *(
        Work(name, data.multilabel, by_column(peer), averaged("macro"))
        for name, peer in [
            ("balanced_accuracy", sklearn.balanced_accuracy_score),
            ("matthews_correlation", sklearn.matthews_corrcoef),
        ]
    ),
    Work("selection_rate", data.binary, counts),
    Work("f1_score", data.binary, sklearn.f1_score),
    Work("f1_score", data.multiclass, sklearn.f1_score, averaged("macro")),
    Work("f1_score", data.multilabel, sklearn.f1_score, averaged("micro")),
    Work("f1_score", data.multilabel, sklearn.f1_score, averaged("macro")),
    Work("f1_score", data.multilabel, sklearn.f1_score, averaged("samples")),
    Work("fbeta_score", data.binary, sklearn.fbeta_score, {"beta": 2}),
    Work("jaccard_score", data.multiclass, sklearn.jaccard_score, averaged("weighted")),
    Work(
        "classification_report",
        data.multiclass,
        sklearn.classification_report,
        {"zero_division": 0},
    ),
    Work("matthews_correlation", data.multiclass, sklearn.matthews_corrcoef),
    Work("cohen_kappa", data.multiclass, sklearn.cohen_kappa_score, {"weights": "quadratic"}),
    Work("likelihood_ratios", data.binary, sklearn.class_likelihood_ratios),
    Work("hamming_loss", data.multilabel, sklearn.hamming_loss),
    Work("per_label_error", data.multilabel, sklearn.multilabel_confusion_matrix),
    Work("subset_accuracy", data.multilabel, sklearn.accuracy_score),
    Work("label_cardinality", data.label_sets, None),
    Work("label_density", data.label_sets, None),
    Work("label_lift", data.label_pair, None),
    Work("roc_curve", data.scores, sklearn.roc_curve),
    Work("precision_recall_curve", data.scores, sklearn.precision_recall_curve),
    Work("det_curve", data.scores, sklearn.det_curve),
    Work("best_threshold", data.scores, sklearn.roc_curve),
    Work("metric_at_thresholds", data.f1_of_scores, f1_at_thresholds),
    Work(
        "operating_point",
        data.scores,
        sklearn.precision_recall_curve,
        {"maximize": "precision", "at_least": {"recall": 0.5}},
    ),
    Work("equal_error_rate", data.scores, sklearn.roc_curve),
    Work("wilson_interval", data.successes, partial(proportion_confint, method="wilson")),
    Work("auroc_interval", data.scores, delong),
    Work("delong_test", data.two_scores, delong),
    *(
        Work("mcnemar_test", data.two_predictions, mcnemar_of_rows, {"method": method})
        for method in ("exact", "corrected")
    ),
    Work("auroc", data.tied_scores, sklearn.roc_auc_score),
    Work("auroc", data.scores, sklearn.roc_auc_score),
    Work("auroc", data.class_probabilities, sklearn.roc_auc_score, {"multi_class": "ovr"}),
    Work("auroc", data.class_probabilities, sklearn.roc_auc_score, {"multi_class": "ovo"}),
    Work("auroc", data.label_scores, sklearn.roc_auc_score, averaged("macro")),
    Work("average_precision", data.scores, sklearn.average_precision_score),
    Work(
        "average_precision",
        data.label_scores,
        sklearn.average_precision_score,
        averaged("macro"),
    ),
    Work("auroc", data.scores, sklearn.roc_auc_score, {"max_fpr": 0.1}),
    Work("auroc", data.probabilities, sklearn.roc_auc_score, {"thresholds": 11}),
    *(
        Work("precision_recall_area", data.scores, trapezoids, {"rule": rule})
        for rule in ("trapezoid", "interpolated", "davis-goadrich")
    ),
    Work("log_loss", data.label_probabilities, by_cell(sklearn.log_loss)),
    Work("brier_score", data.label_probabilities, by_cell(sklearn.brier_score_loss)),
    Work("log_loss", data.probabilities, sklearn.log_loss),
    Work("log_loss", data.class_probabilities, sklearn.log_loss),
    Work("brier_score", data.probabilities, sklearn.brier_score_loss),
    Work("brier_score", data.class_probabilities, sklearn.brier_score_loss),
    Work("hinge_loss", data.scores, sklearn.hinge_loss),
    Work("hinge_loss", data.class_probabilities, sklearn.hinge_loss),
    Work("top_k_accuracy", data.class_probabilities, sklearn.top_k_accuracy_score),
    Work(
        "top_k_accuracy",
        data.class_probabilities,
        sklearn.top_k_accuracy_score,
        {"average": "macro"},
    ),
    Work("reliability_curve", data.probabilities, ten_bins),
    Work("calibration_error", data.probabilities, ten_bins),
    Work("calibration_error", data.probabilities, ten_bins, {"strategy": "quantile"}),
    Work("one_error", data.label_scores, sklearn.coverage_error),
    Work("coverage_error", data.label_scores, sklearn.coverage_error),
    Work("ranking_loss", data.label_scores, sklearn.label_ranking_loss),
    Work(
        "ranking_average_precision",
        data.label_scores,
        sklearn.label_ranking_average_precision_score,
    ),
    Work("ndcg", data.label_scores, sklearn.ndcg_score),
    Work("ndcg", data.graded_scores, sklearn.ndcg_score),
    *(
        Work(name, data.label_scores, sklearn.ndcg_score, {"k": 5})
        for name in ("precision_at_k", "recall_at_k", "average_precision_at_k", "reciprocal_rank")
    ),
    Work("worst_group_error", data.grouped, metric_frame(sklearn.zero_one_loss)),
    Work(
        "worst_group_balanced_error",
        data.grouped,
        metric_frame(sklearn.balanced_accuracy_score),
    ),
    Work(
        "demographic_parity_gap",
        data.grouped,
        by_sensitive_feature(fairlearn.demographic_parity_difference),
    ),
    Work(
        "equal_opportunity_gap",
        data.grouped,
        by_sensitive_feature(fairlearn.equal_opportunity_difference),
    ),
    Work(
        "equalized_odds_gap",
        data.grouped,
        by_sensitive_feature(fairlearn.equalized_odds_difference),
    ),
    Work(
        "demographic_parity_ratio",
        data.grouped,
        by_sensitive_feature(fairlearn.demographic_parity_ratio),
    ),
    Work(
        "equalized_odds_ratio",
        data.grouped,
        by_sensitive_feature(fairlearn.equalized_odds_ratio),
        {"zero_division": 0},
    ),
    Work("by_group", data.accuracy_by_group, by_frame(lambda values: values)),
    Work("group_gap", data.accuracy_by_group, by_frame(lambda each: each.max() - each.min())),
    Work("group_ratio", data.accuracy_by_group, by_frame(lambda each: each.min() / each.max())),
]

# Labels of other kinds differ from the rows above only on long inputs.
LONG_WORK = [
    Work("accuracy", data.signs, sklearn.accuracy_score),
    Work("accuracy", data.thousand_classes, sklearn.accuracy_score),
    Work("confusion_matrix", data.hundred_classes, counts),
    Work("confusion_matrix", data.thousand_classes, counts),
    *(
        Work("f1_score", generate, sklearn.f1_score, averaged("macro"))
        for generate in (data.hundred_classes, data.thousand_classes, data.float_classes)
    ),
]

COLUMNS = {
    "20 rows": {"rows": 20},
    "1,000": {"rows": 1_000},
    "100,000": {"rows": 100_000},
    "20, weighted": {"rows": 20, "weighted": True},
    "1,000, weighted": {"rows": 1_000, "weighted": True},
    "100,000, weighted": {"rows": 100_000, "weighted": True},
    "20, arrays": {"rows": 20, "arrays": True},
    "1,000, arrays": {"rows": 1_000, "arrays": True},
    "100,000, arrays": {"rows": 100_000, "arrays": True},
}


# scikit-learn ranks labels in a loop over the rows, which takes minutes on 100,000.
LOOPING = {
    sklearn.label_ranking_loss,
    sklearn.label_ranking_average_precision_score,
    sklearn.ndcg_score,
}


def measured(work, rows, weighted=False, arrays=False):
    """Our time, and the peer's if it can do the same work. Neither, if we cannot."""
    # The weights are fractions, which an exact test of counts cannot take.
    takes_weights = accepts(getattr(refmlc, work.name), "sample_weight")
    if weighted and (not takes_weights or "exact" in work.options.values()):
        return []
    draw = fresh(work.generate, rows, weighted=weighted, arrays=arrays)
    if rows > 1_000:
        most_rounds = 3 if arrays and work.generate in OF_LABELS else 0
    else:
        most_rounds = 2 if weighted or arrays else 7 if rows == 20 else 3
    # scikit-learn takes no weights for one-vs-one.
    no_weights = weighted and (
        "ovo" in work.options.values() or not accepts(work.peer or len, "sample_weight")
    )
    if work.peer is None or no_weights or (rows > 1_000 and work.peer in LOOPING):
        return race([work.ours], draw, most_rounds)
    return race([work.ours, work.theirs], draw, most_rounds)


gains = defaultdict(list)
"""For each column of the table, each row's work and the peer's time over ours."""


def cell(work, column):
    match measured(work, **COLUMNS[column]):
        case [ours, peer]:
            gains[column].append((work, peer / ours))
            return ratio(peer, ours)
        case [ours]:
            return duration(ours)
    return ""


def table(chosen):
    gains.clear()
    long_columns = [column for column, how in COLUMNS.items() if how["rows"] > 1_000]
    for works, columns in (WORK, COLUMNS), (LONG_WORK, long_columns):
        for work in works:
            if chosen(work.name):
                cells = {column: cell(work, column) for column in columns}
                yield {"Metric": work.title} | dict.fromkeys(COLUMNS, "") | cells


def summary():
    """The figures that the docs quote from the table, by their markers."""

    def of(column, summarize, inputs=None):
        chosen = [gain for work, gain in gains[column] if not inputs or work.generate in inputs]
        return ratio(summarize(chosen), 1)

    def span(inputs):
        return " to ".join(of("100,000, arrays", end, inputs) for end in (min, max))

    return {
        "median-at-20": of("20 rows", median),
        "median-at-1000": of("1,000", median),
        "slowest-on-lists": f"{of('20 rows', min)} at 20 rows and {of('1,000', min)} at 1,000",
        "label-arrays": span(OF_LABELS),
        "score-arrays": span(OF_SCORES),
    }
