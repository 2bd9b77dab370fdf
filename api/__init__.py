"""The application: commands, the web app, storage and services."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["ModelError", "Referee", "Settings", "explain"]

if TYPE_CHECKING:
    from api.services.referee import Referee
    from api.settings import Settings
    from api.translations import explain
    from models.errors import ModelError
else:
    _MODULES = {
        "ModelError": "models.errors",
        "Referee": "api.services.referee",
        "Settings": "api.settings",
        "explain": "api.translations",
    }

    def __getattr__(name: str) -> object:
        """Loaded on first use: `referee score` should not wait for OpenCV."""
        if name not in _MODULES:
            raise AttributeError(f"module 'api' has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)
