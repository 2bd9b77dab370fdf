"""The subprocess that converts a network, so that the conversion's memory is freed when it ends."""

import errno
import json
import sys
from importlib import import_module
from pathlib import Path

from models.errors import ModelError
from models.prepared import PARTS, PreparedFolder
from models.runtime import silence_telemetry


def main(converter: str, source: str, prepared: str, parts: str, *arguments: str) -> int:
    silence_telemetry()
    convert, folder, wanted = import_module(converter).convert, PreparedFolder(Path(prepared)), parts.split(",")
    try:
        for done, part in enumerate(wanted, 1):
            for name in PARTS[part]:  # another process may have the old file mapped
                (folder.path / name).unlink(missing_ok=True)
            convert(part, Path(source), folder, *arguments)
            folder.seal(part)
            _report(done=done / len(wanted))
    except ModelError as error:
        _report(error=error.code, values=error.values)
        return 1
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        _report(error="model_disk_full", values={"folder": prepared})
        return 1
    return 0


def _report(**message: object) -> None:
    print("\n" + json.dumps(message), flush=True)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
