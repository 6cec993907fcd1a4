"""PyCM against refmlc.

A `ConfusionMatrix` has every statistic as an attribute. One that is undefined is the string "None".
"""

from functools import partial

import pycm
from claiming import FOUR, claim

import refmlc

claim = partial(claim, max_rows=300)


def matrix_of(y_true, y_pred, sample_weight=None, **options):
    return pycm.ConfusionMatrix(y_true, y_pred, sample_weight=sample_weight, **options)


def number(value):
    return None if value == "None" else value


def overall(reference, statistic, **keywords):
    @claim(reference, name=f"ConfusionMatrix().{statistic}", task="multiclass", **keywords)
    def candidate(y_true, y_pred, sample_weight=None):
        return number(getattr(matrix_of(y_true, y_pred, sample_weight), statistic))


def of_class_1(reference, statistic, **keywords):
    @claim(reference, name=f"ConfusionMatrix().{statistic}[1]", task="binary", **keywords)
    def candidate(y_true, y_pred, sample_weight=None):
        matrix = matrix_of(y_true, y_pred, sample_weight, classes=[0, 1])
        return number(getattr(matrix, statistic)[1])


overall(refmlc.accuracy, "Overall_ACC", weighted=True)
overall(refmlc.cohen_kappa, "Kappa")
overall(refmlc.matthews_correlation, "Overall_MCC")
overall(refmlc.f1_score, "F1_Macro", average="macro")
overall(refmlc.precision, "PPV_Macro", average="macro")
overall(refmlc.specificity, "TNR_Micro", average="micro")
of_class_1(refmlc.f1_score, "F1", weighted=True)
of_class_1(refmlc.matthews_correlation, "MCC")
of_class_1(refmlc.diagnostic_odds_ratio, "DOR")
of_class_1(refmlc.geometric_mean, "GM")


@claim(refmlc.recall, name="weighted_average('TPR')", task="multiclass", average="weighted")
def weighted_recall(y_true, y_pred):
    return number(matrix_of(y_true, y_pred).weighted_average("TPR"))


def of_probabilities(reference, method):
    @claim(reference, name=f"{method}()", task="binary", weighted=True)
    def candidate(y_true, y_prob, sample_weight=None):
        options = {"threshold": lambda p: int(p >= 0.5), "classes": [0, 1]}
        return getattr(matrix_of(y_true, y_prob, sample_weight, **options), method)()


of_probabilities(refmlc.brier_score, "brier_score")
of_probabilities(refmlc.log_loss, "log_loss")


def area(reference, curve):
    name = f"{curve.__name__}().area()"

    @claim(reference, name=name, task="binary", probabilities=True, max_rows=100)
    def candidate(y_true, y_prob):
        return curve(y_true, [[1 - p, p] for p in y_prob], classes=[0, 1]).area()[1]


area(refmlc.auroc, pycm.ROCCurve)
area(refmlc.precision_recall_area, pycm.PRCurve)


@claim(refmlc.confusion_matrix, name="to_array()", labels=FOUR)
def counts(y_true, y_pred):
    return matrix_of(y_true, y_pred, classes=FOUR).to_array()
