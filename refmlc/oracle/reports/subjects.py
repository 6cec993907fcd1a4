"""A setting in the plain words that a report keeps, and that a pasted test is written in."""

from enum import Enum

from refmlc.oracle.calling.answers import Answerer, Replayable, Sourced
from refmlc.oracle.calling.signatures import source_of
from refmlc.oracle.judging.outcome import Subject, portable
from refmlc.oracle.reference import Setting
from refmlc.oracle.reference.own import OwnFunction
from refmlc.oracle.reference.values import literal, numbers


def describe(setting: Setting, answerer: Answerer | None) -> Subject:
    reference, keywords = setting.reference, setting.keywords
    source = f"refmlc.{reference.name}"
    sources = {key: _source(value) for key, value in keywords.items()}
    if isinstance(own := reference.function, OwnFunction):
        source, sources["like"] = source_of(own.function), f"refmlc.{own.like.name}"
    if setting.assume:
        sources["assume"] = source_of(setting.assume)
    named = answerer.source if isinstance(answerer, Sourced) else ""
    return Subject(
        reference.name,
        source,
        reference.argument_names,
        {
            key: None if value is None else portable(numbers(value))
            for key, value in keywords.items()
        },
        sources,
        setting.task,
        setting.dtype,
        setting.seed,
        reference.spec,
        None if answerer is None or isinstance(answerer, Replayable) else named,
    )


def _source(value: object) -> str:
    if isinstance(value, list) and len(value) > 2 and repr(value) == repr([*range(len(value))]):
        return f"range({len(value)})"
    return literal(value) if _has_source(value) else ""


def _has_source(value: object) -> bool:
    if isinstance(value, list):
        return all(map(_has_source, value))
    return isinstance(value, int | float | str | Enum | None)
