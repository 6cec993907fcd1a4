"""Large arrays of few distinct values, read as a byte or two a cell, with no object for each."""

import math
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple, cast

from refmlc.core.inputs.bytewise import IDENTITY, distinct_bytes, translated, xor_bytes
from refmlc.core.inputs.containers import (
    MOST_ROWS,
    Array,
    array_of_numbers,
    attribute,
    call,
    shape_of,
)

LEAST_PACKED, LEAST_PACKED_LIST = 300, 500
"""With fewer cells than this, an array or a list is quicker to read item by item."""
LEAST_LONG = 5_000
"""The same for an array of text, or of more than 256 classes."""
TEXT_SAMPLE, MOST_TEXTS = 1_000, 64
MOST_PACKED = 100_000_000
MOST_HIGH_BYTES = 8
"""With more than this, a set finds the distinct numbers sooner than a pass for each does."""
BLOCK_CELLS = 16_000
"""Arrays are copied in blocks that stay in the processor's cache."""

Hash = dict[int, bytes]
"""Some of a number's bytes, by significance, each with a table to translate it. They are XORed."""

_BYTES = range(256)
_LOW_BYTE: Hash = {0: IDENTITY}


def _table(entries: dict[int, int]) -> bytes:
    return bytes.maketrans(bytes(entries), bytes(entries.values()))


