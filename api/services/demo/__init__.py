"""A short game on the simulated table, played through the real watcher, model and app."""
