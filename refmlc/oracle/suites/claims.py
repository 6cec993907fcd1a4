"""Claims that something implements a reference, and the decorator that makes them."""

import inspect
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple, TypeVar

from refmlc.core.errors import InputError
from refmlc.oracle.calling.answers import Answerer
from refmlc.oracle.calling.python import PythonCandidate
from refmlc.oracle.judging.passing import read_allow
from refmlc.oracle.keywords.reading import keywords_among, read_setting
from refmlc.oracle.reference import Dtype, Setting, Task
from refmlc.oracle.reference.form import AnyMethod, Inputs, Predictions
from refmlc.oracle.reports.wording import printable

Candidate = TypeVar("Candidate")
Function = Callable[..., object]

MODULE_CLAIMS = "__refmlc_claims__"
"""The global in which a module keeps the claims that it makes, for the pytest plugin."""


class Title(NamedTuple):
    """What a claim is called."""

    candidate: str
    reference: str


def distinct_names(titles: Iterable[Title]) -> list[str]:
    """A name for the test of each claim.

    >>> distinct_names([Title("mine", "auroc"), Title("mine", "auroc")])
    ['mine[auroc]', 'mine[auroc-2]']
    """
    seen: Counter[Title] = Counter()
    names = []
    for title in titles:
        seen[title] += 1
        repeat = f"-{seen[title]}" if seen[title] > 1 else ""
        names.append(printable(f"{title.candidate}[{title.reference}{repeat}]"))
    return names


class Claim(NamedTuple):
    """That something implements a reference."""

    name: str
    setting: Setting
    answerer: Answerer
    known: str = ""
    """Why it is accepted that the check fails, if it is."""
    allow: frozenset[str] | None = None

    @property
    def title(self) -> Title:
        return Title(self.name, self.setting.reference.name)


_collected: ContextVar[list[Claim] | None] = ContextVar("claims", default=None)


@contextmanager
def collecting() -> Iterator[list[Claim]]:
    """The claims that are made during the block, by any module."""
    claims: list[Claim] = []
    token = _collected.set(claims)
    try:
        yield claims
    finally:
        _collected.reset(token)


def implements(
    reference: Function,
    *,
    allow: Collection[str] | None = None,
    known: str = "",
    name: str = "",
    like: Function | None = None,
    assume: Function | None = None,
    task: Task | None = None,
    dtype: Dtype = "float64",
    inputs: Inputs | None = None,
    truth_last: bool = False,
    predictions: Predictions | None = None,
    threshold: float | None = None,
    one_hot: bool = False,
    soft_targets: bool = False,
    ignore_index: int | None = None,
    select: str | int | None = None,
    percent: bool = False,
    decimals: int | None = None,
    method: AnyMethod | None = None,
    gradient: bool = False,
    probabilities: bool = False,
    weighted: bool = False,
    batched: bool = False,
    seed: int = 0,
    max_rows: int | None = None,
    **options: object,
) -> Callable[[Candidate], Candidate]:
    """Mark a candidate for `refmlc check` and for pytest. It takes the keywords of `check`.

    `allow` names the only findings that may pass, `known` gives the reason for accepting a
    failure, and `name` replaces the candidate's own. The candidate is returned as it is, so it
    can be marked more than once.

    Spec: suites.md#claims
    """
    setting = read_setting(reference, **keywords_among(locals()))
    allowed = read_allow(allow, setting)
    if not isinstance(known, str):
        raise InputError("known must be the reason for the failure, as text")

    def mark(candidate: Candidate) -> Candidate:
        answerer = PythonCandidate(candidate, setting)
        claim = Claim(str(name or answerer.name), answerer.setting, answerer, known, allowed)
        if (claims := _collected.get()) is not None:
            claims.append(claim)
        _keep_in_module(claim)
        return candidate

    return mark


def _keep_in_module(claim: Claim) -> None:
    """The module is the one being run, even if a helper from another makes the claim for it."""
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    if frame:
        frame.f_globals.setdefault(MODULE_CLAIMS, []).append(claim)
