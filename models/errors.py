"""What can go wrong with a model, in a form that the application can word."""


class ModelError(Exception):
    """A named cause and its particulars, worded under the key `error.<code>`."""

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(code, values)
        self.code = code
        self.values = values


class TextEncoderMissing(ModelError):
    """It is not downloaded yet, so only the prepared texts have vectors."""
