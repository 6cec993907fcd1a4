"""Each quick way to count rows gives what adding their weights one by one does."""

import math
import pickle
import random
from collections import Counter
from fractions import Fraction

import pytest

import refmlc
from refmlc.core import inputs
from refmlc.core.inputs import arrays
from refmlc.core.inputs import weights as weighing
from refmlc.core.inputs.bitsets import bit_planes, marked_rows, rows_by_number
from refmlc.metrics.shared import tallies
from refmlc.metrics.shared.targets import row_sums

ROWS = 701
WEIGHTS = {
    "none": lambda draw: None,
    "whole": lambda draw: [draw.randrange(4) for _ in range(ROWS)],
    "floats": lambda draw: [draw.choice([0.0, draw.uniform(0.1, 9)]) for _ in range(ROWS)],
    "of classes": lambda draw: draw.choices([0.0, 1 / 3, 0.7, 12.1], k=ROWS),
    "mixed": lambda draw: [draw.choice([0, 2, 0.1]) for _ in range(ROWS)],
}


@pytest.fixture(autouse=True)
def few_rows_are_many(monkeypatch):
    monkeypatch.setattr(weighing, "LEAST_SLICED", 100)


def weights_and_fractions(kind, draw):
    given = WEIGHTS[kind](draw)
    weights = inputs.read_weights(given, ROWS)
    return weights, [int(Fraction(weight) * weights.scale) for weight in given or [1] * ROWS]


@pytest.mark.parametrize("length", [1, 7, 8, 9, 64, 301])
def test_the_sets_of_rows_are_those_of_the_bytes(length):
    cells = random.Random(length).randbytes(length)
    planes = bit_planes(cells)
    assert planes == [marked_rows(bytes(cell >> bit & 1 for cell in cells)) for bit in range(8)]
    sizes = {cell: rows.bit_count() for cell, rows in rows_by_number(planes, length).items()}
    assert sizes == Counter(cells)
    assert rows_by_number(planes, length, most=len(sizes)).keys() == sizes.keys()
    assert rows_by_number(planes, length, most=len(sizes) - 1) == {}


@pytest.mark.parametrize("kind", WEIGHTS)
@pytest.mark.parametrize("classes", [1, 2, 5, 20, 40, 255])
def test_classes_are_counted_alike_as_bytes_and_as_objects(classes, kind):
    draw = random.Random(classes)
    true, predicted = (draw.choices(range(first, classes + first), k=ROWS) for first in (0, 1))
    weights, scaled = weights_and_fractions(kind, draw)
    C = Counter()
    for y, guess, weight in zip(true, predicted, scaled):
        C[y, guess] += weight
    for order in (range(classes + 1), [classes + 9, *range(classes, 0, -2)]):
        totals = [[C[k, k] for k in order]]
        for side in (true, predicted):
            sums = Counter()
            for label, weight in zip(side, scaled):
                sums[label] += weight
            totals.append([sums[k] for k in order])
        matrix = [[C.get((j, k), 0) for k in order] for j in order]
        cells = {(j, k): n for j, row in enumerate(matrix) for k, n in enumerate(row) if n}
        for hold in (list, iter):
            pair = inputs.read_label_pair(true, hold(predicted))
            assert bool(pair[1].codes) == (hold is list)
            assert list(tallies.class_totals(*pair, weights, order)) == totals
            of_last = tallies.totals_of_class(*pair, weights, order[-1])
            assert list(of_last) == [sums[-1] for sums in totals]
            assert tallies.confusion_counts(*pair, weights, order) == matrix
            assert tallies.confusion_cells(*pair, weights, order) == cells
            assert list(pair[0].differences(pair[1])) == [y != p for y, p in zip(true, predicted)]


