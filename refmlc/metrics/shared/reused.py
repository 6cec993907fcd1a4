"""Scores that many metrics are asked about, so that they are read and sorted only once."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar, cast

Result = TypeVar("Result")


class ReusedScores(list[object]):
    """A list of scores that keeps what is worked out from it, with its own truth and weights.

    Whoever makes one must change none of the three afterwards.
    """

    def __init__(self, scores: Iterable[object], y_true: object, sample_weight: object) -> None:
        super().__init__(scores)
        self._y_true, self._sample_weight = y_true, sample_weight
        self._known: dict[Hashable, object] = {}

    def goes_with(self, y_true: object, sample_weight: object) -> bool:
        return y_true is self._y_true and sample_weight is self._sample_weight

    def recall(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        if key not in self._known:
            self._known[key] = compute()
        return cast(Result, self._known[key])
