"""An output folder that changes whole or not at all, and only in files that hrml wrote."""

import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from hrml.errors import HrmlError
from hrml.files import sha256_of

_LEDGER = ".hrml-files.json"
"""The hash of each file that hrml wrote here."""


def default_folder(config: str | Path) -> Path:
    return Path("results") / Path(config).stem


@contextmanager
def open_folder(path: Path, inputs: Sequence[Path] = ()) -> Iterator["Folder"]:
    """Hold the folder against other commands, first finishing any change that was cut short."""
    if path.exists() and not path.is_dir():
        raise HrmlError(f"{path} is a file; --out takes a folder.")
    folder = Folder(path, inputs)
    folder.scratch.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder.scratch / "lock").acquire(blocking=False)
    except Timeout:
        raise HrmlError(
            f"Another hrml command is using {path}. Wait for it, or choose another --out."
        ) from None
    with lock:
        folder.finish_change()
        yield folder


class Folder:
    def __init__(self, path: Path, inputs: Sequence[Path]) -> None:
        self.path = path
        self.scratch = path / ".hrml"
        self._inputs = {file.resolve() for file in inputs}

    def is_ours(self, name: str) -> bool:
        """Whether the file is there, as hrml wrote it."""
        file = self.path / name
        return file.is_file() and _ledger(self.path).get(name) == sha256_of(file)

    def check_writable(self, names: Iterable[str]) -> None:
        for name in names:
            file = self.path / name
            if file.resolve() in self._inputs:
                raise HrmlError(
                    f"{file} is this run's input and would be replaced. Choose another --out."
                )
            if file.exists() and not self.is_ours(name):
                raise HrmlError(
                    f"{file} was not written by hrml, or has been edited since, so it will not be "
                    "replaced. Move it, or choose another --out."
                )

    def publish(
        self, files: dict[str, bytes], outdates: Callable[[str], bool] = lambda name: False
    ) -> None:
        with self.changing(outdates) as stage:
            put(stage, files)

    @contextmanager
    def changing(self, outdates: Callable[[str], bool] = lambda name: False) -> Iterator[Path]:
        """Yield an empty folder to fill. Its files then join this one, and outdated ones go."""
        stage = self.scratch / "stage"
        shutil.rmtree(stage, ignore_errors=True)
        stage.mkdir()
        try:
            yield stage
            names = _files_in(stage)
            self.check_writable(names)
            ledger = {name: sha for name, sha in _ledger(self.path).items() if not outdates(name)}
            ledger |= {name: sha256_of(stage / name) for name in names}
            (stage / _LEDGER).write_text(json.dumps(ledger, indent=1, sort_keys=True) + "\n")
            for name in (*names, _LEDGER):
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                with (stage / name).open("rb+") as file:
                    os.fsync(file.fileno())
            # From this rename on the change is certain: the rest needs no space and can be redone.
            stage.rename(self.scratch / "ready")
            self.finish_change()
        finally:
            shutil.rmtree(stage, ignore_errors=True)
            self.finish_change()

    def finish_change(self) -> None:
        ready = self.scratch / "ready"
        if (ready / _LEDGER).exists():
            outdated = _ledger(self.path).keys() - _ledger(ready).keys()
            for name in [name for name in outdated if self.is_ours(name)]:
                if (self.path / name).resolve() not in self._inputs:
                    (self.path / name).unlink()
            for name in (*_files_in(ready), _LEDGER):
                (ready / name).replace(self.path / name)
        shutil.rmtree(ready, ignore_errors=True)


def put(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _files_in(folder: Path) -> list[str]:
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != _LEDGER)
    return sorted(file.relative_to(folder).as_posix() for file in files)


def _ledger(folder: Path) -> dict[str, str]:
    try:
        listed = json.loads((folder / _LEDGER).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    return {
        name: sha
        for name, sha in listed.items()
        if (folder / name).resolve().is_relative_to(folder.resolve())
    }
