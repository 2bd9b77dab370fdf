"""Writing a file so that a full disk or a crash leaves the earlier one whole."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path


def write_whole(path: Path, data: bytes) -> None:
    """Writes the file atomically. Any `OSError` names `path`, not the temporary file."""
    if path.exists() and not path.is_file():  # a pipe or a device, which must not be replaced
        path.write_bytes(data)
        return
    target = path.resolve()  # write through a symbolic link instead of replacing it
    part = target.with_name(f".{secrets.token_hex(4)}.part")
    try:
        if target.exists():
            target.open("ab").close()  # a read-only file is refused, as a plain write would be
        with part.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, part)
        part.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            part.unlink()
