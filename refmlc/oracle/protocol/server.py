"""The reference on the protocol: one reply to each line, whatever the line holds."""

from contextlib import suppress
from typing import BinaryIO, cast

from refmlc.core.errors import ConvergenceError, InputError, SeparationError, UndefinedError
from refmlc.core.inputs import Data
from refmlc.core.inputs.sequences import show
from refmlc.oracle.catalog import ENTRIES, Entry
from refmlc.oracle.expectation import Call, evaluate
from refmlc.oracle.margins import Predictor
from refmlc.oracle.protocol.calls import exact_member, read_entry, read_options
from refmlc.oracle.protocol.limits import OutOfTime, time_limit
from refmlc.oracle.protocol.messages import (
    MOST_BYTES,
    VERSION,
    Message,
    decode,
    encode,
    read_line,
    read_object,
    require_version,
    write_line,
)
from refmlc.oracle.setting import typical_options
from refmlc.oracle.values import MOST_ITEMS, Value, to_value

USUAL_SECONDS = 10.0
EXACT_SHARE = 0.1
"""Of the time limit. An exact sum can cost far more than its float, and is then long anyway."""

MEMBERS = "id", "function", "args", "options", "claim", "batches"


def serve(requests: BinaryIO, replies: BinaryIO, seconds: float = USUAL_SECONDS) -> None:
    """Answer each line that is not blank, until the input ends."""
    while line := requests.readline(MOST_BYTES + 1):
        rest = line
        while len(rest) > MOST_BYTES and not rest.endswith(b"\n"):
            rest = requests.readline(MOST_BYTES + 1)  # The rest of an oversized line is dropped.
        if not line.isspace() or rest is not line:
            replies.write(reply_to(line, seconds))
            replies.flush()


def reply_to(line: bytes, seconds: float = USUAL_SECONDS) -> bytes:
    """The reply to one line. No line makes it raise."""
    head: Message = {"id": None}
    try:
        with time_limit(seconds):
            request = _read_request(line)
            head["id"] = request.get("id")
            if "protocol" in request:
                require_version(request)
                claims = list(map(_claim, ENTRIES))
                return write_line(head | {"protocol": VERSION, "implements": claims})
            return write_line(head | _answer(request, seconds))
    except (UndefinedError, SeparationError) as error:
        return write_line(head | {"undefined": str(error)})
    except (InputError, ConvergenceError) as error:
        cause = str(error)
    except OutOfTime:
        cause = f"it needs over {seconds:g} s; `refmlc serve --timeout` allows more"
    except MemoryError:
        cause = "it needs too much memory; `refmlc serve --max-memory` allows more"
    except Exception as error:  # A fault of refmlc's must not cost the caller its later answers.
        cause = f"unexpected {type(error).__name__}: {error}"
    return write_line(head | {"error": cause})


def _read_request(line: bytes) -> Message:
    try:
        if len(line) > MOST_BYTES:
            raise InputError(f"it is over {MOST_BYTES >> 20} MiB long")
        request = read_line(line)
        if not isinstance(request.get("id"), int | str | None):
            raise InputError('its "id" must be an integer or text')
    except InputError as error:
        raise InputError(f"the line is not a request: {error}") from None
    return request


def _claim(entry: Entry) -> Message:
    task = entry.tasks[0]
    return {"function": entry.name, "task": task, **typical_options(entry, task)}


def _answer(request: Message, seconds: float) -> Message:
    if unknown := [name for name in request if name not in MEMBERS]:
        # To ignore a misplaced option would be to answer another question.
        raise InputError(f'a request has no member {show(unknown[0])}; options go in "options"')
    name = request.get("function")
    try:
        entry = read_entry(name)
    except InputError as error:
        return {"unsupported" if isinstance(name, str) else "error": str(error)}
    call = _read_call(entry, request)
    value = _predictions(call) if entry.result == "predictions" else evaluate(call)
    reply: Message = {"value": encode(value)}
    if "claim" not in request:  # A checker has no use for the exact value.
        with suppress(OutOfTime), time_limit(seconds * EXACT_SHARE):
            reply |= exact_member(call, value)
    return reply


def _read_call(entry: Entry, request: Message) -> Call:
    usage = f"{entry.name} takes the args [{', '.join(entry.arguments)}]"
    args = decode(request.get("args", []))
    if not isinstance(args, list) or len(args) > len(entry.arguments):
        raise InputError(f"{usage}, not {show(args)}")
    inputs: Message = dict(zip(entry.arguments, args))
    for name, value in read_options(read_object(request.get("options", {}), '"options"')).items():
        if name in inputs or name not in (*entry.arguments, *entry.options):
            options = ", ".join(entry.options) or "none"
            raise InputError(
                f"{show(name)} is out of place: {usage}, and its options are {options}"
            )
        inputs[name] = value
    for name in (*entry.arguments, *entry.options):
        parameter = entry.parameters.get(name)
        if name not in inputs and (not parameter or parameter.default is parameter.empty):
            raise InputError(f"{name} is missing: {usage}")
        if isinstance(given := inputs.get(name), list) and len(given) >= MOST_ITEMS:
            raise InputError(f"{name} must have fewer than {MOST_ITEMS:,} items")
    return Call(entry.function, inputs)


def _predictions(call: Call) -> Value:
    fit = call.of(call.function, "X_new")
    model = cast(Predictor, fit.function(**fit.inputs))
    return to_value(model.predict(cast(Data, call.inputs["X_new"])))