@pytest.mark.parametrize("labels", [None, [700, 3], [3.0, 5], [-1, 3, 2**20]])
def test_many_class_numbers_are_counted_as_their_lists_are(labels, monkeypatch):
    np = pytest.importorskip("numpy")
    monkeypatch.setattr(arrays, "LEAST_LONG", ROWS)
    true, predicted = list(range(ROWS)), [k // 3 * 3 for k in range(ROWS)]
    for function in (refmlc.label_counts, refmlc.confusion_matrix):
        held = function(np.array(true), np.array(predicted), labels=labels)
        assert held == function(true, predicted, labels=labels)


@pytest.mark.parametrize("kind", WEIGHTS)
def test_label_sets_are_counted_by_column(kind):
    draw = random.Random(0)
    true, predicted = ([draw.choices([0, 1], k=3) for _ in range(ROWS)] for _ in range(2))
    weights, scaled = weights_and_fractions(kind, draw)
    right = [list(map(min, *rows)) for rows in zip(true, predicted)]
    assert list(tallies.label_totals(*inputs.read_indicator_pair(true, predicted), weights)) == [
        [sum(weight * row[k] for weight, row in zip(scaled, Y)) for k in range(3)]
        for Y in (right, true, predicted)
    ]
    cells = draw.randbytes(ROWS)
    assert weights.sum(cells) == sum(weight * cell for weight, cell in zip(scaled, cells))
    assert weights.marked(cells, cells[0]) == sum(w for w, c in zip(scaled, cells) if c == cells[0])


@pytest.mark.parametrize("height", [1, 254, 255, 256])
@pytest.mark.parametrize("width", [1, 3])
def test_a_full_column_does_not_carry_into_the_next(height, width):
    sums = tallies.weight_by_column(b"\1" * height * width, width, inputs.Weights(None, height))
    assert sums == [height] * width


@pytest.mark.parametrize("height", [1, 299, 300])
@pytest.mark.parametrize("width", [1, 64, 65, 255, 256])
def test_a_full_row_does_not_carry_into_the_next(height, width):
    ones = [width, 0, width, 1] * height
    cells = b"".join((b"\1" * count).ljust(width, b"\0") for count in ones[:height])
    assert list(row_sums(cells, width)) == ones[:height]


def read(given):
    try:
        weights = inputs.read_weights(given, ROWS)
    except refmlc.InputError as error:
        return str(error)
    copy = pickle.loads(pickle.dumps(weights))
    return weights.all_count(), weights.total, weights.scale, weights.scaled, copy.scaled


@pytest.mark.parametrize(
    ("common", "rare", "is_sliced"),
    [
        *((0.3, rare, True) for rare in (0.0, 1e-100, 1e100, 2.0**70)),
        *((0.3, rare, False) for rare in (-0.0, -1.0, 5e-324, 1e300, math.inf, math.nan, 1, None)),
        *((3, rare, True) for rare in (0, 2**63 - 1)),
        *((3, rare, False) for rare in (-1, 2**63, True)),
        (2.0**60, 2.0**61, True),
        (0.0, 0.0, False),
        (0.0, 5e-324, False),
    ],
)
def test_weights_by_binary_digit_are_the_weights_one_by_one(common, rare, is_sliced):
    given = [common] * (ROWS - 1) + [rare]
    assert bool(weighing.sliced(given, ROWS)) == is_sliced
    assert read(given) == read(tuple(given))
    assert read(given[1:]) == read(tuple(given[1:]))


def test_true_weighs_1_whatever_byte_holds_it():
    np = pytest.importorskip("numpy")
    mask = np.array([0, 2, *[127] * (ROWS - 2)], "u1").view(bool)
    assert read(mask) == read((0, *[1] * (ROWS - 1)))


@pytest.mark.parametrize("dtype", ["?", "u1", ">i2", "u8", "f2", ">f4", "f8"])
def test_an_array_of_weights_is_read_as_its_list(dtype):
    np = pytest.importorskip("numpy")
    array = np.random.default_rng(0).uniform(0.1, 100, 2 * ROWS).astype(dtype)[::-2]
    assert weighing.sliced(array, ROWS)
    assert read(array) == read(tuple(array.tolist()))
    if "f" in dtype:
        array[5] = np.inf
        assert "sample_weight[5] is inf" in read(array)
