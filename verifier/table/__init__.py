"""Finding objects and cards on a table."""
