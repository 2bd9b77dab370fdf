"""Card faces, the printable deck and reports."""
