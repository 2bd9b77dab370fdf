"""Model errors, as codes and values that the application turns into translated messages."""


class ModelError(Exception):
    """An error code and the values for its message, which is translated under the key `error.<code>`."""

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(code, values)
        self.code = code
        self.values = values


class DownloadFailed(ModelError):
    """A download failed. This is the only failure that may be temporary, so the only one retried automatically."""


class ConversionFailed(ModelError):
    """The network could not be converted for OpenVINO on this computer."""


class NetworkMissing(Exception):
    """A network that a verdict needs is not available, so the verdict is unsure."""

    def __init__(self, role: str, is_coming: bool) -> None:
        super().__init__(role)
        self.role, self.is_coming = role, is_coming
