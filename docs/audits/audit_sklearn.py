"""scikit-learn against refmlc: `refmlc check docs/audits/audit_sklearn.py`."""

import math
from functools import partial

import numpy as np
from learners import NEWTON, NewtonOrConstant
from sklearn import calibration, metrics, multiclass, multioutput, preprocessing
from sklearn.linear_model import LogisticRegression
from sklearn.utils import extmath

import refmlc
from refmlc.oracle import implements

claim = partial(implements, max_rows=1000)


def same(reference, function, task=None, *, weighted=True, known="", **options):
    """Claim a function whose options have the names and the meanings of refmlc's."""
    keywords = {"task": task, "weighted": weighted, "known": known}
    claim(reference, name=function.__name__, **keywords, **options)(partial(function, **options))


same(refmlc.accuracy, metrics.accuracy_score)
same(refmlc.subset_accuracy, metrics.accuracy_score)
same(refmlc.error_rate, metrics.zero_one_loss)
same(refmlc.hamming_loss, metrics.hamming_loss)
same(refmlc.balanced_accuracy, metrics.balanced_accuracy_score)
same(refmlc.balanced_accuracy, metrics.balanced_accuracy_score, adjusted=True, weighted=False)
same(refmlc.confusion_matrix, metrics.confusion_matrix)
same(refmlc.confusion_matrix, metrics.confusion_matrix, normalize="true", weighted=False)
same(refmlc.matthews_correlation, metrics.matthews_corrcoef)
same(refmlc.matthews_correlation, metrics.matthews_corrcoef, "multiclass", weighted=False)
same(refmlc.cohen_kappa, metrics.cohen_kappa_score)
same(refmlc.cohen_kappa, metrics.cohen_kappa_score, weights="quadratic", weighted=False)
same(refmlc.likelihood_ratios, metrics.class_likelihood_ratios)

# The four rates share their counting and averaging, so the averages are spread over them.
same(refmlc.precision, metrics.precision_score)
same(refmlc.precision, metrics.precision_score, "multilabel", average="weighted")
same(refmlc.precision, metrics.precision_score, average="macro", labels=[3, 0, 1], zero_division=1)
same(refmlc.recall, metrics.recall_score, pos_label=0)
same(refmlc.recall, metrics.recall_score, average=None, weighted=False)
same(refmlc.f1_score, metrics.f1_score)
same(refmlc.f1_score, metrics.f1_score, "multilabel", average="macro", zero_division=math.nan)
same(refmlc.f1_score, metrics.f1_score, average="macro")
same(refmlc.f1_score, metrics.f1_score, average="samples")
same(refmlc.fbeta_score, metrics.fbeta_score, "multilabel", average="micro", beta=2)
same(refmlc.jaccard_score, metrics.jaccard_score, average="macro")

same(refmlc.roc_curve, metrics.roc_curve)
same(refmlc.precision_recall_curve, metrics.precision_recall_curve)
same(refmlc.det_curve, metrics.det_curve)
same(refmlc.average_precision, metrics.average_precision_score)
same(refmlc.average_precision, metrics.average_precision_score, average="macro", weighted=False)
same(
    refmlc.average_precision,
    metrics.average_precision_score,
    "multiclass",
    average="weighted",
    known="Multi-class average precision fails on a list of scores",
)
same(refmlc.auroc, metrics.roc_auc_score)
same(refmlc.auroc, metrics.roc_auc_score, average="micro")
same(refmlc.auroc, metrics.roc_auc_score, average="samples")
same(refmlc.auroc, metrics.roc_auc_score, average="weighted", multi_class="ovr")
same(refmlc.auroc, metrics.roc_auc_score, average="macro", multi_class="ovo", weighted=False)
same(
    refmlc.top_k_accuracy,
    metrics.top_k_accuracy_score,
    labels=[0, 1, 2, 3],
    known="Top-k accuracy gives ties to the highest class",
)
same(refmlc.log_loss, metrics.log_loss)
same(refmlc.log_loss, metrics.log_loss, "multiclass")
same(refmlc.brier_score, metrics.brier_score_loss)
same(refmlc.brier_score, metrics.brier_score_loss, labels=[0, 1, 2])
same(
    refmlc.hinge_loss,
    metrics.hinge_loss,
    known="The hinge loss takes a lone class for the negative one",
)
same(refmlc.hinge_loss, metrics.hinge_loss, labels=[0, 1, 2])
same(refmlc.coverage_error, metrics.coverage_error)
same(refmlc.ranking_loss, metrics.label_ranking_loss)
same(refmlc.ranking_average_precision, metrics.label_ranking_average_precision_score)
same(refmlc.ndcg, metrics.ndcg_score)
same(refmlc.ndcg, metrics.ndcg_score, k=2)


