"""The specification's text, which an installed copy carries with it."""

import difflib
import re
from pathlib import Path

from refmlc.core.errors import InputError

_PACKAGE = Path(__file__).parent
FOLDER = _PACKAGE / "spec" if (_PACKAGE / "spec").is_dir() else _PACKAGE.parent / "spec"
"""Inside the package once it is installed, and beside it in a clone."""

MOST_SUGGESTIONS = 3

_HEADING = re.compile(r"^(#+) (.+)\n", re.MULTILINE)
_FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


def entry(name: str) -> str:
    """The entry of a function or a finding, a whole chapter, or what a report's Spec line names.

    >>> print(entry("sigmoid"))
    ## sigmoid
    ...
        return 1 / (1 + exp(-z))
    ...
    """
    parts = _parts()
    key = name.strip().lower().removeprefix("spec/").removeprefix("refmlc.")
    for spelling in (key, f"{key}.md", key.rpartition(".")[2], "_".join(key.split())):
        if spelling in parts:
            return _for_a_terminal(parts[spelling])
    names = [part for part in parts if "#" not in part]
    similar = [part for part in names if key in part.split("_")][:MOST_SUGGESTIONS]
    similar = similar or difflib.get_close_matches(key, names, MOST_SUGGESTIONS)
    advice = f"did you mean {' or '.join(similar)}?" if similar else "`refmlc list` shows the names"
    raise InputError(f"the specification has no entry {name!r}; {advice}")


def _parts() -> dict[str, str]:
    """Each chapter by its file's name, and each section by its heading and by its link."""
    parts: dict[str, str] = {}
    for path in sorted(FOLDER.glob("*.md")):
        text = parts[path.name.lower()] = path.read_text(encoding="utf-8")
        # A comment in a code block looks like a heading.
        prose = _FENCED.sub(lambda block: " " * len(block[0]), text)
        headings = list(_HEADING.finditer(prose))
        for at, heading in enumerate(headings):
            ends = (later.start() for later in headings[at + 1 :] if later[1] <= heading[1])
            section = text[heading.start() : next(ends, len(text))]
            anchor = re.sub(r"[^\w\- ]", "", heading[2].lower()).replace(" ", "-")
            parts[f"{path.name.lower()}#{anchor}"] = section
            if anchor == heading[2] or anchor not in parts:  # A name comes before a title.
                parts[anchor] = section
    return parts


def _for_a_terminal(markdown: str) -> str:
    """Without comments, and with each link as its text."""
    text = re.sub(r"<!--.*?-->\n+", "", markdown)
    return re.sub(r"\[([^][]+)\]\([\w./-]*(\.md|\.py|\.png|#)[\w#-]*\)", r"\1", text).strip()
