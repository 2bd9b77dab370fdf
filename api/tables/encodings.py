"""From a file's bytes to its text, whichever program saved it."""

import codecs
import re

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_LEGACY_ENCODINGS = ("cp1252", "mac_roman", "cp850")  # Excel's "CSV", "CSV (Macintosh)" and "CSV (MS-DOS)"
# How common each sign is in French or English text, roughly ranked. Any other letter counts 1.
_COMMONNESS = {"é": 4, **dict.fromkeys("èàêçëœ’“”«»–—…€\xa0", 3), **dict.fromkeys("âîïôùû", 2)}


def decode_text(data: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    for encoding, high_bytes in (("utf-16-le", data[1:200:2]), ("utf-16-be", data[:200:2])):
        if high_bytes.count(0) > 0.8 * len(high_bytes):
            return data.decode(encoding, errors="replace")
    # Line by line, because rows added with another editor may be in another encoding than the rest.
    lines = data.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
    legacy = b"".join(line for line in lines if not _is_utf8(line))
    encoding = max(_LEGACY_ENCODINGS, key=lambda name: _plausibility(legacy.decode(name, "replace")))
    return "".join(_mended(line.decode()) if _is_utf8(line) else line.decode(encoding, "replace") for line in lines)


def _plausibility(text: str) -> int:
    """A wrong encoding gives rare signs, or puts them out of place: "LŽo", "ZOê", "In–s".

    charset-normalizer and chardet need more text: even limited to our encodings, they misread sheets of a few rows.
    """
    score = 0
    for found in re.finditer(r"(?<=(.)(.))([^\x00-\x7f])(?=(.))", f"  {text} ", re.DOTALL):
        earlier, before, sign, after = found.groups()
        if sign.isupper():
            fits = not before.islower() and not (before.isupper() and after.islower())
        elif sign.islower():
            fits = not (earlier.isupper() and before.isupper())
        else:
            fits = sign in "’\xa0" or not (before.isalpha() and after.isalpha())
        score += fits * _COMMONNESS.get(sign.lower(), sign.isalpha())
    return score


def _is_utf8(line: bytes) -> bool:
    return line.decode(errors="ignore").encode() == line


def _mended(line: str) -> str:
    """Excel opens unmarked UTF-8 as cp1252, and then saves "clé" as "clÃ©"."""
    try:
        return line.encode("cp1252").decode() if re.search("[ÃÅÂ]|â€|ï»¿", line) else line
    except UnicodeError:
        return line