# For each size of float, the hashes to try, quickest first. A hash is checked on each array, so
# these only decide what is read quickly. The top byte tells 0, 1 and -1 apart. The last hash tells
# apart the whole floats from -1 to 127, whose unused low bits make room for the exponent.
_FLOAT_HASHES: dict[int, list[Hash]] = {
    2: [{1: IDENTITY}, {1: bytes(byte % 61 for byte in _BYTES), 0: IDENTITY}],
    4: [{3: IDENTITY}, {3: _table({0x3F: 64, 0x40: 16, 0x41: 4, 0x42: 1, 0xBF: 2}), 2: IDENTITY}],
    8: [
        {7: IDENTITY},
        {7: IDENTITY, 6: IDENTITY},  # From -1 to 31.
        {
            7: _table({0: 2, 0x3F: 1, 0x40: 0, 0xBF: 255}),
            6: bytes((16 + byte % 16 << byte // 16) // 8 % 256 for byte in _BYTES),
            5: _table({0x40: 2, 0x80: 1, 0xC0: 3}),
        },
    ],
}


class Packed(NamedTuple):
    """A byte for each cell, row after row, and the number that each byte stands for."""

    keys: bytes
    numbers: dict[int, float]

    def codes(self, numbers: Sequence[object]) -> bytes:
        """The position of each cell's number in a list that holds them all."""
        positions = bytes(map(numbers.index, self.numbers.values()))
        return translated(self.keys, bytes.maketrans(bytes(self.numbers), positions))


def pack(values: object, dimensions: int) -> Packed | None:
    """An array, tensor or table as bytes; or None, and it must be read as lists."""
    shape = shape_of(values)
    if len(shape) != dimensions or not LEAST_PACKED <= math.prod(shape) <= MOST_PACKED:
        return None
    if dimensions == 2 and hasattr(type(values), "tocoo"):
        return _pack_sparse(values, *shape)
    if (array := array_of_numbers(values)) is None:
        return None
    for tables in _FLOAT_HASHES[array.itemsize] if array.dtype.kind == "f" else [_LOW_BYTE]:
        if packed := _pack_dense(array, tables):
            return packed
    return None


def pack_text(array: Array) -> Packed | None:
    """A long array of few distinct texts as bytes; or None."""
    if array.dtype.kind != "U" or not array.itemsize or not LEAST_LONG <= array.size <= MOST_ROWS:
        return None
    raw, size = array[:: array.size // TEXT_SAMPLE + 1].tobytes(), array.itemsize
    texts = [*{raw[start : start + size] for start in range(0, len(raw), size)}]
    if len(texts) > MOST_TEXTS:
        return None
    # Take each byte that tells more of the sample's texts apart, in the way that tells most.
    tables: Hash = {}
    keys, joined = bytes(len(texts)), b"".join(texts)
    for at, place in enumerate(byte_places(array)):
        layer = joined[place::size]
        if len({*zip(keys, layer)}) > len({*keys}):
            mixes = {xor_bytes(keys, layer.translate(table)): table for table in _scramblings()}
            keys = max(mixes, key=lambda mixed: len({*mixed}))
            tables[at] = mixes[keys]
    return _pack_dense(array, tables or _LOW_BYTE) if len({*keys}) == len(texts) else None


@cache
def _scramblings() -> list[bytes]:
    return [bytes(byte * factor % 257 % 256 for byte in _BYTES) for factor in range(3, 256, 17)]


def pack_list(items: Sequence[object]) -> Packed | None:
    """A long list of whole numbers from 0 to 255 as bytes; or None."""
    numbers = cast("list[int]", items)
    try:
        keys = bytes(bytearray(numbers))
    except (TypeError, ValueError):
        return None
    return Packed(keys, {key: numbers[keys.index(key)] for key in distinct_bytes(keys)})


def byte_places(array: Array) -> range:
    """Where each byte of a number is stored, from the least significant to the most."""
    places = range(array.itemsize)
    return places[::-1] if array.dtype.str[0] == ">" else places


def _blocks(array: Array) -> Iterator[Array]:
    """Runs of rows. The first of several is short, so that a reading that fails does so early."""
    height = array.shape[0]
    step = BLOCK_CELLS * height // array.size + 1
    cuts = range(step // 16 + 1, height, step) if height > step else ()
    return (array[start:end] for start, end in pairwise([0, *cuts, height]))


def _pack_dense(array: Array, tables: Hash) -> Packed | None:
    """Hash each cell to a byte, and prove that no two numbers share one by rebuilding the array."""
    size, places = array.itemsize, byte_places(array)
    hashed: list[bytes] = []
    stored: dict[int, bytearray] = {}
    numbers: dict[int, float] = {}
    for block in _blocks(array):
        raw = bytearray(block.tobytes())  # It is quicker to slice than bytes are.
        keys = xor_bytes(*[translated(raw[places[at] :: size], tables[at]) for at in tables])
        hashed.append(keys)
        # In the order of the rows, so that the first of 0.0 and -0.0 names their class.
        for first in sorted(map(keys.index, distinct_bytes(keys.translate(None, bytes(stored))))):
            key = keys[first]
            stored[key], numbers[key] = raw[first * size : (first + 1) * size], block.item(first)
        if _rebuild(keys, stored, size) != raw:
            return None
    return Packed(b"".join(hashed), numbers)


def _rebuild(keys: bytes, stored: dict[int, bytearray], size: int) -> bytearray:
    raw = bytearray(len(keys) * size)
    layers: dict[bytes, bytes] = {}
    for place, parts in enumerate(map(bytes, zip(*stored.values()))):
        if any(parts):
            if parts not in layers:  # The bytes that extend a sign are all alike.
                layers[parts] = translated(keys, bytes.maketrans(bytes(stored), parts))
            raw[place::size] = layers[parts]
    return raw


def _pack_sparse(matrix: object, height: int, width: int) -> Packed | None:
    entries = call(call(matrix, "copy"), "tocsr")
    call(entries, "sum_duplicates")
    entries = call(entries, "tocoo")
    rows, columns, numbers = (
        memoryview(cast(bytes, call(attribute(entries, part), "astype", kind)))
        for part, kind in (("row", "q"), ("col", "q"), ("data", "d"))
    )
    key = {number: key for key, number in enumerate(dict.fromkeys([0, *{*numbers}]))}
    if len(key) > 256 or any(map(math.isnan, key)):
        return None
    keys = bytearray(height * width)
    for row, column, number in zip(rows, columns, numbers):
        keys[row * width + column] = key[number]
    return Packed(bytes(keys), {key: number for number, key in key.items() if key in keys})


class TwoBytes(NamedTuple):
    """Whole numbers below 65,536, as the low byte and the high byte of each."""

    low: bytes
    high: bytes

    def numbers(self) -> memoryview:
        both, first = bytearray(2 * len(self.low)), int(sys.byteorder == "big")
        both[first::2], both[1 - first :: 2] = self
        return memoryview(both).cast("H")

    def distinct(self) -> list[int]:
        """The numbers that occur, sorted."""
        highs = distinct_bytes(self.high)
        if len(highs) > MOST_HIGH_BYTES:
            return sorted({*self.numbers()})
        low, found = int.from_bytes(self.low), []
        for high in highs:
            # Each row with another high byte takes the low byte of a row that has this one.
            filler = self.low[self.high.index(high)]
            kept = translated(self.high, bytes(high) + b"\xff")
            filled = translated(kept, bytes([filler]))
            lows = low & int.from_bytes(kept) | int.from_bytes(filled)
            found += [high << 8 | byte for byte in distinct_bytes(lows.to_bytes(len(kept)))]
        return sorted(found)


def two_bytes(values: object) -> TwoBytes | None:
    """A long array of whole numbers from 0 to 65,535; or None."""
    shape = shape_of(values)
    if len(shape) != 1 or not LEAST_LONG <= shape[0] <= MOST_ROWS:
        return None
    array = array_of_numbers(values)
    if array is None or array.dtype.kind not in "iu" or (size := array.itemsize) == 1:
        return None
    low, high = byte_places(array)[:2]
    blocks = []
    for block in _blocks(array):
        raw = bytearray(block.tobytes())
        parts, rebuilt = (raw[low::size], raw[high::size]), bytearray(len(raw))
        rebuilt[low::size], rebuilt[high::size] = parts
        if rebuilt != raw:
            return None
        blocks.append(parts)
    whole = TwoBytes(*map(b"".join, zip(*blocks)))
    is_negative = array.dtype.str[1:] == "i2" and not whole.high.isascii()
    return None if is_negative else whole
