"""The first step of a check: from the keywords of `check` to a `Setting`."""
