"""A program as a suite: its handshake gives the claims, and each claim has an answerer."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from refmlc.core.errors import InputError
from refmlc.core.inputs import read_whole
from refmlc.core.inputs.sequences import show
from refmlc.oracle.calling.answers import Answer, AnswerKind, Remark
from refmlc.oracle.calling.results import NoSuchPart, read_result
from refmlc.oracle.cases.as_given import as_given
from refmlc.oracle.judging.passing import read_allow
from refmlc.oracle.keywords.reading import possible_arities, read_setting
from refmlc.oracle.protocol.calls import LABEL_OPTIONS, read_options, read_reference, spell_case
from refmlc.oracle.protocol.messages import (
    Message,
    decode,
    encode,
    read_object,
    with_r_numbers,
    without_nulls,
    write_line,
)
from refmlc.oracle.protocol.program import Program, as_text
from refmlc.oracle.reference import Case, Setting
from refmlc.oracle.reference.values import leaves, to_value
from refmlc.oracle.suites.claims import Claim

USUAL_SECONDS = 20.0

KINDS: dict[str, AnswerKind] = {
    "value": "value",
    "undefined": "undefined",
    "unsupported": "unsupported",
    "error": "undefined",  # The program caught it, and refused the input.
}
"""The members of which a reply has one."""

PYTHON_ONLY = "reference", "like", "assume", "inputs"
STATED = "gradient", "soft_targets", "method"
"""The keywords of a claim that change what is to be computed, which each request repeats."""


@contextmanager
def load_command(command: str, seconds: float = USUAL_SECONDS) -> Iterator[list[Claim]]:
    """Start a program, with no shell, and give what it claims. It ends with the block."""
    program = Program(command, seconds)
    try:
        claims = []
        for place in range(len(program.claims)):
            try:
                claims.append(_read_claim(program, place))
            except InputError as error:
                raise InputError(f"in the handshake, implements[{place}]: {error}") from None
        yield claims
    finally:
        program.end()


def _read_claim(program: Program, place: int) -> Claim:
    members = read_object(program.claims[place], "a claim")
    reference = read_reference(members.get("function"))
    keywords = without_nulls(members, but=reference.options)
    del keywords["function"]
    name, known = keywords.pop("name", reference.name), keywords.pop("known", "")
    if not isinstance(name, str) or not isinstance(known, str):
        raise InputError('"name" and "known" must be text')
    for keyword in PYTHON_ONLY:
        if keyword in keywords:
            raise InputError(
                f'"{keyword}" is not a keyword of a claim: "function" names the reference,'
                ' a request holds plain lists, and the reply "unsupported" declines a case'
            )
    arity, allow = keywords.pop("arity", None), keywords.pop("allow", None)
    setting = read_setting(reference, **read_options(keywords))
    if arity is not None:
        possible = possible_arities(reference, setting.options, passing_options=True)
        setting = replace(
            setting, arities=(read_whole(arity, "arity", min(possible), max(possible)),)
        )
    # The setting drops an option at its default, but the program may read it from each request.
    options = {
        key: encode(decode(value))
        for key, value in keywords.items()
        if key in reference.parameters or key in setting.cues
    }
    answerer = RemoteCandidate(program, place, setting, options)
    return Claim(name, setting, answerer, known, read_allow(allow, setting))


@dataclass(frozen=True)
class RemoteCandidate:
    """Answers cases by asking a program."""

    program: Program
    claim: int
    setting: Setting
    options: Message
    """Encoded, with a solver or a learner still as its description."""

    def request(self, case: Case) -> str:
        """The line that asks about a case, as the first request after the handshake."""
        return write_line({"id": 1} | self._body(case)).decode().rstrip()

    def __call__(self, case: Case) -> Answer:
        reply = self.program.ask(self._body(case))
        log = self.program.take_log()
        remarks = (Remark("log", f"logged {log!r}"),) * bool(log)
        # A typed language writes every member of its record, and a lone null value is NaN.
        members = KINDS.keys() & without_nulls(reply) or KINDS.keys() & reply
        if len(members) != 1:
            raise self.program.break_off(
                f"replied {show(reply)}, which must have exactly one of {', '.join(KINDS)}"
            )
        [member] = members
        if member != "value":
            message = f"replied {member}: {as_text(reply[member])}"
            return Answer(KINDS[member], message=message, remarks=remarks)
        try:
            value = decode(reply[member])
        except InputError as error:
            raise self.program.break_off(f"gave a value that cannot be read: {error}") from None
        try:
            result = read_result(self.setting, with_r_numbers(value, self._labels))
        except NoSuchPart as error:
            return Answer("error", message=str(error), remarks=remarks)
        return Answer("value", result, remarks=remarks)

    @cached_property
    def _labels(self) -> list[float]:
        named = [decode(self.options[name]) for name in LABEL_OPTIONS if name in self.options]
        return leaves(to_value(named))

    def _body(self, case: Case) -> Message:
        reference = self.setting.reference
        head: Message = {"claim": self.claim, "function": reference.name}
        stated = [key for key in STATED if key not in self.options]
        head |= {key: value for key, value in self.setting.keywords.items() if key in stated}
        given = as_given(self.setting, case)
        given = given._replace(args=tuple(self.setting.form.ordered(given.args)))
        body = head | spell_case(reference, self.options, given)
        # These stay out of "options", where an adapter may expect only what it has claimed.
        implied = self.setting.implied_options(case)
        return body | {"implied": implied} if implied else body
