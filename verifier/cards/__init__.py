"""Card faces: their layout, their markers, and reading them."""
