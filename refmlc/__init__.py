"""The reference that settles what a classifier or a metric should have returned."""

from refmlc import linear, multiclass, multilabel
from refmlc.core.errors import ConvergenceError, InputError, SeparationError, UndefinedError
from refmlc.formulas.activations import log_sigmoid, log_softmax, log_sum_exp, sigmoid, softmax
from refmlc.formulas.decisions import apply_threshold, argmax, bayes_threshold, linear_score
from refmlc.formulas.generalization import flip_labels, generalization_error, importance_weights
from refmlc.formulas.gradients import Gradient, logistic_gradient, softmax_gradient
from refmlc.formulas.joints import chain_rule_joint, independent_joint, powerset_size
from refmlc.formulas.losses import cross_entropy, logistic_loss, mean_cross_entropy
from refmlc.linear import *  # noqa: F403
from refmlc.metrics.accuracy import (
    accuracy,
    asymmetric_loss,
    balanced_accuracy,
    error_rate,
    expected_cost,
)
from refmlc.metrics.agreement import (
    LikelihoodRatios,
    cohen_kappa,
    likelihood_ratios,
    matthews_correlation,
)
from refmlc.metrics.areas import auroc, average_precision
from refmlc.metrics.calibration import ReliabilityCurve, calibration_error, reliability_curve
from refmlc.metrics.confusion import BinaryCounts, binary_counts, confusion_matrix, label_counts
from refmlc.metrics.curves import (
    DetCurve,
    PrecisionRecallCurve,
    RocCurve,
    best_threshold,
    det_curve,
    precision_recall_curve,
    roc_curve,
)
from refmlc.metrics.fairness import (
    demographic_parity_gap,
    demographic_parity_ratio,
    equal_opportunity_gap,
    equalized_odds_gap,
    equalized_odds_ratio,
    worst_group_balanced_error,
    worst_group_error,
)
from refmlc.metrics.groups import by_group
from refmlc.metrics.multilabel import (
    hamming_loss,
    label_cardinality,
    label_density,
    label_lift,
    per_label_error,
    subset_accuracy,
)
from refmlc.metrics.probabilistic import brier_score, hinge_loss, log_loss, top_k_accuracy
from refmlc.metrics.ranking import (
    coverage_error,
    ndcg,
    one_error,
    ranking_average_precision,
    ranking_loss,
)
from refmlc.metrics.rates import (
    f1_score,
    false_discovery_rate,
    false_negative_rate,
    false_positive_rate,
    fbeta_score,
    jaccard_score,
    negative_predictive_value,
    precision,
    recall,
    selection_rate,
    specificity,
)
from refmlc.metrics.report import ClassificationReport, ReportRow, classification_report
from refmlc.multiclass import *  # noqa: F403
from refmlc.multilabel import *  # noqa: F403

__version__ = "0.1.0"

__all__ = [
    "BinaryCounts",
    "ClassificationReport",
    "ConvergenceError",
    "DetCurve",
    "Gradient",
    "InputError",
    "LikelihoodRatios",
    "PrecisionRecallCurve",
    "ReliabilityCurve",
    "ReportRow",
    "RocCurve",
    "SeparationError",
    "UndefinedError",
    "accuracy",
    "apply_threshold",
    "argmax",
    "asymmetric_loss",
    "auroc",
    "average_precision",
    "balanced_accuracy",
    "bayes_threshold",
    "best_threshold",
    "binary_counts",
    "brier_score",
    "by_group",
    "calibration_error",
    "chain_rule_joint",
    "classification_report",
    "cohen_kappa",
    "confusion_matrix",
    "coverage_error",
    "cross_entropy",
    "demographic_parity_gap",
    "demographic_parity_ratio",
    "det_curve",
    "equal_opportunity_gap",
    "equalized_odds_gap",
    "equalized_odds_ratio",
    "error_rate",
    "expected_cost",
    "f1_score",
    "false_discovery_rate",
    "false_negative_rate",
    "false_positive_rate",
    "fbeta_score",
    "flip_labels",
    "generalization_error",
    "hamming_loss",
    "hinge_loss",
    "importance_weights",
    "independent_joint",
    "jaccard_score",
    "label_cardinality",
    "label_counts",
    "label_density",
    "label_lift",
    "likelihood_ratios",
    "linear_score",
    "log_loss",
    "log_sigmoid",
    "log_softmax",
    "log_sum_exp",
    "logistic_gradient",
    "logistic_loss",
    "matthews_correlation",
    "mean_cross_entropy",
    "ndcg",
    "negative_predictive_value",
    "one_error",
    "per_label_error",
    "powerset_size",
    "precision",
    "precision_recall_curve",
    "ranking_average_precision",
    "ranking_loss",
    "recall",
    "reliability_curve",
    "roc_curve",
    "selection_rate",
    "sigmoid",
    "softmax",
    "softmax_gradient",
    "specificity",
    "subset_accuracy",
    "top_k_accuracy",
    "worst_group_balanced_error",
    "worst_group_error",
]
__all__ += linear.__all__
__all__ += multiclass.__all__
__all__ += multilabel.__all__
