"""The base of every error that a user can cause and mend."""


class Problem(Exception):
    """An error code and its details. The application translates it under the key `error.<code>`."""

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(code)
        self.code = code
        self.values = values

    def __str__(self) -> str:
        particulars = ", ".join(f"{key}={value!r}" for key, value in self.values.items())
        return f"{self.code} ({particulars})" if particulars else self.code
