"""Comparing a plain implementation with the reference under conventions, with no search."""

import math
from copy import deepcopy
from itertools import chain, combinations, islice

from refmlc.core.errors import InputError
from refmlc.oracle import cases
from refmlc.oracle.conventions import families
from refmlc.oracle.reference.expectation import expect
from refmlc.oracle.reference.values import leaves, to_value

MOST_CELLS = 30
AIMED = 24


def answer(candidate, case):
    args = deepcopy(case.args)
    keywords = {"sample_weight": case.sample_weight[:]} if case.sample_weight else {}
    try:
        return to_value(candidate(*args, **keywords))
    except (ZeroDivisionError, ValueError):
        return math.nan


def small_cases(setting):
    """Those that are valid, and on which float arithmetic is accurate."""
    enumerated = islice(cases.exhaustive(setting), 3, 60, 7)
    for case in chain(enumerated, islice(cases.aimed(setting), AIMED)):
        if case.cells <= MOST_CELLS and not case.has_extreme_weights and setting.assumes(case):
            try:
                expect(setting, case)
            except InputError:
                continue
            yield case


def same(true, given):
    if true != true or given != given:
        return all(any(leaf != leaf for leaf in leaves(value)) for value in (true, given))
    if isinstance(true, list) != isinstance(given, list):
        return False
    if isinstance(true, list):
        return len(true) == len(given) and all(map(same, true, given))
    return math.isclose(true, given, rel_tol=1e-9, abs_tol=1e-9)


def follows(setting, explanation, answered):
    return all(
        same(expect(setting, case, explanation, given).value, given) for case, given in answered
    )


def combinations_named(setting, names, ask):
    """Every explanation that has these names and no others."""
    named = [
        (place, convention)
        for place, family in enumerate(families(setting, ask))
        for convention in family
        if convention.name in names
    ]
    for count in (len(names), len(names) + 1):
        for chosen in combinations(named, count):
            places, explanation = zip(*chosen)
            if len({*places}) == count and {one.name for one in explanation} == {*names}:
                yield explanation
