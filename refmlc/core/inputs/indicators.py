"""Multi-label matrices: a row for each example, with a 0 or 1 for each label."""

from typing import NamedTuple, cast

from refmlc.core.errors import InputError
from refmlc.core.inputs.arrays import pack
from refmlc.core.inputs.bytewise import equal_to
from refmlc.core.inputs.containers import Array, is_array, shape_of
from refmlc.core.inputs.labels import Label, read_label
from refmlc.core.inputs.names import Names, column_names, require_same_names
from refmlc.core.inputs.sequences import flattened, in_rows, read_rows, require_same_length, show

ADVICE = "; a multi-label row has a 0 or 1 for every label, not a list of the labels that are on"
LEAST_PACKED_CELLS = 1_000
"""With fewer cells than this, an array of ints is quicker to read as one flat list."""


class Indicators(NamedTuple):
    """A 0/1 matrix as one byte a cell, row after row, so that C loops can count it."""

    cells: bytes
    height: int
    width: int
    off: int = 0
    """How the caller wrote a label that is off: 0 or -1."""
    names: Names | None = None
    """The names of the columns, if the data has any."""

    def rows(self) -> list[bytes]:
        return in_rows(self.cells, self.width)

    def column(self, index: int) -> bytes:
        return self.cells[index :: self.width]

    def complement(self) -> "Indicators":
        return self._replace(cells=equal_to(self.cells, 0))

    def matched(
        self, height: int, width: int, names: Names | None, other_name: str
    ) -> "Indicators":
        """This matrix, `y_true`, checked against a second one, whose names it takes if need be."""
        require_same_length("y_true", self.height, other_name, height)
        require_same_length("y_true[0]", self.width, f"{other_name}[0]", width)
        if names is None:
            return self
        require_same_names("y_true", self.names, other_name, names)
        return self if isinstance(self.names, tuple) else self._replace(names=names)


def read_indicators(values: object, name: str) -> Indicators:
    """Rows of 0/1 (or of -1/+1), with at least one column."""
    if type(values) is not list and is_array(values) and _is_small_matrix(values):
        (height, width), items = values.shape, values.ravel().tolist()
    elif not isinstance(values, list) and (matrix := _read_packed(values)):
        return matrix
    else:
        rows = read_rows(values, name, advice=ADVICE)
        height, width, items = len(rows), len(rows[0]), flattened(rows)
        if not width:
            raise InputError(f"{name} has no columns{ADVICE}")
    try:
        cells = bytes(bytearray(cast("list[int]", items)))
        if not cells.translate(None, b"\0\1"):
            return Indicators(cells, height, width, 0, column_names(values))
    except (TypeError, ValueError):
        pass
    cells, off = _read_cells(items, name, width)
    return Indicators(cells, height, width, off, column_names(values))


def _is_small_matrix(array: Array) -> bool:
    return (
        len(array.shape) == 2 and 0 < array.size < LEAST_PACKED_CELLS and array.dtype.kind in "biu"
    )


def _read_packed(values: object) -> Indicators | None:
    if packed := pack(values, 2):
        for off in (0, -1):
            if {*packed.numbers.values()} <= {off, 1}:
                height, width = shape_of(values)
                return Indicators(packed.codes((off, 1)), height, width, off, column_names(values))
    return None


def _read_cells(items: list[Label], name: str, width: int) -> tuple[bytes, int]:
    for off in (0, -1):
        bits: dict[Label, int] = {off: 0, 1: 1}
        try:
            return bytes(map(bits.__getitem__, items)), off
        except (KeyError, TypeError):
            pass
    labels, seen = [], set()
    for index, item in enumerate(items):
        place = f"{name}[{index // width}][{index % width}]"
        labels.append(label := read_label(item, place))
        seen.add(label)
        if label not in (0, 1, -1):
            raise InputError(f"{place} is {show(label)}, not 0 or 1{ADVICE}")
        if {0, -1} <= seen:
            raise InputError(f"{place} is {label}, so {name} mixes 0/1 with -1/+1")
    return _read_cells(labels, name, width)


def read_indicator_pair(y_true: object, y_pred: object) -> tuple[Indicators, Indicators]:
    """True and predicted 0/1 matrices of one shape."""
    true, predicted = read_indicators(y_true, "y_true"), read_indicators(y_pred, "y_pred")
    if true.height != predicted.height or true.width != predicted.width or predicted.names:
        true = true.matched(predicted.height, predicted.width, predicted.names, "y_pred")
    if true.off != predicted.off and 0 in true.cells and 0 in predicted.cells:
        raise InputError("y_true and y_pred set 0/1 against -1/+1; convert one of them")
    return true, predicted
