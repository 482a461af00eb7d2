"""Errors, classed by what happens next.

A `Refusal` is told to the user. Whatever an event handler raises is retried, and parked if it keeps failing.
"""


class Refusal(Exception):
    """The request cannot succeed as it stands. The message says why, and never holds a patient's identifiers."""

    status = 422


class Malformed(Refusal):
    status = 400


class NotSignedIn(Refusal):
    status = 401


class NotAllowed(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class NotAcceptable(Refusal):
    status = 406


class Stalled(Refusal):
    status = 408


class Conflict(Refusal):
    status = 409


class TooLarge(Refusal):
    status = 413


class UnsupportedMedia(Refusal):
    status = 415


class Throttled(Refusal):
    status = 429

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Unavailable(Refusal):
    """A server is down. The same request will succeed later."""

    status = 503
