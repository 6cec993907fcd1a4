"""The activations, losses and other formulas that can be checked."""

# ruff: noqa: E501
import refmlc
from refmlc.oracle.cases import fairness, kinds, steering
from refmlc.oracle.catalog.shapes import ALL, BINARY, CLASSES, LABEL_SETS, LINEAR
from refmlc.oracle.conventions import sets
from refmlc.oracle.reference import Reference, Returns, floors

LIST = Returns.LIST
COEFFICIENTS = "weights", "intercept"

# fmt: off
FORMULAS = (
    Reference(refmlc.sigmoid, (kinds.LOGIT,), BINARY, error_floor=floors.nothing),
    Reference(refmlc.log_sigmoid, (kinds.LOGIT,), BINARY, error_floor=floors.nothing),
    Reference(refmlc.softmax, (kinds.LOGITS,), CLASSES, LIST, error_floor=floors.nothing, gives_shares=True),
    Reference(refmlc.log_softmax, (kinds.LOGITS,), CLASSES, LIST, error_floor=floors.nothing),
    Reference(refmlc.log_sum_exp, (kinds.LOGITS,), CLASSES, error_floor=floors.largest_logit, is_fair=fairness.has_a_finite_logit),
    Reference(refmlc.logistic_loss, (kinds.LABEL, kinds.LOGIT), BINARY, error_floor=floors.nothing, conventions=sets.ONE_LOSS),
    Reference(refmlc.cross_entropy, (kinds.INDEX, kinds.LOGITS), CLASSES, error_floor=floors.nothing, conventions=sets.ONE_LOSS),
    Reference(refmlc.mean_cross_entropy, (kinds.INDICES, kinds.CLASS_LOGITS), CLASSES, steering=(steering.CLASS_WEIGHT,), conventions=sets.CROSS_ENTROPY, adds_rows=True, takes_soft_targets=True),
    Reference(refmlc.mean_logistic_loss, (kinds.TRUTH, kinds.CLASS_LOGITS), BINARY + LABEL_SETS, steering=(steering.POSITIVE_WEIGHT,), conventions=sets.LOGISTIC_LOSS, adds_rows=True, takes_soft_targets=True),
    Reference(refmlc.focal_loss, (kinds.INDICES, kinds.CLASS_LOGITS), ALL, steering=(steering.CLASS_WEIGHT,), conventions=sets.FOCAL_LOSS, adds_rows=True),
    Reference(refmlc.kl_divergence, (kinds.DISTRIBUTIONS, kinds.DISTRIBUTIONS), CLASSES, conventions=sets.DIVERGENCE),
    Reference(refmlc.logistic_gradient, LINEAR, BINARY, LIST, fields=COEFFICIENTS, error_floor=floors.weighted_features),
    Reference(refmlc.softmax_gradient, (kinds.INPUTS, kinds.INDICES, *LINEAR[2:]), CLASSES, LIST, fields=COEFFICIENTS, error_floor=floors.weighted_features),
    Reference(refmlc.linear_score, (kinds.REALS, kinds.REALS, kinds.REAL), BINARY, error_floor=floors.products),
    Reference(refmlc.apply_threshold, (kinds.DECISIONS, kinds.THRESHOLDS), BINARY, LIST, exact=True, steering=(steering.THRESHOLD, steering.OUTCOMES), conventions=sets.THRESHOLDING),
    Reference(refmlc.argmax, (kinds.ROW_OF_SCORES,), BINARY, exact=True, conventions=sets.ARGMAX),
    Reference(refmlc.bayes_threshold, (kinds.COST, kinds.COST), BINARY),
    Reference(refmlc.flip_labels, (kinds.TRUTH, kinds.NOISE), BINARY, LIST, exact=True, is_fair=fairness.shows_the_negative_label),
    Reference(refmlc.importance_weights, (kinds.DENSITIES, kinds.DENSITIES), BINARY, LIST, is_fair=fairness.covers_the_test_density, conventions=sets.RATIO),
    Reference(refmlc.independent_joint, (kinds.MARGINALS, kinds.TRUTH), BINARY),
    Reference(refmlc.powerset_size, (kinds.COUNT, kinds.COUNT), LABEL_SETS, exact=True),
)
# fmt: on
