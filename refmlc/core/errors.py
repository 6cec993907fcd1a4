"""The errors that refmlc raises."""


class InputError(ValueError):
    """An argument is malformed or ambiguous. The message names it, the position and the cause."""


class UndefinedError(ValueError):
    """The formula has no value for this input, as at 0/0. The message names the way out."""


class SeparationError(ValueError):
    """A hyperplane separates the classes, so the unpenalised objective has no minimum."""


class ConvergenceError(ValueError):
    """The solver could not show that it had reached the optimum."""
