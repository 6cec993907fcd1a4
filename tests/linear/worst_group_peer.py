"""Hard fits for the worst group: python -m tests.linear.worst_group_peer FIRST LAST.

The peer is a primal-dual interior-point method in long decimals, on "minimise t + the penalty,
where each group's loss is at most t". It starts from zero, and shares no code with the package.
"""

import decimal
import random
from collections import Counter
from decimal import Decimal
from operator import mul

from refmlc import ConvergenceError, SeparationError, fit_worst_group
from tests.linear.sweeps import read_seeds, report


def solved(system):
    """Gauss and Jordan's elimination. The last column is the right side."""
    for index in range(len(system)):
        pivot = system[index] = [cell / system[index][index] for cell in system[index]]
        system = [
            row if row is pivot else [a - row[index] * b for a, b in zip(row, pivot)]
            for row in system
        ]
    return [row[-1] for row in system]


def constraint(rows, point):
    """t less a group's mean loss, with the gradient and the Hessian of that loss less t."""
    size, total = len(point), sum(weight for _, _, weight in rows)
    slack, gradient = point[-1], [Decimal(0)] * (size - 1) + [Decimal(-1)]
    hessian = [[Decimal(0)] * size for _ in point]
    for x, sign, weight in rows:
        margin = sign * sum(map(mul, x, point))
        power = (-abs(margin)).exp()
        slack -= weight / total * (max(-margin, 0) + (1 + power).ln())
        wrong = (power if margin > 0 else 1) / (1 + power)
        for a, first in enumerate(x):
            gradient[a] -= weight / total * sign * wrong * first
            for b, second in enumerate(x):
                hessian[a][b] += weight / total * power / (1 + power) ** 2 * first * second
    return slack, gradient, hessian


def peer(X, y, groups, l2=1, fit_intercept=True, sample_weight=None):
    """The weights, and then any intercept."""
    with decimal.localcontext(decimal.Context(prec=100)):
        weights = list(map(Decimal, sample_weight or [1] * len(y)))
        members = {}
        for x, label, group, weight in zip(X, y, groups, weights):
            cells = [*map(Decimal, x), *[1] * fit_intercept]
            members.setdefault(group, []).append((cells, 2 * label - 1, weight))
        ridge = [Decimal(l2) / sum(weights)] * len(X[0]) + [0] * (fit_intercept + 1)
        point = [Decimal(0)] * (len(ridge) - 1) + [Decimal(2)]

        def at(point):
            return [constraint(rows, point) for rows in members.values()]

        def barrier(point, parts, mu):
            penalty = sum(r * w * w for r, w in zip(ridge, point)) / 2
            return point[-1] + penalty - mu * sum(slack.ln() for slack, _, _ in parts)

        parts, mu = at(point), Decimal("0.1")
        duals, places = [mu / slack for slack, _, _ in parts], range(len(point))
        for _ in range(2000):
            system = []
            for a in places:
                row = [
                    ridge[a] * (a == b)
                    + sum(q * (H[a][b] + g[a] * g[b] / s) for q, (s, g, H) in zip(duals, parts))
                    for b in places
                ]
                slope = ridge[a] * point[a] + (a == places[-1])
                system.append([*row, -slope - sum(mu * g[a] / s for s, g, _ in parts)])
            step = solved([*system])
            fall = sum(move * row[-1] for move, row in zip(step, system))
            if mu < 1e-32 and fall < mu / 1000:
                return list(map(float, point[:-1]))
            duals = [
                max((mu + q * sum(map(mul, g, step))) / s, q / 1000)
                for q, (s, g, _) in zip(duals, parts)
            ]
            length, before = Decimal(1), barrier(point, parts, mu)
            while True:
                trial = [w + length * move for w, move in zip(point, step)]
                after = at(trial)
                inside = all(new[0] > old[0] / 1000 for new, old in zip(after, parts))
                if inside and barrier(trial, after, mu) <= before - length * fall / 100:
                    break
                length /= 2
            point, parts = trial, after
            duals = [min(q, 100 * mu / s) for q, (s, _, _) in zip(duals, parts)]
            if fall < mu / 2 and mu >= 1e-32:
                mu /= 50
    raise AssertionError("the peer did not converge")


def drawn(seed):
    """Groups that conflict, repeat each other, have one class or one row, on awkward columns."""
    draw = random.Random(seed)
    rows, width = draw.randint(4, 14), draw.randint(1, 3)
    y = [0, 1, *(draw.randrange(2) for _ in range(rows - 2))]
    signal, coarse = draw.choice([0, 1, 4]), draw.random() < 0.3
    X = [[draw.gauss(signal * label, 1) for _ in range(width)] for label in y]
    units = [draw.choice([1, 1, 1, 1e-4, 1e3]) for _ in range(width)]
    offset = draw.choice([0, 0, 0, 1e6])
    X = [[offset + unit * (round(x) if coarse else x) for x, unit in zip(row, units)] for row in X]
    count = draw.choice([2, 2, 3, 5])
    groups = draw.choice([y, range(rows), *[[draw.randrange(count) for _ in y]] * 4])
    groups = list(groups)
    if draw.random() < 0.15:
        X, y, groups = X * 2, y * 2, groups + [100 + group for group in groups]
    options = {"l2": draw.choice([1e-6, 0.01, 1, 1, 1, 1000]), "fit_intercept": draw.random() < 0.8}
    if draw.random() < 0.3:
        options["sample_weight"] = [10 ** draw.uniform(-3, 3) for _ in y]
    return (X, y, groups), options


def error(model, data, options):
    """The largest error of a coefficient, relative above 1."""
    pairs = zip([*model.weights, model.intercept], peer(*data, **options))
    return max(abs(ours - theirs) / max(1, abs(theirs)) for ours, theirs in pairs)


def main():
    given = read_seeds(__doc__)
    outcomes, largest = Counter(), 0
    for seed in range(given.first, given.last):
        data, options = drawn(seed)
        try:
            found = error(fit_worst_group(*data, **options), data, options)
        except (ConvergenceError, SeparationError) as failure:
            print(f"seed {seed}: {failure}")
            outcomes["refused"] += 1
        else:
            largest = max(largest, found)
            outcomes["within 1e-9" if found <= 1e-9 else "missed"] += 1
            if found > 1e-9:
                print(f"seed {seed}: missed by {found:.2g}")
    report("worst-group-fits", given.write, outcomes, largest)


if __name__ == "__main__":
    main()
