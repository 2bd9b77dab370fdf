"""Traits, cards and decks."""
