"""Verdicts and their reasons."""
