"""Faults that can be planted in any implementation, two at a time.

Each takes a function and gives one with the fault added. Run this file to try every pair, with
`python -m tests.oracle.planted [SEED] [--write]`.
"""

import math
from argparse import ArgumentParser
from functools import partial
from itertools import combinations
from random import Random
from typing import NamedTuple

import refmlc
from refmlc.oracle import assert_agrees, check
from tests.oracle.faulty import logistic
from tests.publishing import publish


def on_weights(change):
    def plant(function):
        return lambda *args, sample_weight: function(*args, sample_weight=change(sample_weight))

    return plant


def on_argument(at, change):
    def plant(function):
        return lambda *args, **weights: function(
            *args[:at], change(args[at]), *args[at + 1 :], **weights
        )

    return plant


def on_rows(choose):
    def plant(function):
        def faulty(*args, **weights):
            kept = choose(*args)
            args = [[arg[row] for row in kept] for arg in args]
            return function(*args, **{k: [w[row] for row in kept] for k, w in weights.items()})

        return faulty

    return plant


def on_result(change):
    return lambda function: lambda *args, **weights: change(function(*args, **weights), *args)


def on_labels(change):
    def plant(function):
        return lambda y, p, **weights: function([*map(change, y)], [*map(change, p)], **weights)

    return plant


def untied(scores):
    order = sorted(range(len(scores)), key=scores.__getitem__)
    return [*map({row: rank for rank, row in enumerate(order)}.get, range(len(scores)))]


def two_groups(groups):
    first = min(groups)
    return [int(group != first) for group in groups]


def second_row(result, first, *_):
    first[1]
    return result


def shared(most):
    return {
        "zero weights taken as 1": on_weights(lambda weights: [w or 1 for w in weights]),
        "weights capped at 100": on_weights(lambda weights: [min(w, 100) for w in weights]),
        f"only {most} rows read": on_rows(lambda y, *_: range(min(most, len(y)))),
        "an index error on one row": on_result(second_row),
    }


class Host(NamedTuple):
    reference: object
    keywords: dict
    faults: dict


HOSTS = [
    Host(
        refmlc.average_precision,
        {"weighted": True},
        {
            "ties by row order": on_argument(1, untied),
            "a hidden sigmoid": on_argument(
                1, lambda s: s if 0 <= min(s) <= max(s) <= 1 else [*map(logistic, s)]
            ),
            **shared(500),
        },
    ),
    Host(
        refmlc.auroc,
        {"weighted": True},
        {
            "close scores merged": on_argument(1, lambda s: [round(x, 10) for x in s]),
            "a direction from the data": on_result(lambda area, *_: max(area, 1 - area)),
            "weights rounded up": on_weights(lambda weights: [*map(math.ceil, weights)]),
            "only 1,000 rows read": on_rows(lambda y, *_: range(min(1000, len(y)))),
        },
    ),
    Host(
        refmlc.f1_score,
        {"weighted": True, "average": "macro"},
        {
            "classes capped at 10": on_labels(lambda label: min(label, 10)),
            "a factor of 0.9": on_result(lambda f1, *_: 0.9 * f1),
            **shared(100),
        },
    ),
    Host(
        refmlc.brier_score,
        {"weighted": True},
        {
            "certain rows softened": on_argument(
                1, lambda p: [{0: 0.01, 1: 0.99}.get(q, q) for q in p]
            ),
            **shared(128),
        },
    ),
    Host(
        refmlc.demographic_parity_gap,
        {"weighted": True},
        {
            "later groups merged": on_argument(2, two_groups),
            "weights dropped": on_weights(lambda weights: None),
            "only 600 rows read": on_rows(lambda y, *_: range(min(600, len(y)))),
        },
    ),
    Host(
        refmlc.hamming_loss,
        {"weighted": True},
        {
            "only 64 labels read": on_labels(lambda row: row[:64]),
            "empty rows skipped": on_rows(
                lambda Y, P: [at for at, row in enumerate(Y) if any(row)] or range(len(Y))
            ),
            "zero weights taken as 1": on_weights(lambda weights: [w or 1 for w in weights]),
            "only 500 rows read": on_rows(lambda y, *_: range(min(500, len(y)))),
        },
    ),
    Host(
        refmlc.softmax,
        {},
        {
            "logits clamped": on_argument(
                0, lambda z: [x if x == -math.inf else min(max(x, -50), 50) for x in z]
            ),
            "NaN at a mask": on_result(
                lambda p, z: [math.nan if x == -math.inf else q for q, x in zip(p, z)]
            ),
            "a tail left out": on_result(lambda p, z: p[:64] + [0.0] * len(p[64:])),
        },
    ),
]

MOST_ROWS = 2600


class Pair(NamedTuple):
    host: Host
    first: str
    second: str

    def __str__(self):
        return f"{self.host.reference.__name__}: {self.first}, and {self.second}"

    def candidate(self, *names):
        options = {k: v for k, v in self.host.keywords.items() if k != "weighted"}
        function = partial(self.host.reference, **options)
        for name in names:
            function = self.host.faults[name](function)
        return function

    def shows(self, example, name):
        """Whether one of the faults, planted alone, fails on a counterexample."""
        keywords = {k: v for k, v in self.host.keywords.items() if k != "weighted"}
        arguments = self.candidate(name), self.host.reference, *example.args
        try:
            assert_agrees(*arguments, sample_weight=example.sample_weight, **keywords)
        except AssertionError:
            return True
        return False

    def both_are_found(self, seed=0):
        """Whether each fault has a wrong finding of its own, on whose input it fails alone."""
        candidate = self.candidate(self.first, self.second)
        keywords = {"max_rows": MOST_ROWS, "seed": seed, **self.host.keywords}
        report = check(candidate, self.host.reference, **keywords)
        wrong = [finding for finding in report.findings if finding.verdict == "wrong"]
        first, second = (
            {finding.name for finding in wrong if self.shows(finding.counterexample, name)}
            for name in self[1:]
        )
        return bool(first and second) and len(first | second) > 1, report


PAIRS = [Pair(host, *names) for host in HOSTS for names in combinations(host.faults, 2)]


def sample(count, seed=0):
    return Random(seed).sample(PAIRS, count)


def main():
    parser = ArgumentParser(description="Check each pair of planted faults.")
    parser.add_argument("seed", nargs="?", type=int, default=0)
    parser.add_argument("--write", action="store_true", help="put the figure into the docs")
    arguments, count = parser.parse_args(), 0
    for pair in PAIRS:
        found, report = pair.both_are_found(arguments.seed)
        count += found
        names = ", ".join(finding.name for finding in report.findings)
        print("found " if found else "MISSED", pair, "->", names, flush=True)
    figure = f"Both faults are found in {count} of {len(PAIRS)} pairs."
    print(figure)
    if arguments.write:
        publish("planted-pairs", figure)


if __name__ == "__main__":
    main()
