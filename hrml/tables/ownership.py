"""Which files hrml may replace: those that it wrote and that nobody has changed since."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from hrml.errors import HrmlError
from hrml.files import cache_folder, sha256_of


def _record_of(path: Path) -> Path:
    return cache_folder() / "written" / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()


def check_replaceable(path: Path, source: Path | None, overwrite: bool) -> None:
    if not path.exists():
        return
    if not path.is_file():
        raise HrmlError(f"{path} is a folder or a device. Give the name of a file to write.")
    if source is not None and source.exists() and path.samefile(source):
        raise HrmlError(f"{path} is the input, which hrml never replaces. Choose another name.")
    if not overwrite and not _is_ours(path):
        raise HrmlError(
            f"{path} exists, and hrml did not write it or it has been edited since. "
            "Choose another name, or pass --overwrite to replace it."
        )


def _is_ours(path: Path) -> bool:
    try:
        return _record_of(path).read_bytes() == sha256_of(path).encode()
    except OSError:
        return False


def remember(path: Path) -> None:
    """Without a writable cache nothing is noted, and the next run asks for --overwrite."""
    with suppress(OSError):
        record = _record_of(path)
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(sha256_of(path))
