"""MONAI against refmlc."""

from claiming import FOUR, claim, claimer
from monai import losses, metrics

import refmlc

FORM = {"inputs": "torch", "truth_last": True, "dtype": "float32"}
ONE_HOT = {"task": "multiclass", "labels": FOUR, "one_hot": True}
MULTILABEL = {"task": "multilabel", "labels": FOUR}
own = claimer(**FORM)

own(refmlc.auroc, metrics.compute_roc_auc)
own(
    refmlc.auroc, metrics.compute_roc_auc, {"average": "weighted"}, average="weighted", **MULTILABEL
)
own(refmlc.average_precision, metrics.compute_average_precision)
own(refmlc.average_precision, metrics.compute_average_precision, average="macro", **MULTILABEL)
own(refmlc.focal_loss, losses.FocalLoss, task="multilabel")
own(refmlc.focal_loss, losses.FocalLoss, {"alpha": 0.25}, task="multilabel", alpha=0.25)
own(refmlc.focal_loss, losses.FocalLoss, task="multilabel", gradient=True)
own(refmlc.focal_loss, losses.FocalLoss, {"use_softmax": True}, **ONE_HOT)


def of_counts(reference, metric_name, reduction, **keywords):
    name = f"ConfusionMatrixMetric(metric_name={metric_name!r}, reduction={reduction!r})"

    @claim(reference, name=name, **FORM, **keywords)
    def candidate(y_pred, y):
        metric = metrics.ConfusionMatrixMetric(metric_name=metric_name, reduction=reduction)
        metric(y_pred, y)
        return metric.aggregate()[0]


of_counts(refmlc.f1_score, "f1 score", "mean", average="micro", **MULTILABEL)
of_counts(refmlc.recall, "sensitivity", "mean_batch", average=None, **ONE_HOT)
of_counts(refmlc.matthews_correlation, "mcc", "sum_batch", average=None, **MULTILABEL)


def of_images(reference, metric, name, **keywords):
    """The rows are the pixels of one image, which has a channel for each label."""

    @claim(reference, name=name, **FORM, **keywords)
    def candidate(y_pred, y):
        return metric(*(rows.reshape(len(y), -1).T[None, :, :, None] for rows in (y_pred, y)))


def dice(y_pred, y):
    metric = metrics.DiceMetric()
    metric(y_pred, y)
    return metric.aggregate()


def calibration(y_pred, y):
    metric = metrics.CalibrationErrorMetric(num_bins=10)
    metric(y_pred, y)
    return metric.aggregate()


of_images(refmlc.f1_score, dice, "DiceMetric()", average="macro", **MULTILABEL)
of_images(refmlc.jaccard_score, metrics.compute_iou, "compute_iou()", task="binary")
of_images(
    refmlc.calibration_error, calibration, "CalibrationErrorMetric(num_bins=10)", task="binary"
)