@claim(
    refmlc.average_precision,
    name="average_precision_score (array)",
    task="multiclass",
    average="weighted",
)
def average_precision_of_array(y_true, y_score):
    return metrics.average_precision_score(y_true, np.array(y_score), average="weighted")


@claim(refmlc.auroc, name="roc_auc_score", dtype="float32")
def auroc_of_float32(y_true, y_score):
    return metrics.roc_auc_score(y_true, np.float32(y_score))


@claim(refmlc.log_loss, name="log_loss", dtype="float32")
def log_loss_of_float32(y_true, y_prob):
    return metrics.log_loss(y_true, np.float32(y_prob))


@claim(refmlc.label_counts, name="multilabel_confusion_matrix", task="multilabel", weighted=True)
def label_counts(y_true, y_pred, sample_weight):
    tables = metrics.multilabel_confusion_matrix(y_true, y_pred, sample_weight=sample_weight)
    return [(tp, fp, fn, tn) for (tn, fp), (fn, tp) in tables]


@claim(refmlc.classification_report, name="classification_report")
def classification_report(y_true, y_pred):
    report = metrics.classification_report(y_true, y_pred, output_dict=True)
    accuracy = report.pop("accuracy")  # It stands for the micro average, whose three rates it is.
    *rows, macro, weighted = ([*row.values()] for row in report.values())
    return [*map(int, [*report][:-2])], rows, [accuracy] * 3 + macro[3:], macro, weighted


@claim(refmlc.reliability_curve, name="calibration_curve")
def calibration_curve(y_true, y_prob):
    return calibration.calibration_curve(y_true, y_prob, n_bins=10)


@claim(refmlc.softmax, name="utils.extmath.softmax")
def softmax(z):
    return extmath.softmax(np.array([z], float))[0]


@claim(refmlc.apply_threshold, name="preprocessing.binarize")
def binarize(scores, threshold):
    return preprocessing.binarize([scores], threshold=threshold)[0]


def fits(reference, model, remark="", **keywords):
    """Claim an estimator. C = 1 is refmlc's l2 = 1, and both are the defaults."""
    implements(reference, name=type(model).__name__ + remark, **keywords)(
        lambda X, y, X_new, **weights: model.fit(X, y, **weights).predict(X_new)
    )


EARLY = "The default fit stops early on unscaled features"
CONSTANT = "A constant label stops the fit"
ORDER = [2, 0, 1]

for reference in (refmlc.fit_logistic, refmlc.fit_softmax):
    fits(reference, LogisticRegression(), known=EARLY)
    fits(reference, NEWTON, " (newton-cholesky)", weighted=True)
fits(
    refmlc.fit_logistic,
    LogisticRegression(solver="liblinear"),
    " (liblinear)",
    known="liblinear penalises the intercept",
)
fits(refmlc.fit_one_vs_rest, multiclass.OneVsRestClassifier(NEWTON))
fits(refmlc.fit_one_vs_one, multiclass.OneVsOneClassifier(NEWTON))
fits(refmlc.fit_binary_relevance, multiclass.OneVsRestClassifier(NEWTON))
for learner, remark, known in (
    (NEWTON, "", CONSTANT),
    (NewtonOrConstant(), " (learner accepts one class)", ""),
):
    relevance = multioutput.MultiOutputClassifier(learner)
    chain = multioutput.ClassifierChain(learner, order=ORDER)
    fits(refmlc.fit_binary_relevance, relevance, remark, known=known)
    fits(refmlc.fit_classifier_chain, chain, remark, known=known, order=ORDER)
