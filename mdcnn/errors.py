"""The one kind of error that bad input raises."""


class InputError(ValueError):
    """Input that cannot be used. The message is one sentence: the cause, then the way out."""


def quote(text: object, length: int = 40) -> str:
    """A user's text as it appears in a message: short, on one line, without control characters."""
    plain = str(text)
    return repr(plain if len(plain) <= length else plain[: length - 1] + "…")
