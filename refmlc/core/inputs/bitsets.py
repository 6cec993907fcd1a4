"""Sets of rows as integers with a bit for each row, so that `&` and `bit_count` do the counting.

The rows are cut into eight runs, and byte i of a set holds the i-th row of each run. Only sets
that were made from the same number of rows can be combined.
"""

import math
from collections.abc import Sequence
from operator import lshift

_SWAPS = (4, b"\x0f"), (2, b"\x33"), (1, b"\x55")


def _eight_runs(cells: bytes) -> list[int]:
    size = len(cells) // 8 + 1
    return [int.from_bytes(cells[at : at + size], "little") for at in range(0, 8 * size, size)]


def marked_rows(marks: bytes) -> int:
    """The set of the rows that have a 1, given a 0 or 1 for each row."""
    return sum(map(lshift, _eight_runs(marks), range(8)))


def bit_planes(cells: bytes) -> list[int]:
    """For each bit of a byte, lowest first, the set of the rows in which it is on.

    >>> bit_planes(bytes([1, 2, 3]))[1] == marked_rows(bytes([0, 1, 1]))
    True
    """
    planes = _eight_runs(cells)
    # Byte i of the eight runs is an 8 × 8 matrix of bits. All of them are transposed at once.
    for shift, pattern in _SWAPS if any(planes) else ():
        mask = int.from_bytes(pattern * (len(cells) // 8 + 1))
        for low in range(8):
            if not low & shift:
                swap = (planes[low] >> shift ^ planes[low + shift]) & mask
                planes[low] ^= swap << shift
                planes[low + shift] ^= swap
    return planes


def rows_by_number(planes: Sequence[int], height: int, most: float = math.inf) -> dict[int, int]:
    """For each number that some row has, the set of those rows, given the numbers' bit planes.

    It is empty if there are more than `most` numbers.
    """
    sets = {0: marked_rows(b"\1" * height)}
    for bit, plane in enumerate(planes):
        for number, rows in list(sets.items()) if plane else ():
            if having := rows & plane:
                sets[number | 1 << bit] = having
                if having == rows:
                    del sets[number]
                else:
                    sets[number] = rows ^ having
        if len(sets) > most:
            return {}
    return sets
