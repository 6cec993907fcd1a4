"""`certify` on the protocol. Its options and the certificate's fields pass through by name."""

import dataclasses
import inspect
from collections.abc import Callable, Mapping
from fractions import Fraction

from refmlc.oracle.certify.certificates import certify
from refmlc.oracle.protocol.messages import Message, encode
from refmlc.oracle.reference.values import leaves, to_value

PARAMETERS = inspect.signature(certify).parameters
ARGUMENTS = tuple(name for name, each in PARAMETERS.items() if each.kind is not each.KEYWORD_ONLY)
LABELS = ARGUMENTS[1]


def certificate_for(inputs: Message) -> Message:
    """The encoded certificate, with the text that Python would print as its "report"."""
    # JSON's keys are text, so an object with an item for each class has "1" for the label 1.
    labels = {str(label): label for label in leaves(to_value(inputs[LABELS]))}
    keywords = {
        name: {labels.get(key, key): item for key, item in value.items()}
        if isinstance(value, dict)
        else value
        for name, value in inputs.items()
    }
    judge: Callable[..., object] = certify
    certificate = judge(**keywords)
    return _members(_fields(certificate)) | {"report": str(certificate)}


def _fields(record: object) -> Mapping[object, object]:
    """The named parts of a dataclass, a named tuple or a mapping; none for anything else."""
    if dataclasses.is_dataclass(record):
        return {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
    if isinstance(record, tuple) and hasattr(record, "_fields"):
        return dict(zip(record._fields, record))
    return record if isinstance(record, Mapping) else {}


def _members(fields: Mapping[object, object]) -> Message:
    return {str(name): _spelled(part) for name, part in fields.items()}


def _spelled(part: object) -> object:
    if fields := _fields(part):
        return _members(fields)
    if isinstance(part, list | tuple):
        return list(map(_spelled, part))
    return str(part) if isinstance(part, Fraction) else encode(part)
