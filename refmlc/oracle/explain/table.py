"""The named columns of a CSV file, as people save one: any usual separator, under any title."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import chain, islice, tee
from operator import itemgetter
from typing import BinaryIO, NamedTuple

from refmlc.core.errors import InputError
from refmlc.core.inputs.sequences import show
from refmlc.oracle.explain.columns import MOST_CELLS, MOST_ROWS

MOST_BYTES = 128 * 2**20
MOST_TITLE_LINES = 50
SEPARATORS = ",", ";", "\t", "|", " "
RULE = re.compile(r"[-:|\s]*---[-:|\s]*")
"""The line under the header of a table in Markdown."""


@dataclass(frozen=True)
class Cells:
    """One column, as it was typed, and the line that each cell is on."""

    name: str
    texts: Sequence[str]
    lines: Sequence[int]

    @cached_property
    def joined(self) -> str:
        """All the cells, a line each, so that one search looks through them."""
        return "\n".join(self.texts)

    def fault(self, text: str, cause: str) -> InputError:
        """An error at the first cell that has some text."""
        return InputError(
            f"line {self.lines[self.texts.index(text)]}, column {show(self.name)}: {cause}"
        )


class _Header(NamedTuple):
    separator: str
    line: int
    names: list[str]

    def places(self, wanted: str) -> list[int]:
        """The columns that a name, a pattern such as `p_*`, or a list such as `a,b` stands for."""
        for names, name in ((self.names, wanted), (map(_loosely, self.names), _loosely(wanted))):
            if same := [at for at, own in enumerate(names) if own == name]:
                return same
        if "," in wanted:
            parts = [self.places(part) for part in wanted.split(",") if part]
            return [*chain(*parts)] if all(parts) else []
        pattern = _loosely(wanted).replace("[", "[[]")
        return [
            at for at, own in enumerate(self.names) if own and fnmatchcase(_loosely(own), pattern)
        ]


def _loosely(name: str) -> str:
    return " ".join(name.casefold().split())


def read_text(stream: BinaryIO, encoding: str) -> str:
    content = stream.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise InputError(f"it is larger than the limit of {MOST_BYTES // 2**20} MiB")
    try:
        return content.decode(encoding)
    except LookupError:
        raise InputError(f"--encoding is {show(encoding)}, which is no encoding of text") from None
    except UnicodeError as error:
        line = 1 + content.count(b"\n", 0, getattr(error, "start", 0))
        raise InputError(
            f"line {line} is not text in {encoding.removesuffix('-sig')}; save the file as CSV in"
            " UTF-8, or name its encoding, as in --encoding cp1252 or --encoding utf-16"
        ) from None


def read_table(
    text: str, wanted: Mapping[str, Sequence[str]]
) -> tuple[dict[str, list[Cells]], str]:
    """For each option of the command line, the columns that it names; and the separator."""
    names = [name for own in wanted.values() for name in own]
    header = _find_header(text, names)
    places = {option: _places(header, option, own) for option, own in wanted.items()}
    used = [at for own in places.values() for at in own]
    lines, rows = _body(text, header, used)
    columns = iter(zip(*rows))
    return {
        option: [Cells(header.names[at], next(columns), lines) for at in own]
        for option, own in places.items()
    }, header.separator


def header_names(text: str) -> list[str]:
    return [name for name in _find_header(text, []).names if name]


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str], str]]:
    """Each row that is not blank: the line that it starts on, its cells, and that line's text."""
    lines, again = tee(io.StringIO(text, newline=None))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            typed = next(again)
            if reader.line_num > line:  # A stray quotation mark would swallow the rows after it.
                spanned = [typed, *islice(again, reader.line_num - line)]
                next(csv.reader(spanned, reader.dialect, strict=True))
            if any(map(str.strip, row)):
                yield line, row, typed
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}; is a quotation mark left open?") from None


