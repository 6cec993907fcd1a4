"""The command line of a sweep of generated fits, and the sentence that reports it."""

import argparse

from tests.publishing import publish


def read_seeds(description):
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("last", type=int, help="the seed to stop before")
    parser.add_argument("--write", action="store_true", help="put the result in the docs")
    return parser.parse_args()


def report(marker, write, outcomes, largest_error):
    separable = outcomes["separable"]
    sentence = (
        f"Of {outcomes.total():,} fits,"
        f" {outcomes['within 1e-9']:,} came within 1e-9 of the optimum,"
        + (f" {separable:,} rightly raised `SeparationError`," if separable else "")
        + f" {outcomes['refused'] or 'none'} gave up with an error and"
        f" {outcomes['missed'] or 'none'} returned a wrong answer; the largest error was"
        f" {largest_error:.2g}."
    )
    print(sentence)
    if write:
        publish(marker, sentence)
