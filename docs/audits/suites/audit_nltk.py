"""NLTK against refmlc."""

from claiming import claim
from nltk.metrics import AnnotationTask, ConfusionMatrix, interval_distance, scores

import refmlc

claim(refmlc.accuracy, name="accuracy()")(scores.accuracy)


def of_sets(reference, function):
    """It compares the set of the positive rows with the set of those predicted positive."""

    @claim(reference, name=f"{function.__name__}()", task="binary")
    def candidate(*columns):
        return function(*({row for row, y in enumerate(labels) if y == 1} for labels in columns))


of_sets(refmlc.precision, scores.precision)
of_sets(refmlc.f1_score, scores.f_measure)


def of_each_class(reference, method, **options):
    @claim(reference, name=f"ConfusionMatrix().{method}()", average=None, **options)
    def candidate(y_true, y_pred):
        matrix = ConfusionMatrix(y_true, y_pred)
        return list(map(getattr(matrix, method), sorted({*y_true, *y_pred})))


of_each_class(refmlc.recall, "recall", task="multiclass")
of_each_class(refmlc.f1_score, "f_measure", task="multiclass")


def annotations(*columns):
    return [(coder, row, y) for coder, ys in enumerate(columns) for row, y in enumerate(ys)]


@claim(refmlc.cohen_kappa, name="AnnotationTask().kappa()", max_rows=300)
def kappa(y_true, y_pred):
    return AnnotationTask(annotations(y_true, y_pred)).kappa()


@claim(
    refmlc.cohen_kappa,
    name="AnnotationTask(distance=interval_distance).weighted_kappa(9)",
    weights="quadratic",
    labels=[0, 1, 2, 3],
    max_rows=300,
)
def quadratic_kappa(y_true, y_pred):
    task = AnnotationTask(annotations(y_true, y_pred), interval_distance)
    return task.weighted_kappa(max_distance=9)
