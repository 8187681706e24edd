"""The files that a config's paths stand for, and a name for them all."""

import re
from pathlib import Path

from hrml.errors import HrmlError

_TABLE_SUFFIXES = {
    ".csv",
    ".tsv",
    ".txt",
    ".gz",
    ".xlsx",
    ".xlsm",
    ".xlsb",
    ".xls",
    ".ods",
    ".parquet",
}


def files_at(paths: list[Path]) -> list[Path]:
    """Each path's file, or the tables in its folder, or the files that match it as a pattern."""
    files = []
    for path in paths:
        if path.is_dir():
            found = [file for file in path.iterdir() if file.suffix.lower() in _TABLE_SUFFIXES]
        elif path.exists():
            files.append(path)
            continue
        else:
            folder = next((parent for parent in path.parents if parent.is_dir()), Path())
            found = list(folder.glob(str(path.relative_to(folder))))
        # Spreadsheet programs leave such lock files beside a workbook that is open.
        found = sorted(file for file in found if file.is_file() and file.name[0] not in ".~")
        if not found:
            raise HrmlError(
                f"There is no {'table in' if path.is_dir() else 'file'} {path}. Correct "
                "'dataset.path'; in a config, a relative path starts at the config's folder."
            )
        files += found
    return list(dict.fromkeys(files))


def name_of(paths: list[Path]) -> str:
    """What the files' names have in common, or else their folder's name."""
    stems = [re.split(r"[*?[]", path.resolve().name.removesuffix(".gz"))[0] for path in paths]
    if len(paths) == 1 and paths[0].exists():
        return Path(paths[0].resolve().name.removesuffix(".gz")).stem
    shared, *others = {re.sub(r"[\W_]*\d.*|\..*", "", stem) for stem in stems}
    return Path(stems[0]).stem if others else shared.strip("_- ") or paths[0].resolve().parent.name
