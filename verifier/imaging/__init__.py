"""Picture decoding, and the geometry of boxes, masks and regions."""