def _find_header(text: str, names: Sequence[str]) -> _Header:
    """Of the first rows, under each separator, that with most of the names, and then the widest."""
    headers = []
    for separator in SEPARATORS:
        with suppress(InputError):  # Under a wrong separator, a quotation mark may never close.
            for line, row, _ in islice(_records(text[: 2**20], separator), MOST_TITLE_LINES):
                headers.append(_Header(separator, line, [cell.strip() for cell in row]))
    if not headers:
        raise InputError("it is empty")
    exact = [name for name in names if name.strip("*?")]

    def merit(header: _Header) -> tuple[int, bool, int]:
        found = sum(bool(header.places(name)) for name in exact)
        # A title has spaces too, and a row of numbers may have more commas than its header.
        words = sum(any(map(str.isalpha, name)) for name in header.names)
        words += not header.names[0]  # An index has no name, though its cells may be words.
        return found, header.separator != " " and len(header.names) > 1, words

    return max(headers, key=merit)


def _places(header: _Header, option: str, wanted: Sequence[str]) -> list[int]:
    places: list[int] = []
    for name in wanted:
        if not (found := header.places(name)):
            raise _not_in_header(header, option, name)
        places += found
    for at in places:
        if places.count(at) > 1 or header.names.count(header.names[at]) > 1:
            raise InputError(
                f"line {header.line}, column {show(header.names[at])}: the header or {option} has"
                " that name twice"
            )
    return places


def _not_in_header(header: _Header, option: str, wanted: str) -> InputError:
    name = next((part for part in wanted.split(",") if part and not header.places(part)), wanted)
    listed = [own for own in header.names if own]
    guess = "".join(f" Did you mean {show(own)}?" for own in get_close_matches(name, listed, 1))
    return InputError(
        f"line {header.line}: {option} names the column {show(name)}, but the header has"
        f" {show(listed)}.{guess} (The file is read as CSV, with a header row.)"
    )


def _body(text: str, header: _Header, used: list[int]) -> tuple[list[int], list[Sequence[str]]]:
    """The line of each row, and its cells in the columns that are used."""
    records = (record for record in _records(text, header.separator) if record[0] > header.line)
    most_rows = min(MOST_ROWS, MOST_CELLS // len(used))
    lines: list[int] = []
    rows: list[Sequence[str]] = []
    width, first_name = len(header.names), [header.names[used[0]]]
    for line, row, typed in records:
        if not rows:
            if RULE.fullmatch(typed):
                continue
            shift = int(_has_row_name(row, typed, header))
            pick = itemgetter(*(at + shift for at in used), 0)
            width += shift
        if row[used[0] : used[0] + 1] == first_name and [*map(str.strip, row)] == header.names:
            raise InputError(f"line {line} repeats the header; is it two files in one?")
        if len(row) != width:
            row = _fitted(row, width, line, header)
        if len(rows) == most_rows:
            raise InputError(
                f"line {line} is past the limit of {MOST_ROWS:,} rows or {MOST_CELLS:,} cells"
            )
        lines.append(line)
        rows.append(pick(row))
    if not rows:
        raise InputError(f"there are no rows below the header in line {header.line}")
    if shift and len({row[-1] for row in rows}) < len(rows):  # R's row names all differ.
        raise _too_long(lines[0], width, header)
    return lines, rows


def _has_row_name(row: list[str], typed: str, header: _Header) -> bool:
    """R's write.table gives row names no cell in the header. A decimal comma adds a cell too."""
    is_longer = len(row) == len(header.names) + 1 and bool(row[-1].strip())
    return is_longer and (header.separator != "," or typed.startswith('"'))


def _too_long(line: int, cells: int, header: _Header) -> InputError:
    return InputError(
        f"line {line} has {cells} cells, but the header has {len(header.names)};"
        f" a cell that holds {header.separator!r} needs quotation marks"
    )


def _fitted(row: list[str], width: int, line: int, header: _Header) -> list[str]:
    """A row may differ from the header only by empty cells at its end."""
    if len(row) > width and any(map(str.strip, row[width:])):
        raise _too_long(line, len(row), header)
    if len(row) < width and (lacking := [*filter(None, header.names[len(row) - width :])]):
        raise InputError(
            f"line {line}, column {show(lacking[0])}: the row ends after {len(row)} of the"
            f" header's {len(header.names)} cells"
        )
    return row + [""] * (width - len(row))
