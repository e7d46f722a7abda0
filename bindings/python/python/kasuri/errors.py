"""The exceptions. A wrong type raises `TypeError`, and a file that cannot be read or written raises `OSError`."""

from pathlib import Path


class Error(Exception):
    """The base of Kasuri's exceptions."""


class InvalidError(Error, ValueError):
    """A value is NaN, out of range, above a limit or unsuitable. The call has changed nothing."""


class StaleError(Error, LookupError):
    """The body, collider, bullet or agent of an id has been removed."""


class BusyError(Error, RuntimeError):
    """The object is in use by another thread, or by the call that runs this callback."""


class MapError(InvalidError):
    """A map cannot be loaded, saved or generated."""

    def __init__(self, message: str, kind: str, file: Path | None, place: tuple[int, int] | None) -> None:
        super().__init__(message, kind, file, place)
        self.kind = kind
        """`invalid`, `newer_version`, `too_large`, `settings`, `needs_rule`, `needs_level`, `needs_key` or
        `wrong_key`."""
        self.file = file
        """The file that has the error, if it is known."""
        self.place = place
        """The line and the column, from 1, if they are known."""

    def __str__(self) -> str:
        return str(self.args[0])
