"""The result of a check, and how it is shown."""
