"""How often `explain` finds the true definition: python -m tests.benchmarks.reported_numbers.

The numbers come from the libraries themselves, and the slips are made with scikit-learn, on seeded
data. A definition counts as found if a match has the unrounded number as its value.
"""

import argparse
import math
import warnings
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax
from sklearn import metrics as sk

import refmlc
from refmlc.oracle import explain
from tests.publishing import publish

TASKS = "binary", "multiclass", "multilabel"
DIGITS = 2, 3, 4
INVENTED = 20
RATES = {
    refmlc.precision: "precision",
    refmlc.recall: "recall",
    refmlc.f1_score: "f1",
    refmlc.jaccard_score: "jaccard",
}


class Sample(NamedTuple):
    task: str
    truth: np.ndarray
    predicted: np.ndarray
    logits: np.ndarray
    probabilities: np.ndarray
    groups: np.ndarray


class Number(NamedTuple):
    source: str
    reference: object
    compute: object
    columns: dict


def draw(task, random):
    """A model of some skill, on skewed classes. A third of the samples have tied scores."""
    rows, width = int(random.integers(70, 600)), int(random.integers(3, 9))
    skill = random.uniform(0.7, 2.5)
    if task == "multiclass":
        shares = random.dirichlet(np.full(width, 1.5))
        truth = random.choice(width, rows, p=shares)
        truth[:width] = range(width)
        logits = random.normal(size=(rows, width)) + skill * np.eye(width)[truth] + np.log(shares)
    else:
        shape = (rows,) if task == "binary" else (rows, width)
        truth = (random.random(shape) < random.uniform(0.1, 0.5, shape[1:])).astype(int)
        logits = random.normal(size=shape) + skill * (truth - 0.6)
    if random.random() < 1 / 3:
        logits = logits.round(1) + 0.03
    probabilities = softmax(logits, 1) if task == "multiclass" else expit(logits)
    predicted = logits.argmax(1) if task == "multiclass" else (logits > 0).astype(int)
    return Sample(task, truth, predicted, logits, probabilities, random.integers(3, size=rows))


def averages(task):
    usual = ["macro", "micro", "weighted"]
    return {"binary": ["binary"], "multiclass": usual, "multilabel": [*usual, "samples"]}[task]


def of_labels(s, source, reference, function):
    return Number(
        source, reference, partial(function, s.truth, s.predicted), {"y_pred": s.predicted}
    )


def of_scores(s, source, reference, function):
    compute = partial(function, s.truth, s.probabilities)
    return Number(source, reference, compute, {"y_score": s.probabilities})


def scikit_learn(s):
    labels, scores = (partial(kind, s, "scikit-learn") for kind in (of_labels, of_scores))
    for reference, name in RATES.items():
        for average in averages(s.task):
            yield labels(reference, partial(getattr(sk, f"{name}_score"), average=average))
    yield labels(refmlc.accuracy, sk.accuracy_score)
    yield labels(refmlc.hamming_loss, sk.hamming_loss)
    yield scores(refmlc.average_precision, sk.average_precision_score)
    if s.task == "multilabel":
        yield scores(refmlc.auroc, sk.roc_auc_score)
        yield scores(refmlc.coverage_error, sk.coverage_error)
        yield scores(refmlc.ranking_loss, sk.label_ranking_loss)
        yield scores(refmlc.ranking_average_precision, sk.label_ranking_average_precision_score)
        yield scores(refmlc.ndcg, sk.ndcg_score)
        return
    yield labels(refmlc.balanced_accuracy, sk.balanced_accuracy_score)
    yield labels(refmlc.matthews_correlation, sk.matthews_corrcoef)
    yield labels(refmlc.cohen_kappa, sk.cohen_kappa_score)
    yield scores(refmlc.log_loss, sk.log_loss)
    yield scores(refmlc.brier_score, sk.brier_score_loss)
    yield scores(refmlc.auroc, partial(sk.roc_auc_score, multi_class="ovr"))
    if s.task == "binary":
        yield scores(refmlc.average_precision, trapezoid_area)
    else:
        yield scores(refmlc.auroc, partial(sk.roc_auc_score, multi_class="ovo"))
        yield scores(refmlc.top_k_accuracy, sk.top_k_accuracy_score)


def trapezoid_area(truth, scores):
    precision, recall, _ = sk.precision_recall_curve(truth, scores)
    return sk.auc(recall, precision)


