"""Generated hard fits, each judged by `peer`.

    python -m tests.linear.hard_fits 0 5400

runs the seeds of a range, and prints a table of outcomes and every fit that was missed or refused.
With --write it also puts the totals in the docs.
"""

import random
import sys
import time
from collections import Counter, defaultdict

from refmlc import ConvergenceError, SeparationError, fit_logistic, fit_softmax
from tests.linear.peer import error_of
from tests.linear.problems import separates
from tests.linear.sweeps import read_seeds, report


def gaussian(draw, classes=None, width=None):
    classes, width = classes or draw.choice([2, 2, 3]), width or draw.randint(1, 3)
    y = [*range(classes), *(draw.randrange(classes) for _ in range(draw.randint(3, 14)))]
    centres = [[draw.gauss(0, 0.7) for _ in range(width)] for _ in range(classes)]
    return [[draw.gauss(centre, 1) for centre in centres[label]] for label in y], y


def nearly_separable(draw):
    X, _ = gaussian(draw, 2)
    normal = [draw.gauss(0, 1) for _ in X[0]]
    X.sort(key=lambda row: sum(a * b for a, b in zip(row, normal)))
    cut, overlap = draw.randrange(1, len(X) - 1), 10 ** -draw.uniform(1, 15)
    y = [int(index > cut) for index in range(len(X))]
    for _ in range(draw.randint(1, len(normal) + 1)):
        X.append([a - overlap * (b + draw.gauss(0, 0.5)) for a, b in zip(X[cut], normal)])
        y.append(1)
    return X, y, {"l2": draw.choice([0, 0, 10 ** -draw.uniform(0, 40)])}


def collinear(draw):
    X, y = gaussian(draw, width=draw.randint(1, 2))
    X = [[round(8 * cell) / 8 for cell in row] for row in X]
    if draw.random() < 0.5:
        levels = draw.randint(2, 3)
        X = [[*row, *(float(i % levels == k) for k in range(levels))] for i, row in enumerate(X)]
    else:
        a, b, c = (draw.choice([-3, -1, 0.5, 1, 1024]) for _ in range(3))
        X = [[*row, a * row[0] + b * row[-1] + c] for row in X]
    return X, y, {"l2": draw.choice([0, 1e-4, 10 ** -draw.uniform(0, 30), 1e-100])}


def nearly_collinear(draw):
    X, y = gaussian(draw, width=2)
    noise = 10 ** -draw.uniform(4, 18)
    X = [[a, b, a + b + noise * draw.gauss(0, 1)] for a, b in X]
    return X, y, {"l2": draw.choice([0 if noise > 1e-12 else 1, 10 ** -draw.uniform(0, 30)])}


def outlying(draw):
    X, y = gaussian(draw)
    size = draw.choice([10 ** draw.uniform(3, 12), 10 ** draw.uniform(12, 40), 3.4e38])
    size = draw.choice([size, size, size, 10 ** draw.uniform(40, 308), sys.float_info.max])
    for _ in range(draw.randint(1, 3)):
        draw.choice(X)[draw.randrange(len(X[0]))] = size * draw.choice([1, 1, -1, draw.random()])
    return X, y, {"l2": draw.choice([1, 1, 1e-4, 0])}


def badly_scaled(draw):
    X, y = gaussian(draw)
    power = draw.choice([6, 6, 20, 100])
    units = [10 ** draw.uniform(-power, power) for _ in X[0]]
    offsets = [draw.choice([0, 10 ** draw.uniform(0, 11)]) for _ in X[0]]
    X = [[(cell + offset) * unit for cell, offset, unit in zip(row, offsets, units)] for row in X]
    options = {"l2": draw.choice([0, 1, 10 ** draw.uniform(-12, 12)])}
    return X, y, options | {"fit_intercept": draw.random() < 0.8}


def badly_weighted(draw):
    X, y = gaussian(draw)
    power = draw.choice([4, 10, 30])
    weights = [10 ** draw.uniform(-power, power) for _ in y]
    return X, y, {"l2": draw.choice([0, 1, 1e-8]), "sample_weight": weights}


