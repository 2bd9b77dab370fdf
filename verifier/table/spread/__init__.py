"""A photo of objects and cards on a table: what is there, and what goes with what."""
