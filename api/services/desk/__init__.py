"""Referee mode."""
