"""One line that shows how a long run is going, on a terminal only."""

import shutil
import time
from typing import Self, TextIO

from refmlc.oracle.cases.case import Case
from refmlc.oracle.reports.wording import printable

ERASE = "\r\x1b[K"
PATIENCE = 0.5
PAUSE = 0.1


class ProgressLine:
    """Call it with each case. The line appears after `patience` seconds, and goes at the end."""

    def __init__(self, stream: TextIO | None, title: str, patience: float = PATIENCE) -> None:
        self.stream = stream if stream and stream.isatty() else None
        self.title, self.count, self.shown = printable(title), 0, False
        self.due = time.monotonic() + patience

    def __call__(self, case: Case) -> None:
        self.count += 1
        if self.stream and (time.monotonic() >= self.due or (self.shown and case.rows > 1000)):
            line = f"{self.title}: case {self.count:,} ({case.stage}, size {case.rows:,})"
            self.stream.write(ERASE + line[: shutil.get_terminal_size().columns - 1])
            self.stream.flush()
            self.due, self.shown = time.monotonic() + PAUSE, True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.stream and self.shown:
            self.stream.write(ERASE)
            self.stream.flush()
