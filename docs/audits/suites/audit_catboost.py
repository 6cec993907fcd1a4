"""CatBoost's `eval_metric`, which takes raw scores, against refmlc."""

import numpy as np
from catboost.utils import eval_metric
from claiming import FOUR, claim

import refmlc

WEIGHTED = {"weighted": True, "dtype": "float32"}
"""The library stores weights in float32, and scores in float64."""
BINARY = {"task": "binary", "predictions": "logits"}
MULTICLASS = {"task": "multiclass", "predictions": "logits", "labels": FOUR}


def same(reference, metric, **keywords):
    @claim(reference, name=f"eval_metric({metric!r})", **keywords)
    def candidate(y_true, scores, sample_weight=None):
        return eval_metric(y_true, scores, metric, weight=sample_weight, thread_count=1)[0]


def ranks(reference, metric, **keywords):
    """Each row is a query, and its labels are the documents."""

    @claim(reference, name=f"eval_metric({metric!r})", **keywords)
    def candidate(y_true, scores):
        queries = [query for query, row in enumerate(y_true) for _ in row]
        y_true, scores = np.ravel(y_true), np.ravel(scores)
        return eval_metric(y_true, scores, metric, group_id=queries, thread_count=1)[0]


same(refmlc.accuracy, "Accuracy", **WEIGHTED, **MULTICLASS)
same(refmlc.precision, "Precision", **WEIGHTED, **BINARY)
same(refmlc.fbeta_score, "F:beta=2", beta=2, **BINARY)
same(refmlc.balanced_accuracy, "BalancedAccuracy", **BINARY)
same(refmlc.matthews_correlation, "MCC", **WEIGHTED, **MULTICLASS)
same(refmlc.f1_score, "TotalF1:average=Macro", average="macro", **MULTICLASS)
same(refmlc.cohen_kappa, "Kappa", **BINARY)
same(refmlc.cohen_kappa, "WKappa", weights="quadratic", **MULTICLASS)
same(refmlc.hamming_loss, "HammingLoss", task="multilabel", predictions="logits", labels=FOUR)
same(refmlc.mean_logistic_loss, "Logloss", task="binary", **WEIGHTED)
same(refmlc.mean_cross_entropy, "MultiClass", labels=FOUR, **WEIGHTED)
same(refmlc.hinge_loss, "HingeLoss", task="binary")
same(refmlc.auroc, "AUC:use_weights=true", **WEIGHTED)
same(refmlc.precision_recall_area, "PRAUC")
ranks(refmlc.ndcg, "NDCG")
ranks(refmlc.precision_at_k, "PrecisionAt:top=2", k=2)
ranks(refmlc.recall_at_k, "RecallAt:top=2", k=2)
ranks(refmlc.average_precision_at_k, "MAP:top=2", k=2)
ranks(refmlc.reciprocal_rank, "MRR")
