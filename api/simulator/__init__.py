"""A drawn table with known truth, for the demo, tests and benchmarks."""
