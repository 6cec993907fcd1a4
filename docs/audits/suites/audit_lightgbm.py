"""LightGBM's evaluation metrics against refmlc.

They have no functions of their own. A booster without trees predicts its `init_score`, so the
scores go in there. The objective then turns them into predictions, or leaves them as they are.
"""

import lightgbm
import numpy as np
from claiming import FOUR, claim

import refmlc

WEIGHTED = {"weighted": True, "dtype": "float32"}
"""The library stores weights in float32, and scores in float64."""
UNCHANGED = "custom"


def evaluate(metric, objective, y_true, scores, weight=None, group=None, **options):
    scores = np.array(scores, float)
    options |= {"metric": metric, "objective": objective, "num_threads": 1, "verbosity": -1}
    options["num_class"] = scores.shape[1] if scores.ndim == 2 else 1
    features = np.zeros((len(y_true), 1))
    rows = lightgbm.Dataset(features, y_true, weight=weight, group=group, init_score=scores)
    return lightgbm.Booster(options, rows).eval_train()[0][2]


def same(reference, metric, objective=UNCHANGED, **keywords):
    name = f"metric={metric!r}" + f", objective={objective!r}" * (objective != UNCHANGED)

    @claim(reference, name=name, **keywords)
    def candidate(y_true, scores, sample_weight=None):
        return evaluate(metric, objective, y_true, scores, sample_weight)


def ranks(reference, metric, k):
    """Each row is a query, and its labels are the documents."""

    @claim(reference, name=f"metric={metric!r}, eval_at={k}", k=k)
    def candidate(y_true, scores):
        sizes = list(map(len, y_true))
        return evaluate(
            metric, UNCHANGED, np.ravel(y_true), np.ravel(scores), None, sizes, eval_at=k
        )


same(refmlc.error_rate, "binary_error", task="binary", predictions="probabilities", **WEIGHTED)
same(refmlc.error_rate, "multi_error", "multiclass", predictions="logits", labels=FOUR)
same(refmlc.log_loss, "binary_logloss", task="binary", **WEIGHTED)
same(refmlc.log_loss, "multi_logloss", task="multiclass", labels=FOUR, **WEIGHTED)
same(refmlc.mean_logistic_loss, "binary_logloss", "binary", task="binary")
same(
    refmlc.mean_logistic_loss,
    "cross_entropy",
    "cross_entropy",
    task="binary",
    soft_targets=True,
    dtype="float32",
)
same(refmlc.mean_cross_entropy, "multi_logloss", "multiclass", labels=FOUR)
same(refmlc.auroc, "auc", **WEIGHTED)
same(refmlc.average_precision, "average_precision", **WEIGHTED)
ranks(refmlc.ndcg, "ndcg", 2)
ranks(refmlc.average_precision_at_k, "map", 2)


@claim(refmlc.top_k_accuracy, name="1 - metric='multi_error', multi_error_top_k=2", labels=FOUR)
def top_2(y_true, scores):
    return 1 - evaluate("multi_error", UNCHANGED, y_true, scores, multi_error_top_k=2)
