"""The one exception whose message is written for the user."""


class CorefnerError(ValueError):
    """A fault that the user can mend. The message is one line: the place, then the cause."""
