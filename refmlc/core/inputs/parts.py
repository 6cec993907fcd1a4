"""Some rows of an argument, as a list that keeps what the whole argument says of itself."""

from collections.abc import Sequence

from refmlc.core.inputs.names import category_order, column_names
from refmlc.core.inputs.sequences import Part, picker, read_sequence


class Whole:
    """An argument, read once, to be cut into parts."""

    __slots__ = ("items", "names", "order")

    def __init__(self, values: object, name: str) -> None:
        self.items = read_sequence(values, name)
        self.names = column_names(values)
        self.order = category_order(values)

    def __len__(self) -> int:
        return len(self.items)

    def take(self, rows: Sequence[int]) -> list[object]:
        """The rows at these positions."""
        part = Part(picker(rows)(self.items))
        part.whole, part.names, part.order = self.items, self.names, self.order
        return part
