"""Finds a public data file, downloading and checking it if need be."""

import hashlib
import os
import tomllib
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from hrml.errors import HrmlError
from hrml.files import cache_folder, data_folder, replacing, sha256_of

CONNECT_SECONDS, READ_SECONDS = 3, 20


@dataclass(frozen=True)
class Source:
    url: str
    sha256: str
    publisher: str
    licence: str
    zip_member: str | None = None
    zip_sha256: str | None = None


@cache
def sources() -> dict[str, Source]:
    listed = tomllib.loads(Path(__file__).with_name("sources.toml").read_text(encoding="utf-8"))
    return {file: Source(**facts) for file, facts in listed.items()}


def find(file: str) -> Path | None:
    """The file's place on this machine, or None. Never downloads."""
    places = (data_folder() / file, cache_folder() / "data" / file)
    return next((place for place in places if place.is_file()), None)


def fetch(file: str) -> Path:
    """The path of a file whose bytes are the published ones."""
    source = sources()[file]
    path = find(file)
    if path is None:
        return _download(file, source)
    if sha256_of(path) != source.sha256:
        raise HrmlError(
            f"{path} is not the published file: its SHA-256 differs. Move it away to download "
            "it again, or use it as your own file with 'dataset: {path: ..., target: ...}'."
        )
    return path


def _download(file: str, source: Source) -> Path:
    import pooch

    folder = data_folder()
    writable = os.access(next(p for p in (folder, *folder.parents) if p.exists()), os.W_OK)
    path = (folder if writable else cache_folder() / "data") / file
    downloader = pooch.HTTPDownloader(timeout=(CONNECT_SECONDS, READ_SECONDS))
    try:
        with replacing(path) as scratch:
            downloader(source.url, str(scratch), None)
            _check(scratch.read_bytes(), source.zip_sha256 or source.sha256)
            if source.zip_member:
                with zipfile.ZipFile(scratch) as archive:
                    member = archive.read(source.zip_member)
                _check(member, source.sha256)
                scratch.write_bytes(member)
    except OSError as error:
        unzip = f", take {source.zip_member} out of the zip," if source.zip_member else ""
        raise HrmlError(
            f"{file} is not in {folder}, and downloading it failed "
            f"({error.strerror or type(error).__name__}). "
            f"Get it from {source.url}{unzip} and put it in that folder as {file}."
        ) from error
    return path


def _check(content: bytes, sha256: str) -> None:
    if hashlib.sha256(content).hexdigest() != sha256:
        raise OSError(0, "what arrived does not have the published SHA-256")
