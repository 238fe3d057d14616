"""The exceptions whose messages are written for the user."""


class CorefnerError(ValueError):
    """A fault that the user can mend. The message is one line: the place, then the cause."""


class UsageError(CorefnerError):
    """Arguments that are wrong whatever the files hold. The command line exits with 2."""
