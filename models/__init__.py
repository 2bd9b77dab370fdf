"""The networks and their preparation. Importing this package loads none of them."""
