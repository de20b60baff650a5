"""Failures that a user can act on. Their text is one line, fit to be shown as it is."""


class MovecueError(Exception):
    """Base of every failure that is the input's or the machine's, not the program's."""


class SourceError(MovecueError):
    """A file or a sensor cannot give frames, or cannot give any more."""

    def __init__(self, source: object, cause: str) -> None:
        super().__init__(source, cause)
        self.source, self.cause = source, cause

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"
