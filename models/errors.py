"""What can go wrong with a model, in a form that the application can word."""


class ModelError(Exception):
    """A named cause and its particulars, worded under the key `error.<code>`."""

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(code, values)
        self.code = code
        self.values = values


class DownloadFailed(ModelError):
    """The only failure that may pass by itself, and so the only one that is tried again unasked."""


class ConversionFailed(ModelError):
    """OpenVINO could not take the network on this computer."""


class NetworkMissing(Exception):
    """A network that a verdict needs is not there. The verdict is then unsure."""

    def __init__(self, role: str, is_coming: bool) -> None:
        super().__init__(role)
        self.role, self.is_coming = role, is_coming