def torchmetrics(s):
    import torch
    from torchmetrics.functional import classification

    size = {"multiclass": "num_classes", "multilabel": "num_labels"}.get(s.task)
    options = {size: s.logits.shape[1]} if size else {}

    def call(name, truth, output):
        output = torch.tensor(output)
        output = output.float() if output.is_floating_point() else output
        return getattr(classification, f"{s.task}_{name}")(output, torch.tensor(truth), **options)

    by_labels = {
        refmlc.accuracy: "accuracy",
        refmlc.precision: "precision",
        refmlc.recall: "recall",
        refmlc.f1_score: "f1_score",
        refmlc.jaccard_score: "jaccard_index",
        refmlc.specificity: "specificity",
        refmlc.hamming_loss: "hamming_distance",
        refmlc.matthews_correlation: "matthews_corrcoef",
        refmlc.cohen_kappa: "cohen_kappa",
    }
    by_scores = {
        refmlc.auroc: "auroc",
        refmlc.average_precision: "average_precision",
        refmlc.calibration_error: "calibration_error",
        refmlc.coverage_error: "coverage_error",
        refmlc.ranking_loss: "ranking_loss",
        refmlc.ranking_average_precision: "ranking_average_precision",
    }
    for kind, names in ((of_labels, by_labels), (of_scores, by_scores)):
        for reference, name in names.items():
            if hasattr(classification, f"{s.task}_{name}"):
                yield kind(s, "torchmetrics", reference, partial(call, name))


def river(s):
    from river import metrics

    def fed(kind, truth, output):
        metric = kind()
        for pair in zip(truth.tolist(), output.tolist()):
            metric.update(*(dict(enumerate(x)) if isinstance(x, list) else x for x in pair))
        return metric.get()

    if s.task == "multilabel":
        return
    prefix = "Macro" * (s.task == "multiclass")
    kinds = {reference: prefix + name.title() for reference, name in RATES.items()}
    kinds |= {refmlc.cohen_kappa: "CohenKappa", refmlc.balanced_accuracy: "BalancedAccuracy"}
    for reference, name in kinds.items():
        yield of_labels(s, "river", reference, partial(fed, getattr(metrics, name)))
    loss = metrics.LogLoss if s.task == "binary" else metrics.CrossEntropy
    yield of_scores(s, "river", refmlc.log_loss, partial(fed, loss))
    if s.task == "binary":
        yield of_scores(s, "river", refmlc.auroc, partial(fed, metrics.ROCAUC))


def fairlearn(s):
    from fairlearn import metrics

    functions = {
        refmlc.demographic_parity_gap: metrics.demographic_parity_difference,
        refmlc.demographic_parity_ratio: metrics.demographic_parity_ratio,
        refmlc.equalized_odds_gap: metrics.equalized_odds_difference,
    }
    for reference, function in functions.items() if s.task == "binary" else ():
        compute = partial(function, s.truth, s.predicted, sensitive_features=s.groups)
        yield Number("fairlearn", reference, compute, {"y_pred": s.predicted, "groups": s.groups})


def over_batches(function, size, truth, output):
    starts = range(0, len(truth), size)
    return np.mean([function(truth[at : at + size], output[at : at + size]) for at in starts])


def slips(s):
    average = "binary" if s.task == "binary" else "macro"
    rates = {ref: partial(getattr(sk, f"{n}_score"), average=average) for ref, n in RATES.items()}
    f1, weighted = rates[refmlc.f1_score], partial(sk.f1_score, average="weighted")
    labels = partial(of_labels, s)
    yield labels("swapped arguments", refmlc.precision, lambda y, p: rates[refmlc.precision](p, y))
    yield labels("swapped arguments", refmlc.f1_score, lambda y, p: weighted(p, y))
    for size in (16, 32, 64):
        yield labels("a mean over batches", refmlc.f1_score, partial(over_batches, f1, size))
    in_batches = partial(over_batches, rates[refmlc.precision], 32)
    yield labels("a mean over batches", refmlc.precision, in_batches)
    yield labels("a neighbouring metric", refmlc.f1_score, rates[refmlc.jaccard_score])
    yield labels("a neighbouring metric", refmlc.precision, sk.accuracy_score)
    yield of_scores(s, "a neighbouring metric", refmlc.auroc, sk.average_precision_score)
    hard = np.eye(s.logits.shape[1])[s.predicted] if s.task == "multiclass" else s.predicted
    areas = {
        refmlc.auroc: partial(sk.roc_auc_score, multi_class="ovr"),
        refmlc.average_precision: sk.average_precision_score,
    }
    for reference, area in areas.items():
        compute = partial(area, s.truth, hard)
        yield Number("an area of hard labels", reference, compute, {"y_score": s.probabilities})
    for reference in (refmlc.f1_score, refmlc.recall) if s.task != "multiclass" else ():
        compute = partial(rates[reference], s.truth, (s.logits > 0.5).astype(int))
        yield Number("0.5 applied to logits", reference, compute, {"y_score": s.logits})
    if s.task == "binary":
        other = "the other positive class"
        for reference in (refmlc.f1_score, refmlc.precision):
            yield labels(other, reference, partial(rates[reference], pos_label=0))
        area = sk.average_precision_score
        yield of_scores(s, other, refmlc.average_precision, lambda y, p: area(1 - y, 1 - p))
        yield of_scores(s, other, refmlc.auroc, lambda y, p: sk.roc_auc_score(1 - y, p))


