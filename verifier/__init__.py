"""From pictures to verdicts."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Reason", "SeenObject", "TraitVerdict", "Verdict"]

if TYPE_CHECKING:
    from verifier.judge.verdict import Reason, SeenObject, TraitVerdict, Verdict
else:

    def __getattr__(name: str) -> object:
        """Imports the verdict types on first use, so that reading the lexicon does not wait for OpenCV."""
        if name not in __all__:
            raise AttributeError(f"module 'verifier' has no attribute {name!r}")
        return getattr(import_module("verifier.judge.verdict"), name)
