"""The errors that the whole package raises."""


class BernsteinError(Exception):
    """The root of every error that this package raises on purpose."""


class InvalidCertificate(BernsteinError):
    """A rule was applied without its side condition, or a proof does not establish the statement."""


class TooLarge(InvalidCertificate):
    """A term, number or polynomial is past a stated limit."""


def require(condition: object, complaint: str) -> None:
    """Reject the step unless its side condition holds."""
    if not condition:
        raise InvalidCertificate(complaint)
