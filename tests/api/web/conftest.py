from tests.api.web.serving import serve  # noqa: F401
