"""The scripts that fit the tables shipped in `models`."""
