"""Operations on every byte of a long string at once, each a loop in C."""

import math
from functools import reduce
from operator import xor

IDENTITY = bytes(range(256))
"""The table that translates each byte to itself."""


def translated(cells: bytes | bytearray, table: bytes) -> bytes:
    """Each byte replaced by its entry in the table, or by 0 if the table ends before that."""
    if table == IDENTITY:
        return bytes(cells)
    return bytes(bytearray(cells).translate(table.ljust(256, b"\0")))  # Quicker than on bytes.


def nonzero(cells: bytes) -> bytes:
    """A 1 for each byte that is not 0, and a 0 for each other."""
    return translated(cells, b"\0".ljust(256, b"\1"))


def equal_to(cells: bytes, byte: int) -> bytes:
    """A 1 for each byte that is this one, and a 0 for each other."""
    return translated(cells, bytes(byte) + b"\1")


def and_bytes(first: bytes, second: bytes) -> bytes:
    """The bitwise and of two strings of one length."""
    return (int.from_bytes(first) & int.from_bytes(second)).to_bytes(len(first))


def xor_bytes(*layers: bytes) -> bytes:
    """The bitwise exclusive or of strings of one length."""
    if len(layers) == 1:
        return layers[0]
    return reduce(xor, map(int.from_bytes, layers)).to_bytes(len(layers[0]))


def paired(first: bytes, second: bytes) -> bytes:
    """2·first + second, byte by byte, for two strings of 0s and 1s."""
    return (2 * int.from_bytes(first) + int.from_bytes(second)).to_bytes(len(first))


def distinct_bytes(cells: bytes) -> bytes:
    """The bytes that occur, in no order. A sample finds the common ones, which are then deleted."""
    found = b""
    while cells:
        found += bytes({*cells[:: math.isqrt(len(cells)) // 8 + 1]})
        cells = cells.translate(None, found)
    return found
