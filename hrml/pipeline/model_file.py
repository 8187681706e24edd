"""`model.hrml`: a model and its preprocessing in one versioned file."""

import zipfile
import zlib
from pathlib import Path

import hrml
from hrml.errors import HrmlError
from hrml.pipeline.archive import read_content, read_manifest, write_archive
from hrml.pipeline.model import Model

FORMAT = 1
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    TypeError,
    ValueError,
    RuntimeError,
    AttributeError,
    OSError,
)


def save_model(model: Model, path: Path) -> None:
    manifest = {
        "format": FORMAT,
        "hrml": hrml.__version__,
        "model": model.name,
        "dataset": model.dataset,
        "synthetic": model.synthetic,
        "target": model.schema.target,
        "classes": model.classes,
        "columns": model.schema.kinds,
    }
    write_archive(path, manifest, model)


def load_model(path: str | Path) -> Model:
    if not Path(path).is_file():
        raise HrmlError(
            f"There is no model file {path}. 'hrml train' writes model.hrml in the run's folder."
        )
    try:
        with zipfile.ZipFile(path) as archive:
            version = read_manifest(archive)["format"]
            model = read_content(archive) if version <= FORMAT else None
    except _DAMAGE:
        version, model = FORMAT, None
    if version > FORMAT:
        raise HrmlError(
            f"{path} has format {version}, and this hrml reads up to {FORMAT}. Upgrade hrml."
        )
    if not isinstance(model, Model):
        raise HrmlError(
            f"{path} is damaged, or is not an hrml model file. Copy it again, or train again."
        )
    return model
