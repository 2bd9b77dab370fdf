"""Decodes a text file, whichever program saved it."""

# The last three are the encodings of Excel's "CSV", "CSV (Macintosh)" and "CSV (MS-DOS)".
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "mac-roman", "cp850")


def decode_text(data: bytes) -> str:
    import chardet  # slow to import, and most starts read no file of the user's

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    return data.decode(found["encoding"] or "utf-8", errors="replace")
