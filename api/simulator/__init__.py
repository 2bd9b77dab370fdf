"""A simulated table with known ground truth, for the demo, tests and benchmarks."""
