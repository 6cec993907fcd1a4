"""A streaming metric's methods, and the sequence of calls that a case stands for."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from refmlc.oracle.reference.case import Case, Extra

MOST_READS = 3
"""Reading after every one of many batches would take quadratic time."""


class Stream(NamedTuple):
    """What a streaming metric calls its methods. One that it lacks is empty."""

    update: str
    compute: str
    reset: str = ""
    merge: str = ""
    takes_a_tuple: bool = False
    """Whether `update` takes the arguments as one tuple."""
    merges_a_list: bool = False
    """Whether `merge` takes a list of others, and not one."""
    weights: str = "sample_weight"
    """What `update` calls the weights."""

    @property
    def extras(self) -> tuple[Extra, ...]:
        """What can be done to it besides updating it and reading it at the end."""
        offered: dict[Extra, str] = {"read": self.compute, "reset": self.reset, "merge": self.merge}
        return tuple(extra for extra, method in offered.items() if method)


class Step(NamedTuple):
    """One call. The metric that is judged is number 0, and the others are merged into it."""

    action: Literal["update"] | Extra
    metric: int = 0
    batch: int = 0


def steps_of(case: Case) -> Iterator[Step]:
    """Every call before the last reading. No call but an update changes the right answer.

    >>> case = Case(([1, 0],), batch_of=[0, 1], calls=("read", "merge"))
    >>> [f"{step.action} {step.metric}" for step in steps_of(case)]
    ['update 0', 'read 0', 'update 1', 'read 1', 'merge 1']
    """
    count, reads = len(case.batch_slices) or 1, "read" in case.calls
    if "reset" in case.calls:
        yield Step("update", 0, count - 1)
        yield from [Step("read")] * reads
        yield Step("reset")
    owners = _owners(count) if "merge" in case.calls else [0] * count
    for batch, (owner, following) in enumerate(zip(owners, [*owners[1:], None])):
        yield Step("update", owner, batch)
        if reads and (batch < MOST_READS or owner != following):
            yield Step("read", owner)
        if owner and owner != following:
            yield Step("merge", owner)


def _owners(count: int) -> list[int]:
    """Which metric is given each batch. With enough batches, the first goes on after merging."""
    if count <= 3:
        return [1] if count == 1 else list(range(count))
    return [4 * batch // count % 3 for batch in range(count)]
