"""From the frames of a fixed camera to objects put down, moved and taken away. `tracker` is the way in."""
