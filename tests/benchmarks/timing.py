"""Times calls side by side, on inputs that none of them has seen before."""

import statistics
import time
import timeit
import tracemalloc

import numpy as np

from refmlc import UndefinedError

SECONDS_A_ROUND = 0.02
MOST_INPUTS_A_ROUND = 200
SECONDS_A_ROW = 1.5

random = np.random.default_rng()


def as_lists(arguments):
    return [value.tolist() if isinstance(value, np.ndarray) else value for value in arguments]


def fresh(generate, rows, *, arrays=False, weighted=False):
    """A function that gives new (arguments, keywords) each time."""

    def draw():
        arguments = list(generate(random, rows))
        keywords = {}
        if weighted:
            height = next(len(value) for value in arguments if isinstance(value, np.ndarray))
            keywords["sample_weight"] = random.uniform(0.1, 2, height)
        if arrays:
            return arguments, keywords
        return as_lists(arguments), dict(zip(keywords, as_lists(keywords.values())))

    return draw


def seconds(function, inputs):
    """Processor time a call. The garbage collector stays on, as it is for users."""

    def run():
        for arguments, keywords in inputs:
            try:  # noqa: SIM105 - suppress() would add its own time.
                function(*arguments, **keywords)
            except UndefinedError:  # A few small draws have no value, which takes as long to find.
                pass

    timer = timeit.Timer(run, setup="import gc; gc.enable()", timer=time.process_time)
    return timer.timeit(1) / len(inputs)


def race(functions, draw, most_rounds=5):
    """The median time of each function, over rounds in which they take turns on the same inputs.

    A first call warms them up and sizes the rounds. If there is no time for more, it is the result.
    """
    inputs = [draw()]
    first = [seconds(function, inputs) for function in functions]
    if sum(first) > SECONDS_A_ROW / 2 or not most_rounds:
        return first
    calls = [min(MOST_INPUTS_A_ROUND, 1 + int(SECONDS_A_ROUND / (each + 1e-9))) for each in first]
    rounds = []
    for _ in range(min(most_rounds, int(SECONDS_A_ROW / (sum(first) + 1e-9)))):
        inputs = [draw() for _ in range(max(calls))]
        rounds.append([seconds(each, inputs[:count]) for each, count in zip(functions, calls)])
    return [statistics.median(column) for column in zip(*rounds)]


def peak_bytes(function, draw):
    """The most memory that one call holds, beyond its input."""
    arguments, keywords = draw()
    tracemalloc.start()
    try:
        function(*arguments, **keywords)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def duration(elapsed):
    unit, name = next(
        pair for pair in [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (0, "")] if elapsed >= pair[0]
    )
    return f"{figure(elapsed / unit)} {name}" if unit else "<1 µs"


def figure(value):
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


def ratio(peer, ours):
    """The peer's time over ours."""
    return f"{figure(peer / ours)}×"
