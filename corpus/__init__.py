"""The labelled pictures and claims that `training` fits on and `benchmarks` measures with."""
