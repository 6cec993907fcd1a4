"""TorchMetrics against refmlc: `refmlc check docs/audits/audit_torchmetrics.py`.

It computes in float32 and takes no sample weights.
"""

import inspect
import re
from functools import partial

import torch
from torchmetrics import classification as streaming
from torchmetrics.functional import classification as functional
from torchmetrics.retrieval import RetrievalNormalizedDCG

import refmlc
from refmlc.oracle import implements

claim = partial(implements, dtype="float32", max_rows=1000)
LARGE = {"max_rows": None}  # For one claim on each kind of sum that float32 could spoil.
floats = partial(torch.tensor, dtype=torch.float32)
CLASSES = [0, 1, 2, 3]
SHARED_OPTIONS = "average", "beta", "n_bins", "norm", "normalize", "weights"

SATURATION = "A hidden sigmoid turns large scores into ties"
BY_BATCH = "The sigmoid is decided batch by batch"
SQUASHED = "The hinge loss is taken of squashed margins"
COLUMN_ORDER = "The ranking loss breaks ties by column order"
CONSTANT = "A constant classifier gets a Matthews correlation near 1"
CLASS_0 = "Average precision treats class 0 unlike the others"


def tensors(reference, y_true, output):
    """`preds` and `target`. Predicted labels stay integers, and scores become float32."""
    hard = "y_pred" in inspect.signature(reference).parameters
    return (torch.tensor if hard else floats)(output), torch.tensor(y_true)


def options_for(task, keywords, pairs):
    """The options shared with refmlc, and `num_classes` or `num_labels` to fit the data."""
    options = {name: keywords[name] for name in SHARED_OPTIONS if name in keywords}
    if task == "multilabel":
        options["num_labels"] = pairs[0][0].shape[1]
    elif task == "multiclass" and "labels" in keywords:
        options["num_classes"] = len(keywords["labels"])
    elif task == "multiclass":
        options["num_classes"] = max(1, *(int(part.max()) for pair in pairs for part in pair)) + 1
    return options


def same(reference, name, *, given=None, read=lambda result: result, **keywords):
    """Claim a function. `given` has options in its own words, and `read` rearranges its result."""
    task = name.partition("_")[0]

    @claim(reference, name=name, task=task, **keywords)
    def candidate(y_true, output):
        pair = tensors(reference, y_true, output)
        options = options_for(task, keywords, [pair]) | (given or {})
        return read(getattr(functional, name)(*pair, **options))


def streams(reference, name, **keywords):
    """Claim a class, which is updated batch by batch."""
    task = re.match("[A-Z][a-z]+", name)[0].lower()

    @claim(reference, name=name, task=task, batched=True, **keywords)
    def candidate(batches):
        pairs = [tensors(reference, *batch) for batch in batches]
        metric = getattr(streaming, name)(**options_for(task, keywords, pairs))
        for pair in pairs:
            metric.update(*pair)
        return metric.compute()


def four_counts(scores):
    """From TP, FP, TN, FN and support."""
    return scores[..., [0, 1, 3, 2]]


MICRO, MACRO = {"average": "micro"}, {"average": "macro"}

same(refmlc.accuracy, "binary_accuracy", **LARGE)
same(refmlc.accuracy, "multiclass_accuracy", given=MICRO)
same(refmlc.balanced_accuracy, "multiclass_accuracy", given=MACRO)
same(refmlc.subset_accuracy, "multilabel_exact_match")
same(refmlc.hamming_loss, "multilabel_hamming_distance", given=MICRO)
same(refmlc.per_label_error, "multilabel_hamming_distance", given={"average": None})
same(refmlc.error_rate, "multiclass_hamming_distance", given=MICRO)
same(refmlc.binary_counts, "binary_stat_scores", read=four_counts)
same(refmlc.label_counts, "multilabel_stat_scores", given={"average": None}, read=four_counts)
same(
    refmlc.label_counts,
    "multiclass_stat_scores",
    labels=CLASSES,
    given={"average": None},
    read=four_counts,
)
same(refmlc.hamming_loss, "multilabel_accuracy", given=MICRO, read=lambda share: 1 - share)
same(refmlc.confusion_matrix, "binary_confusion_matrix")
same(refmlc.confusion_matrix, "multiclass_confusion_matrix", labels=CLASSES, normalize="true")
same(refmlc.matthews_correlation, "binary_matthews_corrcoef", known=CONSTANT)
same(refmlc.matthews_correlation, "multiclass_matthews_corrcoef", known=CONSTANT)
same(refmlc.cohen_kappa, "binary_cohen_kappa", **LARGE)
same(refmlc.cohen_kappa, "multiclass_cohen_kappa", labels=CLASSES, weights="quadratic")

