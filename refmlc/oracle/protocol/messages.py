"""Lines of strict JSON, and the values that JSON has no spelling for."""

import codecs
import json
import math
import re
from collections.abc import Callable, Collection, Mapping
from typing import NoReturn, cast

from refmlc.core.errors import InputError
from refmlc.core.inputs.sequences import all_of_type, flattened, show
from refmlc.oracle.reference.values import PLAIN_NUMBERS, numbers, rows, to_json

VERSION = 1
MOST_BYTES = 2**26
MOST_NESTING = 100
MOST_DIGITS = 4000
SAFE_INTEGER = 2**53
"""Past this, a language that reads every number as a double would change an integer."""

SPECIAL = {"NaN": math.nan, "Infinity": math.inf, "-Infinity": -math.inf}
R_SPECIAL = {"NA": math.nan, "Inf": math.inf, "-Inf": -math.inf}
TOO_DEEP = f"it is nested over {MOST_NESTING} levels deep"

Message = dict[str, object]


def write_line(message: Mapping[str, object]) -> bytes:
    """A message, whose values are already encoded, as one line of ASCII."""
    return json.dumps(message, allow_nan=False, separators=(",", ":")).encode() + b"\n"


def is_blank(line: bytes) -> bool:
    """Some runtimes begin their output with a byte-order mark, even on a line of its own."""
    return not line.removeprefix(codecs.BOM_UTF8).strip()


def read_line(line: bytes, parse_int: Callable[[str], float] = int) -> Message:
    """The object on a line, with its values still encoded."""
    try:
        message = json.loads(line.decode("utf-8-sig"), parse_int=parse_int, parse_constant=_refuse)
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8") from None
    except json.JSONDecodeError as error:
        raise InputError(f"it is not JSON ({error.msg} at character {error.pos + 1})") from None
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except InputError:
        raise
    except ValueError:
        raise InputError(f"it has an integer of over {MOST_DIGITS:,} digits") from None
    return read_object(message, "it")


def _refuse(constant: str) -> NoReturn:
    raise InputError(f'it has a bare {constant}, which JSON lacks; write "{constant}", in quotes')


def as_double(digits: str) -> float:
    """What a program means by an integer. JavaScript writes 2⁶³ with its last digits rounded.

    >>> as_double("9223372036854776000") == 2**63, as_double("7")
    (True, 7)
    """
    return float(digits) if SAFE_INTEGER < abs(float(digits)) < math.inf else int(digits)


def read_object(value: object, name: str) -> Message:
    if not isinstance(value, dict):
        raise InputError(f"{name} must be a JSON object, not {show(value)}")
    return value


def without_nulls(message: Message, but: Collection[str] = ()) -> Message:
    """A message less the members that stand for nothing. R's jsonlite writes NULL as `{}`.

    >>> without_nulls({"value": None, "error": None, "undefined": {}}, but=["value"])
    {'value': None}
    """
    return {key: item for key, item in message.items() if key in but or item not in (None, {})}


def with_r_numbers(value: object, labels: Collection[object] = ()) -> object:
    """A decoded value in which R's spellings are numbers, unless they are among the labels.

    >>> with_r_numbers([["-Inf", 1], "Inf"], labels=["Inf"])
    [[-inf, 1], 'Inf']
    """
    if isinstance(value, str):
        return value if value in labels else R_SPECIAL.get(value, value)
    if isinstance(value, dict):
        return {key: with_r_numbers(item, labels) for key, item in value.items()}
    if isinstance(value, list) and not _are_plain(value):
        return [with_r_numbers(item, labels) for item in value]
    return value


def require_version(message: Message) -> None:
    if (version := message.get("protocol")) != VERSION:
        raise InputError(f'"protocol" is {show(version)}, but this refmlc speaks version {VERSION}')


def _cells(items: list[object]) -> list[object]:
    """The items of a list or the cells of a matrix, so that a long one is looked over at once."""
    return flattened(rows(items)) if all_of_type(items, list) else items


def _are_plain(items: list[object]) -> bool:
    return {*map(type, _cells(items))} <= PLAIN_NUMBERS


def encode(value: object) -> object:
    """A value as JSON can hold it.

    >>> encode([-math.inf, "-Infinity", 2**53 + 1, 1e16])
    ['-Infinity', {'text': '-Infinity'}, {'integer': '9007199254740993'}, 1e+16]
    """
    if isinstance(value, list):
        return value if _are_safe(numbers(_cells(value))) else list(map(encode, value))
    if isinstance(value, dict):
        return {key: encode(item) for key, item in value.items()}
    if isinstance(value, str) and value in SPECIAL:
        return {"text": value}
    if isinstance(value, int) and abs(value) > SAFE_INTEGER:
        if abs(value) >= 10**MOST_DIGITS:
            raise InputError(f"the result is an integer of over {MOST_DIGITS:,} digits")
        return {"integer": str(value)}
    return to_json(value)


def _are_safe(cells: list[float]) -> bool:
    return (
        {*map(type, cells)} <= PLAIN_NUMBERS
        and max(map(abs, cells), default=0) <= SAFE_INTEGER
        and not any(map(math.isnan, cells))
    )


def decode(value: object, depth: int = 0) -> object:
    """The value that some JSON stands for."""
    if depth > MOST_NESTING:
        raise InputError(TOO_DEEP)
    if isinstance(value, str):
        return SPECIAL.get(value, value)
    if isinstance(value, list):
        return value if _are_plain(value) else [decode(item, depth + 1) for item in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == {"text"} and isinstance(value["text"], str):
        return value["text"]
    if value.keys() == {"integer"}:
        digits = cast(object, value["integer"])
        if not isinstance(digits, str) or not re.fullmatch(f"-?[0-9]{{1,{MOST_DIGITS}}}", digits):
            raise InputError(f'"integer" is {show(digits)}, not 1 to {MOST_DIGITS:,} quoted digits')
        return int(digits)
    return {key: decode(item, depth + 1) for key, item in value.items()}
