"""Fresh inputs for the benchmark. Each generator returns a function's positional arguments."""

import numpy as np
from scipy.special import softmax

import refmlc

CLASSES = 5
LABELS = 20


def binary(random, rows):
    truth = _classes(random, rows, 2)
    return truth, np.where(random.random(rows) < 0.8, truth, 1 - truth)


def multiclass(random, rows, classes=CLASSES):
    truth = _classes(random, rows, classes)
    return truth, np.where(random.random(rows) < 0.7, truth, random.integers(classes, size=rows))


def hundred_classes(random, rows):
    return multiclass(random, rows, 100)


def thousand_classes(random, rows):
    return multiclass(random, rows, 1_000)


def float_classes(random, rows):
    return tuple(column.astype(float) for column in multiclass(random, rows, 10))


def signs(random, rows):
    return tuple(2 * column - 1 for column in binary(random, rows))


def named_classes(random, rows):
    return tuple(np.char.add("class ", column.astype(str)) for column in multiclass(random, rows))


def with_costs(random, rows):
    return (*multiclass(random, rows), random.random((CLASSES, CLASSES)))


def multilabel(random, rows, labels=LABELS):
    truth = _label_sets(random, rows, labels)
    return truth, np.where(random.random(truth.shape) < 0.8, truth, 1 - truth)


def label_sets(random, rows):
    return (_label_sets(random, rows, LABELS),)


def label_pair(random, rows):
    return _label_sets(random, rows, LABELS), 0, 1


def grouped(random, rows):
    return (*binary(random, rows), np.arange(rows) // 2 % 3)


def accuracy_by_group(random, rows):
    return refmlc.accuracy, *grouped(random, rows)


def scores(random, rows):
    truth = _classes(random, rows, 2)
    return truth, random.normal(truth, 1)


def two_scores(random, rows):
    truth, values = scores(random, rows)
    return truth, values, random.normal(values, 1)


def two_predictions(random, rows):
    truth, predicted = binary(random, rows)
    return truth, predicted, np.where(random.random(rows) < 0.3, 1 - predicted, predicted)


def successes(random, rows):
    return int(random.binomial(rows, 0.8)), rows


def f1_of_scores(random, rows):
    return refmlc.f1_score, *scores(random, rows)


def graded_scores(random, rows):
    truth, values = label_scores(random, rows)
    return truth * random.integers(1, 4, size=truth.shape), values


def tied_scores(random, rows):
    truth, values = scores(random, rows)
    return truth, values.round(2)


def probabilities(random, rows):
    truth, values = scores(random, rows)
    return truth, 1 / (1 + np.exp(-values))


def label_probabilities(random, rows):
    truth, values = label_scores(random, rows)
    return truth, 1 / (1 + np.exp(-values))


def class_probabilities(random, rows, classes=CLASSES):
    truth = _classes(random, rows, classes)
    logits = random.normal(size=(rows, classes))
    logits[np.arange(rows), truth] += 1
    return truth, softmax(logits, axis=1)


def label_scores(random, rows, labels=LABELS):
    truth = _label_sets(random, rows, labels)
    return truth, random.normal(truth, 1)


def features(random, rows, classes=2, width=3):
    truth = _classes(random, rows, classes)
    return random.normal(size=(rows, width)) + random.normal(size=(classes, width))[truth], truth


def class_features(random, rows):
    return features(random, rows, classes=4)


def label_features(random, rows, labels=4, width=3):
    inputs = random.normal(size=(rows, width))
    logits = inputs @ random.normal(size=(width, labels)) + random.logistic(size=(rows, labels))
    return inputs, (logits > 0).astype(int)


def _classes(random, rows, count):
    truth = random.integers(count, size=rows)
    truth[: 6 * count] = np.resize(np.arange(count), 6 * count)[:rows]  # Every class occurs.
    return truth


def _label_sets(random, rows, labels):
    truth = (random.random((rows, labels)) < 0.3).astype(int)
    # Every row and, given enough rows, every column has both values.
    truth[np.arange(rows), np.arange(rows) % labels] = 1
    truth[np.arange(rows), (np.arange(rows) + 1) % labels] = 0
    return truth
