"""The metrics that can be checked."""

# ruff: noqa: E501
from dataclasses import replace

import refmlc
from refmlc.oracle.cases import estimates, fairness, kinds, steering
from refmlc.oracle.catalog.shapes import (
    ALL,
    BINARY,
    BINARY_FIRST,
    CLASSES,
    CLASSES_FIRST,
    FORECAST,
    GROUPED,
    LABEL_SETS,
    PREDICTED,
    SCORED,
)
from refmlc.oracle.conventions import sets
from refmlc.oracle.reference import Reference, Returns, floors

LIST, COUNTS, CURVE = Returns.LIST, Returns.COUNTS, Returns.CURVE
FOUR = "tp", "fp", "fn", "tn"
ENDS, TEST = refmlc.Interval._fields, refmlc.Significance._fields

# fmt: off
METRICS = (
    Reference(refmlc.accuracy, PREDICTED, CLASSES_FIRST + LABEL_SETS, conventions=sets.SHARE),
    Reference(refmlc.error_rate, PREDICTED, CLASSES_FIRST + LABEL_SETS, conventions=sets.SHARE),
    Reference(refmlc.balanced_accuracy, PREDICTED, CLASSES_FIRST + LABEL_SETS, conventions=sets.BALANCED_ACCURACY),
    Reference(refmlc.geometric_mean, PREDICTED, CLASSES_FIRST + LABEL_SETS, conventions=sets.GEOMETRIC_MEAN),
    Reference(refmlc.asymmetric_loss, PREDICTED, BINARY, conventions=sets.NUMBER),
    Reference(refmlc.expected_cost, (*PREDICTED, kinds.COST_MATRIX), CLASSES_FIRST, steering=(steering.COST_MATRIX,), conventions=sets.NUMBER),
    Reference(refmlc.binary_counts, PREDICTED, BINARY, COUNTS, fields=FOUR, error_floor=floors.total_weight, conventions=sets.COUNTS),
    Reference(refmlc.label_counts, PREDICTED, CLASSES_FIRST + LABEL_SETS, COUNTS, fields=FOUR, error_floor=floors.total_weight, conventions=sets.LABEL_COUNTS),
    Reference(refmlc.confusion_matrix, PREDICTED, CLASSES_FIRST, COUNTS, error_floor=floors.total_weight, conventions=sets.MATRIX),
    Reference(refmlc.precision, PREDICTED, ALL, conventions=sets.PRECISION),
    Reference(refmlc.recall, PREDICTED, ALL, conventions=sets.RECALL),
    Reference(refmlc.specificity, PREDICTED, ALL, conventions=sets.RATE),
    Reference(refmlc.negative_predictive_value, PREDICTED, ALL, conventions=sets.RATE),
    Reference(refmlc.false_positive_rate, PREDICTED, ALL, conventions=sets.RATE),
    Reference(refmlc.false_negative_rate, PREDICTED, ALL, conventions=sets.ANY_RATE),
    Reference(refmlc.false_discovery_rate, PREDICTED, ALL, conventions=sets.RATE),
    Reference(refmlc.false_omission_rate, PREDICTED, ALL, conventions=sets.RATE),
    Reference(refmlc.informedness, PREDICTED, ALL, conventions=sets.ANY_RATE),
    Reference(refmlc.markedness, PREDICTED, ALL, conventions=sets.RATE),
    Reference(refmlc.diagnostic_odds_ratio, PREDICTED, ALL, conventions=sets.ODDS),
    Reference(refmlc.selection_rate, PREDICTED, ALL, conventions=sets.RATE),
    Reference(refmlc.f1_score, PREDICTED, ALL, conventions=sets.F_SCORE),
    Reference(refmlc.fbeta_score, PREDICTED, ALL, steering=(steering.BETA,), conventions=sets.F_SCORE),
    Reference(refmlc.jaccard_score, PREDICTED, ALL, conventions=sets.RATE),
    Reference(refmlc.classification_report, PREDICTED, CLASSES_FIRST + LABEL_SETS, LIST, conventions=sets.REPORT),
    Reference(refmlc.matthews_correlation, PREDICTED, ALL, conventions=sets.CORRELATION),
    Reference(refmlc.cohen_kappa, PREDICTED, CLASSES_FIRST, conventions=sets.KAPPA),
    Reference(refmlc.likelihood_ratios, PREDICTED, BINARY, LIST, fields=("positive", "negative"), conventions=sets.LIKELIHOOD_RATIOS),

    Reference(refmlc.roc_curve, SCORED, BINARY, CURVE, fields=refmlc.RocCurve._fields, conventions=sets.ROC_CURVE, steering=(steering.GRID,)),
    Reference(refmlc.precision_recall_curve, SCORED, BINARY, CURVE, fields=refmlc.PrecisionRecallCurve._fields, conventions=sets.PRECISION_RECALL_CURVE, steering=(steering.GRID,)),
    Reference(refmlc.det_curve, SCORED, BINARY, CURVE, fields=refmlc.DetCurve._fields, conventions=sets.DET_CURVE, steering=(steering.GRID,)),
    Reference(refmlc.auroc, SCORED, ALL, conventions=sets.AREA, steering=(steering.GRID,)),
    Reference(refmlc.average_precision, SCORED, ALL, conventions=sets.PRECISION_AREA, steering=(steering.GRID,)),
    Reference(refmlc.precision_recall_area, SCORED, ALL, steering=(steering.GRID,), conventions=sets.PRECISION_AREA),
    Reference(refmlc.best_threshold, SCORED, BINARY, picks_threshold=True, conventions=sets.BEST_THRESHOLD),
    Reference(refmlc.operating_point, SCORED, BINARY, LIST, fields=refmlc.OperatingPoint._fields, picks_threshold=True, steering=(steering.GRID,), conventions=sets.OPERATING_POINT),
    Reference(refmlc.equal_error_rate, SCORED, ALL, steering=(steering.GRID,), conventions=sets.EQUAL_ERROR),
    Reference(refmlc.top_k_accuracy, SCORED, CLASSES, steering=(steering.TOP_K,), conventions=sets.TOP_K),
    Reference(refmlc.hinge_loss, (kinds.TRUTH, kinds.MARGINS), BINARY_FIRST, conventions=sets.HINGE),
    Reference(refmlc.log_loss, FORECAST, ALL, conventions=sets.LOG_LOSS),
    Reference(refmlc.brier_score, FORECAST, ALL, conventions=sets.BRIER),
    Reference(refmlc.calibration_error, FORECAST, BINARY_FIRST, steering=(steering.BINS,), conventions=sets.CALIBRATION),
    Reference(refmlc.reliability_curve, FORECAST, BINARY_FIRST, LIST, fields=refmlc.ReliabilityCurve._fields, steering=(steering.BINS,), conventions=sets.BINS),

    Reference(refmlc.hamming_loss, PREDICTED, LABEL_SETS + CLASSES_FIRST, conventions=sets.SHARE),
    Reference(refmlc.per_label_error, PREDICTED, LABEL_SETS, LIST, conventions=sets.SHARE),
    Reference(refmlc.subset_accuracy, PREDICTED, LABEL_SETS, conventions=sets.SHARE),
    Reference(refmlc.label_cardinality, (kinds.TRUTH,), LABEL_SETS, conventions=sets.NUMBER),
    Reference(refmlc.label_density, (kinds.TRUTH,), LABEL_SETS, conventions=sets.SHARE),
    Reference(refmlc.label_lift, (kinds.TRUTH, kinds.COLUMN, kinds.COLUMN), LABEL_SETS, steering=steering.TWO_COLUMNS, conventions=sets.RATIO),
    Reference(refmlc.one_error, SCORED, LABEL_SETS, by_row=True, conventions=sets.ONE_ERROR),
    Reference(refmlc.coverage_error, SCORED, LABEL_SETS, by_row=True, conventions=sets.COVERAGE),
    Reference(refmlc.ranking_loss, SCORED, LABEL_SETS, by_row=True, conventions=sets.RANKING_LOSS),
    Reference(refmlc.ranking_average_precision, SCORED, LABEL_SETS, by_row=True, conventions=sets.RANKING_PRECISION),
    Reference(refmlc.precision_at_k, SCORED, LABEL_SETS, steering=(estimates.PLACES,), by_row=True, conventions=sets.PRECISION_AT_K),
    Reference(refmlc.recall_at_k, SCORED, LABEL_SETS, steering=(estimates.PLACES,), by_row=True, conventions=sets.RECALL_AT_K),
    Reference(refmlc.average_precision_at_k, SCORED, LABEL_SETS, steering=(estimates.PLACES,), by_row=True, conventions=sets.AVERAGE_PRECISION_AT_K),
    Reference(refmlc.reciprocal_rank, SCORED, LABEL_SETS, steering=(replace(estimates.PLACES, typical=None),), by_row=True, conventions=sets.RECIPROCAL_RANK),
    Reference(refmlc.ndcg, (kinds.RELEVANCE, kinds.SCORES), LABEL_SETS, steering=(steering.TOP_K,), by_row=True, is_fair=fairness.has_grades_or_ties_but_not_both, conventions=sets.GAIN),
    Reference(refmlc.per_label_thresholds, SCORED, LABEL_SETS, LIST, picks_threshold=True, conventions=sets.BEST_THRESHOLDS),
    Reference(refmlc.cardinality_threshold, SCORED, LABEL_SETS, picks_threshold=True, conventions=sets.CARDINALITY_THRESHOLD),
    Reference(refmlc.apply_label_thresholds, (kinds.DECISIONS, kinds.THRESHOLDS), LABEL_SETS, LIST, exact=True, steering=(steering.THRESHOLDS,), conventions=sets.LABEL_THRESHOLDING),

    Reference(refmlc.worst_group_error, GROUPED, ALL, conventions=sets.SHARE),
    Reference(refmlc.worst_group_balanced_error, GROUPED, BINARY, conventions=sets.WORST_BALANCED_ERROR),
    Reference(refmlc.demographic_parity_gap, GROUPED, BINARY, conventions=sets.GROUP_RATES),
    Reference(refmlc.demographic_parity_ratio, GROUPED, BINARY, conventions=sets.GROUP_RATES),
    Reference(refmlc.equal_opportunity_gap, GROUPED, BINARY, conventions=sets.GROUP_RATES),
    Reference(refmlc.equalized_odds_gap, GROUPED, BINARY, conventions=sets.ODDS_GAP),
    Reference(refmlc.equalized_odds_ratio, GROUPED, BINARY, conventions=sets.ODDS_RATIO),

    Reference(refmlc.wilson_interval, (estimates.SUCCESSES, estimates.TRIALS), BINARY, LIST, fields=ENDS, is_fair=estimates.has_no_more_successes_than_trials, conventions=sets.SHARE),
    Reference(refmlc.auroc_interval, SCORED, BINARY, LIST, fields=ENDS, is_fair=estimates.weighs_whole_rows, conventions=sets.AREA_INTERVAL),
    Reference(refmlc.delong_test, (*SCORED, kinds.SCORES), BINARY, LIST, fields=TEST, is_fair=estimates.weighs_whole_rows, conventions=sets.DELONG),
    Reference(refmlc.mcnemar_test, (*PREDICTED, kinds.PREDICTIONS), BINARY_FIRST, LIST, fields=TEST, is_fair=estimates.weighs_whole_rows, conventions=sets.MCNEMAR),
)
# fmt: on
