"""Faults that the user can put right. Each message is one line that names the cause."""


class UserError(Exception):
    """Reported as its message alone, never as a traceback."""


class SourceError(UserError):
    """A source of frames cannot be used."""


class UnreadableFrame(SourceError):
    """One frame cannot be decoded; the rest of its source may be fine."""


class RouteError(UserError):
    """A route file cannot be read or written."""


class RouteBusy(RouteError):
    """Another program is writing the route. Nothing is wrong with it: try again later."""


class DiskFull(RouteError):
    """A write did not fit. What was committed before it is intact."""


class ModelError(UserError):
    """Model weights are missing or unusable."""
