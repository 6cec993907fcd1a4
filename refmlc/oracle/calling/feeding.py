"""One case as the candidate takes it: batch by batch, in fresh lists or arrays."""

from typing import NamedTuple

from refmlc.oracle.calling.arrays import Arrays
from refmlc.oracle.cases.as_given import as_given, one_hot_places
from refmlc.oracle.reference import Case, Holds, Setting
from refmlc.oracle.reference.values import Value, copy, to_labels

MOST_WATCHED_CELLS = 64
"""Reading arrays back is slow, and code that writes over its input does so on small ones too."""


class Batch(NamedTuple):
    """Arguments in the reference's order, and the weights of their rows or None."""

    args: list[object]
    weights: object


class Feeder:
    """Hands out the batches of a case, and remembers them. A case without batches has one."""

    def __init__(self, setting: Setting, arrays: Arrays, case: Case) -> None:
        self.setting, self.arrays, self.case = setting, arrays, as_given(setting, case)
        self._parts = case.batch_slices
        self.count = len(self._parts) or 1
        self._handed: list[tuple[int, Batch]] = []

    def batch(self, index: int) -> Batch:
        self._handed.append((index, batch := self._fresh(index)))
        return batch

    def _fresh(self, index: int) -> Batch:
        args, weights = self._plain(index)
        return Batch(
            [self._converted(at, copy(arg)) for at, arg in enumerate(args)],
            weights and self.arrays.array(weights[:], whole=False),
        )

    def _plain(self, index: int) -> tuple[list[Value], list[float] | None]:
        case = self.case
        if not self._parts:
            return list(case.args), case.sample_weight
        part = self._parts[index]
        return list(case.part(part)), case.sample_weight and case.sample_weight[part]

    def _converted(self, at: int, value: Value) -> object:
        setting = self.setting
        kind = setting.reference.arguments[at]
        if not setting.form.inputs or (kind.holds is Holds.OTHER and not isinstance(value, list)):
            return value
        if kind.is_setting and not isinstance(value, list):
            return value
        scored = kind.holds is Holds.PREDICTIONS and setting.form.predictions
        whole = kind.is_whole and not scored and at not in one_hot_places(setting)
        return self.arrays.array(value, whole)

    @property
    def was_changed(self) -> bool:
        """Whether the candidate has written over anything that it was handed."""
        inputs = self.setting.form.inputs
        if inputs and (callable(inputs) or self.case.cells > MOST_WATCHED_CELLS):
            return False
        for index, batch in self._handed:
            try:
                # An array may have rounded its numbers, so it is compared with another array.
                now = to_labels(batch) if inputs else batch
                if now != (to_labels(self._fresh(index)) if inputs else self._plain(index)):
                    return True
            except (ValueError, RuntimeError):  # Arrays were put into the lists.
                return True
        return False