for reference, name, options in (
    (refmlc.precision, "precision", {}),
    (refmlc.recall, "recall", {}),
    (refmlc.specificity, "specificity", {}),
    (refmlc.negative_predictive_value, "negative_predictive_value", {}),
    (refmlc.f1_score, "f1_score", {}),
    (refmlc.fbeta_score, "fbeta_score", {"beta": 2.0}),
    (refmlc.jaccard_score, "jaccard_index", {}),
):
    same(reference, f"binary_{name}", **options)
    for average in ("macro", "micro", "weighted", None):
        # It reports on every class below `num_classes`, whether or not the class occurs.
        listed = {} if average == "macro" else {"labels": CLASSES}
        same(reference, f"multiclass_{name}", average=average, **listed, **options)
        same(reference, f"multilabel_{name}", average=average, **options)

# Scores outside [0, 1] are documented as logits, so both kinds of score are claimed.
for reference, name, options, known in (
    (refmlc.roc_curve, "binary_roc", {}, ""),
    (refmlc.precision_recall_curve, "binary_precision_recall_curve", {}, ""),
    (refmlc.auroc, "binary_auroc", LARGE, ""),
    (refmlc.auroc, "multiclass_auroc", {"labels": CLASSES, **MACRO}, ""),
    (refmlc.auroc, "multilabel_auroc", MICRO, ""),
    (refmlc.auroc, "multilabel_auroc", {"average": "weighted"}, ""),
    (refmlc.average_precision, "binary_average_precision", LARGE, ""),
    (
        refmlc.average_precision,
        "multiclass_average_precision",
        {"labels": CLASSES, **MACRO},
        CLASS_0,
    ),
    (refmlc.average_precision, "multilabel_average_precision", MICRO, ""),
    (refmlc.average_precision, "multilabel_average_precision", MACRO, ""),
    (refmlc.coverage_error, "multilabel_coverage_error", {}, ""),
    (refmlc.ranking_loss, "multilabel_ranking_loss", {}, COLUMN_ORDER),
    (refmlc.ranking_average_precision, "multilabel_ranking_average_precision", LARGE, ""),
):
    same(reference, name, probabilities=True, known=known, **options)
same(refmlc.auroc, "binary_auroc", known=SATURATION)
same(refmlc.average_precision, "binary_average_precision", known=SATURATION)
same(refmlc.coverage_error, "multilabel_coverage_error", known=SATURATION)
same(refmlc.ranking_average_precision, "multilabel_ranking_average_precision", known=SATURATION)
same(
    refmlc.top_k_accuracy,
    "multiclass_accuracy",
    labels=CLASSES,
    given={"top_k": 2, **MICRO},
    known="Top-k accuracy breaks ties arbitrarily",
)
same(refmlc.hinge_loss, "binary_hinge_loss", probabilities=True, **LARGE)
same(refmlc.hinge_loss, "binary_hinge_loss", known=SQUASHED)
same(refmlc.hinge_loss, "multiclass_hinge_loss", labels=CLASSES, known=SQUASHED)
same(refmlc.calibration_error, "binary_calibration_error", n_bins=10, **LARGE)
same(refmlc.calibration_error, "binary_calibration_error", n_bins=8, norm="max")
same(refmlc.calibration_error, "multiclass_calibration_error", labels=CLASSES, n_bins=10, norm="l2")

streams(refmlc.auroc, "BinaryAUROC", known=BY_BATCH)
streams(refmlc.auroc, "BinaryAUROC", probabilities=True)
streams(refmlc.average_precision, "BinaryAveragePrecision", known=BY_BATCH)
streams(refmlc.accuracy, "BinaryAccuracy")
streams(refmlc.f1_score, "MulticlassF1Score", **MACRO)
streams(refmlc.precision, "MultilabelPrecision", average="weighted")
streams(refmlc.confusion_matrix, "MulticlassConfusionMatrix", labels=CLASSES)
streams(refmlc.cohen_kappa, "MulticlassCohenKappa", labels=CLASSES, weights="linear")
streams(refmlc.roc_curve, "BinaryROC", probabilities=True)
streams(refmlc.hinge_loss, "BinaryHingeLoss", probabilities=True)
streams(refmlc.ranking_loss, "MultilabelRankingLoss", probabilities=True, known=COLUMN_ORDER)
streams(refmlc.subset_accuracy, "MultilabelExactMatch")
streams(refmlc.calibration_error, "BinaryCalibrationError", n_bins=10)
streams(refmlc.coverage_error, "MultilabelCoverageError", probabilities=True)
streams(refmlc.ranking_average_precision, "MultilabelRankingAveragePrecision", probabilities=True)


@claim(refmlc.demographic_parity_ratio)
def demographic_parity(y_true, y_pred, groups):
    numbered = torch.tensor(groups).unique(return_inverse=True)[1]
    (ratio,) = functional.demographic_parity(torch.tensor(y_pred), numbered).values()
    return ratio


@claim(refmlc.ndcg, name="RetrievalNormalizedDCG", max_rows=100)
def ndcg(y_true, y_score):
    """Each row is a query."""
    scores = floats(y_score)
    queries = torch.arange(len(scores))[:, None].expand_as(scores)
    return RetrievalNormalizedDCG()(scores, torch.tensor(y_true), queries)
