"""The reference on the protocol: one reply to each line, whatever the line holds."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from inspect import Parameter
from itertools import compress
from typing import BinaryIO, NamedTuple, get_args

from refmlc.core.errors import ConvergenceError, InputError, SeparationError, UndefinedError
from refmlc.core.inputs import read_choice, read_flag, read_sequence
from refmlc.core.inputs.sequences import show
from refmlc.oracle.catalog import REFERENCES
from refmlc.oracle.catalog.variants import varied
from refmlc.oracle.protocol import certificates
from refmlc.oracle.protocol.calls import exact_member, read_options, read_reference
from refmlc.oracle.protocol.limits import Alarm, OutOfTime
from refmlc.oracle.protocol.messages import (
    MOST_BYTES,
    VERSION,
    Message,
    decode,
    encode,
    is_blank,
    read_line,
    read_object,
    require_version,
    with_r_numbers,
    without_nulls,
    write_line,
)
from refmlc.oracle.reference import FitReference, Holds, Reference, Setting
from refmlc.oracle.reference.expectation import Call, evaluate
from refmlc.oracle.reference.form import Method
from refmlc.oracle.reference.margins import method_of
from refmlc.oracle.reference.option import IGNORE_INDEX
from refmlc.oracle.reference.padding import real_rows
from refmlc.oracle.reference.values import MOST_ITEMS, Value, to_value

USUAL_SECONDS = 10.0
EXACT_SHARE = 0.1
"""Of the time limit. An exact sum can cost far more than its float, and is then long anyway."""

VARIANTS = "gradient", "soft_targets"
MEMBERS = "id", "function", "args", "options", "implied", "claim", "batches", "method", *VARIANTS


class Signature(NamedTuple):
    """What a request may give a function."""

    arguments: Sequence[str]
    parameters: Mapping[str, Parameter]
    labelled: Sequence[str]
    """The arguments that hold labels."""


SERVICES: dict[str, tuple[Signature, Callable[[Message], Message]]] = {
    "certify": (
        Signature(certificates.ARGUMENTS, certificates.PARAMETERS, [certificates.LABELS]),
        certificates.certificate_for,
    ),
}
"""What is served besides the references. No program can claim these."""


def serve(requests: BinaryIO, replies: BinaryIO, seconds: float = USUAL_SECONDS) -> None:
    """Answer each line that is not blank, until the input ends."""
    with Alarm() as alarm:
        while line := requests.readline(MOST_BYTES + 1):
            rest = line
            while len(rest) > MOST_BYTES and not rest.endswith(b"\n"):
                rest = requests.readline(MOST_BYTES + 1)  # The rest of a long line is dropped.
            if not is_blank(line) or rest is not line:
                replies.write(_reply_to(line, alarm, seconds))
                replies.flush()


def _reply_to(line: bytes, alarm: Alarm, seconds: float) -> bytes:
    """The reply to one line. No line makes it raise."""
    head: Message = {"id": None}
    try:
        with alarm.after(seconds):
            request = _read_request(line)
            head["id"] = request.get("id")
            if "protocol" in request:
                require_version(request)
                claims = list(map(_claim, REFERENCES))
                return write_line(head | {"protocol": VERSION, "implements": claims})
            reply, exact = _answer(request)
        if "claim" not in request:  # A checker has no use for the exact value.
            with suppress(OutOfTime), alarm.after(seconds * EXACT_SHARE):
                reply |= exact()
        return write_line(head | reply)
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
        whole = read_line(line)
        # A misplaced option is an error even when it is null, as "average" may well be.
        request = without_nulls(whole, but=whole.keys() - {*MEMBERS, "protocol"})
        if not isinstance(request.get("id"), int | str | None):
            raise InputError('its "id" must be an integer or text')
    except InputError as error:
        raise InputError(f"the line is not a request: {error}") from None
    return request


def _claim(reference: Reference) -> Message:
    task = reference.tasks[0]
    return {"function": reference.name, "task": task, **reference.typical_options(task)}


def _answer(request: Message) -> tuple[Message, Callable[[], Mapping[str, object]]]:
    """The reply, and a function that gives its member "exact", if it has one."""
    if unknown := [name for name in request if name not in MEMBERS]:
        # To ignore a misplaced option would be to answer another question.
        raise InputError(f'a request has no member {show(unknown[0])}; options go in "options"')
    name = request.get("function")
    if isinstance(name, str) and name in SERVICES:
        signature, service = SERVICES[name]
        return {"value": service(_read_inputs(request, signature))}, dict
    try:
        reference = read_reference(name)
    except InputError as error:
        return {"unsupported" if isinstance(name, str) else "error": str(error)}, dict
    flags = {flag: read_flag(request.get(flag, False), flag) for flag in VARIANTS}
    reference = varied(reference, **flags)
    method = read_choice(request.get("method", "predict"), "method", get_args(Method))
    if method != "predict" and not isinstance(reference, FitReference):
        raise InputError(f"method is {method!r}, but {reference.name} is not a fit_* function")
    inputs = _read_inputs(request, _signature_of(reference))
    call = Call(reference.function, _without_padding(reference, inputs))
    if isinstance(reference, FitReference):
        return {"value": encode(_predictions(reference, call, method))}, dict
    value = evaluate(call)
    return {"value": encode(value)}, lambda: exact_member(call, value)


def _signature_of(reference: Reference) -> Signature:
    names = reference.argument_names
    labelled = [name for name, kind in zip(names, reference.arguments) if kind.is_whole]
    parameters = dict(reference.parameters)
    if _needs_unpadding(reference):
        parameters[IGNORE_INDEX.name] = Parameter(
            IGNORE_INDEX.name, Parameter.KEYWORD_ONLY, default=None
        )
    return Signature(names, parameters, labelled)


def _needs_unpadding(reference: Reference) -> bool:
    """Whether the function has rows of truth, but no `ignore_index` of its own."""
    first = reference.arguments[0]
    has_rows = first.holds is Holds.TRUTH and first.binary[:1] == ("rows",)
    return has_rows and IGNORE_INDEX.name not in reference.parameters


def _without_padding(reference: Reference, inputs: Message) -> Message:
    if not _needs_unpadding(reference) or (mark := inputs.pop(IGNORE_INDEX.name, None)) is None:
        return inputs
    setting = Setting(reference, reference.tasks[0], {}, cues={IGNORE_INDEX.name: mark})
    by_row = [*compress(reference.argument_names, setting.rowwise), "sample_weight"]
    columns = {name: read_sequence(inputs[name], name) for name in by_row if name in inputs}
    if len({*map(len, columns.values())}) > 1:
        raise InputError(f"{', '.join(columns)} must have the same length")
    kept = real_rows(setting, setting.case([columns[by_row[0]]]))
    return inputs | {name: [*compress(column, kept)] for name, column in columns.items()}


def _read_inputs(request: Message, signature: Signature) -> Message:
    arguments, parameters, labelled = signature
    options = [name for name in parameters if name not in arguments]
    usage = f"{request['function']} takes the args [{', '.join(arguments)}]"
    args = decode(request.get("args", []))
    if not isinstance(args, list) or len(args) > len(arguments):
        raise InputError(f"{usage}, not {show(args)}")
    inputs: Message = {
        name: arg if name in labelled else with_r_numbers(arg) for name, arg in zip(arguments, args)
    }
    implied, stated = (
        read_object(request.get(key, {}), f'"{key}"') for key in ("implied", "options")
    )
    for name, value in read_options(implied | stated, labelled).items():
        if name in inputs or name not in (*arguments, *options):
            raise InputError(
                f"{show(name)} is out of place: {usage}, and its options are "
                + (", ".join(options) or "none")
            )
        inputs[name] = value
    for name in (*arguments, *options):
        parameter = parameters.get(name)
        if name not in inputs and (not parameter or parameter.default is parameter.empty):
            raise InputError(f"{name} is missing: {usage}")
        if isinstance(items := inputs.get(name), list) and len(items) >= MOST_ITEMS:
            raise InputError(f"{name} must have fewer than {MOST_ITEMS:,} items")
    return inputs


def _predictions(reference: FitReference, call: Call, method: Method) -> Value:
    training = dict(call.inputs)
    new_rows = training.pop(reference.argument_names[-1])
    return to_value(method_of(call.function(**training), method)(new_rows))
