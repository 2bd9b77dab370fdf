"""The cards that a home has: its decks, its box, and the readers that know them."""
