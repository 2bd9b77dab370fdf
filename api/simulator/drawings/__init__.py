"""The objects that the simulator ships with, drawn in code."""
