"""The networks that find objects in a photo."""
