"""BLIP-VQA, which answers a yes-or-no question about a picture."""
