"""Observes an object once, independently of the cards that it is then judged against."""