def many_classes(draw):
    X, y = gaussian(draw, draw.randint(5, 10), draw.randint(1, 2))
    return X, y, {"l2": draw.choice([0, 1, 10 ** -draw.uniform(0, 12)])}


def lasso(draw):
    plain = (*gaussian(draw, draw.randint(2, 4), draw.randint(2, 5)), {"l2": 1})
    X, y, options = draw.choice(
        [collinear, badly_scaled, nearly_separable, outlying, *[lambda _: plain] * 3]
    )(draw)
    l2 = draw.choice([0, options["l2"]])
    return X, y, options | {"l1": 10 ** draw.uniform(-4, 0.5), "l2": l2}


def wide(draw):
    """More columns than rows: dense, or sparse with repeated columns, as the words of texts are."""
    y = [0, 1, *(draw.randrange(2) for _ in range(draw.randint(1, 6)))]
    if draw.random() < 0.7:
        units = [10 ** draw.uniform(-1, draw.choice([0, 4])) for _ in range(len(y) + 2)]
        X = [[draw.gauss(label, 1) * unit for unit in units] for label in y]
    else:
        y, cell = y * 2 + [0] * 8, draw.choice([lambda: 1.0, draw.random])
        used = [draw.sample(range(len(y)), draw.choice([1, 1, 2])) for _ in range(25)]
        X = [[cell() * (row in rows) for rows in used] for row in range(len(y))]
    weights = draw.choice([None, [10 ** draw.uniform(-3, 3) for _ in y]])
    options = {"l2": draw.choice([1, 10 ** draw.uniform(-8, 3)]), "sample_weight": weights}
    return X, y, options | {"fit_intercept": draw.random() < 0.8}


KINDS = [
    nearly_separable,
    collinear,
    nearly_collinear,
    outlying,
    badly_scaled,
    badly_weighted,
    many_classes,
    lasso,
]


def generated(seed, kind=None):
    """The kind, the fit, its data and its options."""
    kind, draw = kind or KINDS[seed % len(KINDS)], random.Random(seed)
    X, y, options = kind(draw)
    fit = fit_logistic if max(y) == 1 and draw.random() < 0.8 else fit_softmax
    return kind, fit, X, y, options


def trial(seed, kind=None):
    """What became of one fit, its error, and the time that it took."""
    kind, fit, X, y, options = generated(seed, kind)
    start = time.process_time()
    try:
        model = fit(X, y, **options)
    except SeparationError as error:
        outcome = "separable" if separates(error.direction, X, y) else "missed"
        return outcome, 0, time.process_time() - start
    except ConvergenceError:
        return "refused", 0, time.process_time() - start
    seconds = time.process_time() - start
    error = error_of(model, X, y, options.get("sample_weight"), collinear=kind is collinear)
    return "within 1e-9" if error <= 1e-9 else "missed", error, seconds


def sweep(seeds):
    """Each seed's fit, and for every eighth a wide one too, as (seed, kind)."""
    for seed in seeds:
        yield seed, KINDS[seed % len(KINDS)]
        if not seed % len(KINDS):
            yield seed, wide


def main():
    given = read_seeds(__doc__)
    outcomes, errors, times = defaultdict(Counter), Counter(), Counter()
    for seed, generate in sweep(range(given.first, given.last)):
        outcome, error, seconds = trial(seed, generate)
        kind = generate.__name__
        outcomes[kind][outcome] += 1
        errors[kind], times[kind] = max(errors[kind], error), max(times[kind], seconds)
        if outcome in ("missed", "refused"):
            print(f"seed {seed}, {kind}: {outcome}, {error:.2g}, {seconds:.1f} s", flush=True)
    for kind, counts in outcomes.items():
        print(f"{kind}: {dict(counts)}; at most {errors[kind]:.2g} off, and {times[kind]:.2f} s")
    report("hard-fits", given.write, sum(outcomes.values(), Counter()), max(errors.values()))


if __name__ == "__main__":
    main()
