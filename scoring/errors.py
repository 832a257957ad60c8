class InputError(ValueError):
    """Input that cannot be used. The message is for the user: where, what, and what would do."""

    def __init__(self, message: str, *, field: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.field = field
        self.line = line
