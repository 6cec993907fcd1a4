"""Test vectors: cases with their answers, as JSON, for projects that run no Python."""

import json
import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from pathlib import Path

from refmlc.core.errors import InputError
from refmlc.oracle.cases.properties import properties_of
from refmlc.oracle.catalog import REFERENCES
from refmlc.oracle.catalog.variants import varied
from refmlc.oracle.judging.comparison import CONFORMING_ULPS
from refmlc.oracle.judging.doubts import agreed_answer
from refmlc.oracle.protocol.calls import exact_member, spell_case
from refmlc.oracle.protocol.messages import Message, encode, write_line
from refmlc.oracle.reference import FLOAT64, Case, Reference, Returns, Setting, floors
from refmlc.oracle.reference.expectation import Expected, call_for, expect
from refmlc.oracle.reference.values import leaves, numbers, rows
from refmlc.oracle.vectors.selection import Group, cases_of, groups_of

FORMAT = 1
MOST_NEW_ROWS = 20
SCALE_BITS = 16


def write_vectors(directory: str) -> list[Path]:
    """Write a file for each function, replacing any of that name, and return their paths."""
    paths = [Path(directory, f"{reference.name}.json") for reference in REFERENCES]
    try:
        Path(directory).mkdir(parents=True, exist_ok=True)
        for reference, path in zip(REFERENCES, paths):
            path.write_bytes(vector_file(reference))
    except OSError as error:
        raise InputError(
            f"cannot write {error.filename or directory!r}: {error.strerror}"
        ) from None
    return paths


def vector_file(reference: Reference) -> bytes:
    """One JSON object, laid out with a line for each vector so that a change shows in a diff."""
    head = {
        "format": FORMAT,
        "function": reference.name,
        "arguments": reference.argument_names,
        "fields": reference.fields,
        "spec": reference.spec,
        "tolerance": 0 if reference.exact else FLOAT64.conforming,
        "floor": _usual_floor(reference),
    }
    lines = [write_line(vector).rstrip() for vector in _vectors(reference)]
    return f'{json.dumps(head)[:-1]}, "vectors": [\n'.encode() + b",\n".join(lines) + b"\n]}\n"


def _usual_floor(reference: Reference) -> int:
    return int(reference.error_floor is not floors.nothing)


def _vectors(reference: Reference) -> Iterator[Message]:
    for group in groups_of(reference):
        shown: set[object] = set()
        for case in cases_of(group):
            expected = _valid_answer(group.setting, case)
            if expected and (point := _point(group.setting, case, expected)) not in shown:
                shown.add(point)
                name = f"{group.name}/{case.name}"
                head: Message = {"name": name, "hunts": case.hunts, "task": group.setting.task}
                yield head | _vector(group, *_judged_part(case, expected))


def _point(setting: Setting, case: Case, expected: Expected) -> object:
    """What a case shows. A group needs only one case for each point."""
    if not any(setting.layouts):
        return case.name
    properties = properties_of(setting, case)
    degenerate = [one for one in properties if one.degenerate]
    if expected.value != expected.value:
        return expected.cause, bool(degenerate)
    if degenerate:
        return degenerate[0], repr(expected.value)
    sizes = (abs(leaf) for leaf in leaves(list(case.args)) if isinstance(leaf, float))
    scale = math.frexp(max(sizes, default=0.0))[1] // SCALE_BITS
    return properties, case.columns, scale, repr(expected.value)


def _valid_answer(setting: Setting, case: Case) -> Expected | None:
    try:
        return agreed_answer(setting, case)
    except InputError:
        return None


def _judged_part(case: Case, expected: Expected) -> tuple[Case, Expected]:
    """A fit without the new rows that lie so near a boundary that a sound solver could differ."""
    if expected.judged is None:
        return case, expected
    *training, new = case.args
    judged = expected.judged[:MOST_NEW_ROWS]
    return (
        case._replace(args=(*training, [*compress(rows(new), judged)])),
        Expected([*compress(numbers(expected.value), judged)]),
    )


def _narrow_members(setting: Setting, case: Case) -> Message:
    """What code in a narrow type needs. To a reader of doubles, this is a vector like any other."""
    number = setting.number
    ulps = CONFORMING_ULPS * number.is_half
    members: Message = {
        "narrow": {"dtype": number.name, "tolerance": number.conforming, "ulps": ulps}
    }
    if setting.reference.returns is Returns.NUMBER:
        of_slopes = replace(setting, reference=varied(setting.reference, gradient=True))
        if slopes := _valid_answer(of_slopes, case):
            members["gradient"] = encode(slopes.value)
    return members


def _vector(group: Group, case: Case, expected: Expected) -> Message:
    setting, reference = group.setting, group.setting.reference
    vector = spell_case(reference, group.options, case) | {"value": encode(expected.value)}
    if any(isinstance(leaf, float) and leaf % 1 for leaf in leaves(expected.value)):
        vector |= exact_member(call_for(setting, case), expected.value)
    if setting.number.narrow:
        vector |= _narrow_members(setting, case)
    if expected.cause:
        vector["undefined"] = expected.cause
    if expected.cause and "zero_division" in reference.options:
        vector["zero_division"] = [
            encode(expect(setting.with_options(zero_division=stand_in), case).value)
            for stand_in in (0, 1)
        ]
    if (floor := reference.error_floor(setting, case)) != _usual_floor(reference):
        vector["floor"] = floor
    if reasons := [one.phrase for one in properties_of(setting, case) if one.degenerate]:
        vector["may_refuse"] = reasons[0]
    if case.has_extreme_weights:
        vector["advisory"] = "extreme weights"
    return vector