def best_f1(truth, scores):
    precision, recall, _ = sk.precision_recall_curve(truth, scores)
    return np.nanmax(2 * precision * recall / (precision + recall))


def other_quantities(s):
    """Numbers that are reported under a metric's name, though they measure something else."""
    source = "other quantities"
    labels, scores = (partial(kind, s, source) for kind in (of_labels, of_scores))
    kept = len(s.truth) // 32 * 32
    yield labels(refmlc.accuracy, lambda y, p: sk.accuracy_score(y[:kept], p[:kept]))
    if s.task == "binary":
        yield scores(refmlc.auroc, lambda y, p: 2 * sk.roc_auc_score(y, p) - 1)
        yield scores(refmlc.f1_score, best_f1)
        return
    yield labels(refmlc.f1_score, lambda y, p: sk.f1_score(y, p, average=None)[1])
    if s.task == "multilabel":
        yield labels(
            refmlc.f1_score, lambda y, p: sk.f1_score(y.ravel(), p.ravel(), average="macro")
        )
    else:
        yield scores(refmlc.accuracy, sk.top_k_accuracy_score)
        yield labels(refmlc.accuracy, one_vs_rest_accuracy)


def one_vs_rest_accuracy(truth, predicted):
    matrices = sk.multilabel_confusion_matrix(truth, predicted)
    return np.mean([matrix.trace() / matrix.sum() for matrix in matrices])


SOURCES = scikit_learn, torchmetrics, river, fairlearn, slips, other_quantities


class Result(NamedTuple):
    source: str
    title: str
    place: int | None
    """Where the true definition is among the matches."""
    by_chance: dict
    """For each count of digits, the share of invented numbers that match."""


def judge(sample, number, random):
    with warnings.catch_warnings(action="ignore"):
        value = float(number.compute())
    title = f"{number.reference.__name__}={value:.4f} on {sample.task} data"
    try:
        found = explain(f"{value:.4f}", number.reference, sample.truth, **number.columns)
    except refmlc.InputError:
        return Result(number.source, title, None, {})
    tolerance = 2e-6 if number.source == "torchmetrics" else 1e-9
    same = (math.isclose(one.value, value, abs_tol=tolerance) for one in found.matches)
    place = next((at for at, is_same in enumerate(same) if is_same), None)
    # An invented number is within 0.05 of the true one, as a misremembered or a doctored one is.
    invented = value + random.uniform(-0.05, 0.05, INVENTED)
    by_chance = {
        digits: np.mean(
            [any(round(v, digits) == round(x, digits) for v in found.values) for x in invented]
        )
        for digits in DIGITS
    }
    return Result(number.source, title, place, by_chance)


def results(seed, rounds, sources=SOURCES, share=1.0):
    random = np.random.default_rng(seed)
    for task in TASKS * rounds:
        sample = draw(task, random)
        for source in sources:
            for number in source(sample):
                if random.random() < share:
                    yield judge(sample, number, random)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=2, help="samples of each task")
    parser.add_argument("--write", action="store_true", help="put the figures in the docs")
    given = parser.parse_args()
    judged = list(results(given.seed, given.rounds))
    for result in judged:
        if result.place is None:
            print(f"missed: {result.title}, from {result.source}")
    for name, text in figures(judged).items():
        print(text)
        if given.write:
            publish(name, text)


def figures(judged):
    places = [result.place for result in judged]
    rates = [
        np.mean([result.by_chance[digits] for result in judged if result.by_chance])
        for digits in DIGITS
    ]
    table = [
        ["Digits of the number", *map(str, DIGITS)],
        ["---"] * (1 + len(DIGITS)),
        ["Invented numbers that match", *(f"{rate:.1%}" for rate in rates)],
    ]
    return {
        "explain-found": f"{len(places) - places.count(None)} of {len(places)} numbers,"
        f" and lists it first for {places.count(0)}",
        "explain-chance": "\n".join(f"| {' | '.join(row)} |" for row in table),
    }


if __name__ == "__main__":
    main()
