"""Reviewing a game after it was played: from a claims file, or from its photos."""
