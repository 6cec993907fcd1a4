"""What is to be fitted: the data and the options, read and checked."""

from fractions import Fraction
from typing import NamedTuple

from refmlc.core.errors import InputError
from refmlc.core.inputs import (
    Domain,
    Label,
    Weights,
    read_flag,
    read_labels,
    read_number,
    read_weights,
    require_same_length,
)
from refmlc.core.inputs.sequences import show
from refmlc.linear.features import FLOAT, Features, read_features

PENALTY = Domain("a finite number that is not negative", 0.0, FLOAT.high)

Lines = list[list[Fraction]]
"""Exact coefficients (w, b): one line for logistic regression, and one a class for softmax."""


class Problem(NamedTuple):
    """Minimise Σ weightᵢ · lossᵢ + (l2/2)·‖w‖². `targets` holds each row's index in `classes`."""

    features: Features
    targets: list[int]
    classes: list[Label]
    weights: Weights
    l2: Fraction
    fit_intercept: bool
    logistic: bool


def read_problem(
    X: object,
    y: object,
    l2: object,
    fit_intercept: object,
    sample_weight: object,
    logistic: bool,
    advice: str = "use fit_softmax or fit_one_vs_rest",
) -> Problem:
    """A problem without its rows of weight 0, or the classes that only those rows have.

    `advice` says what to do about more classes than logistic regression takes.
    """
    features, labels = read_features(X), read_labels(y, "y")
    require_same_length("X", len(features), "y", len(labels.values))
    weights = read_weights(sample_weight, len(features), "X")
    classes = weights.classes(labels)
    if len(classes) == 1:
        among = "" if classes == labels.classes else " among the rows of positive sample_weight"
        raise InputError(f"y has only one class{among}, {show(classes[0])}; a fit needs two")
    if logistic and len(classes) > 2:
        raise InputError(
            f"y has {len(classes)} classes, {show(classes)}, but logistic regression is for two;"
            f" {advice}"
        )
    counted = list(weights.counted(range(len(features))))
    if len(counted) < len(features):
        features, weights = features.select(counted), weights.select(counted)
    index = {label: position for position, label in enumerate(classes)}
    targets = [index[labels.values[row]] for row in counted]
    penalty = Fraction(read_number(l2, "l2", PENALTY))
    intercept = read_flag(fit_intercept, "fit_intercept")
    return Problem(features, targets, classes, weights, penalty, intercept, logistic)
