"""One detector for every picture: objects, cards and people, each with its mask."""
