"""What each operation on numbers means, written once for every folder and the interpreter.

The functions work on *raw scalars*, as attributes store them: an integer is its signed value (so
`true` is -1) and a float is its bits. One that has no value to return raises a `NoValue`.
"""


class NoValue(Exception):
    """The message says why the operation has no value. A folder then leaves the op alone."""


class Undefined(NoValue):
    """Running the operation is undefined behaviour."""


class Poison(NoValue):
    """The result is poison, which is harmless until something depends on it."""


class BrokenPromise(Poison):
    """Poison only because of a flag. A folder may refine it to the value `without_flags`."""

    def __init__(self, reason: str, without_flags: int) -> None:
        super().__init__(reason)
        self.without_flags = without_flags
