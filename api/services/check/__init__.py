"""From a picture to a verdict in words, and from a score sheet to the final count."""
