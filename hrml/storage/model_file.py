"""`model.hrml`: a model and its preprocessing in one versioned file."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

import hrml
from hrml.errors import HrmlError
from hrml.pipeline.model import Model
from hrml.storage.archive import open_archive, write_archive
from hrml.storage.fields import part
from hrml.storage.migrations import FORMAT, migrate, retag_format_1
from hrml.storage.objects import from_plain
from hrml.storage.plain import Invalid
from hrml.storage.refusal import refusing_damage


def save_model(model: Model, path: Path) -> None:
    manifest = {
        "format": FORMAT,
        "hrml": hrml.__version__,
        "model": model.name,
        "dataset": model.dataset,
        "synthetic": model.synthetic,
        "target": model.outcome.target,
        "outcome": model.outcome.kind,
        "classes": getattr(model.outcome, "classes", []),
        "columns": model.schema.kinds,
    }
    write_archive(path, manifest, model)


def load_model(path: str | Path) -> Model:
    """Open a model that `hrml train` saved, with this or any earlier version of hrml.

    The file is data: it is checked before anything is built from it, and no code in it is run.

    Parameters
    ----------
    path : str or Path
        A run's `model.hrml`. It is never changed.

    Returns
    -------
    Model
        Its `predict(table)` scores a data frame, and printing it shows what it learned.

    Raises
    ------
    HrmlError
        If the file is missing, damaged, over the limits, or from a newer hrml.

    Warns
    -----
    UserWarning
        If an older model's answers may differ from those that it gave when it was saved.

    Examples
    --------
    >>> import hrml, tempfile
    >>> config = hrml.load_config("demo", ["dataset.rows=200", "model=naive_bayes", "compare=[]"])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     run = hrml.train(config, folder)
    ...     model = hrml.load_model(f"{folder}/model.hrml")
    >>> model.name
    'naive_bayes'
    """
    model, notes = open_model(Path(path))
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return model


def open_model(path: Path) -> tuple[Model, list[str]]:
    """The model, and what the user should be told about its migration."""
    if not path.is_file():
        raise HrmlError(
            f"There is no model file {path}. 'hrml train' writes model.hrml in the run's folder."
        )
    with refusing_damage(path, "model file"), open_archive(path) as archive:
        stored_format = archive.manifest["format"]
        if stored_format > FORMAT:
            raise HrmlError(
                f"{path} has format {stored_format}, and this hrml reads up to {FORMAT}. "
                "Upgrade hrml."
            )
        plain = archive.content(retag_format_1) if stored_format == 1 else archive.content()
        notes = migrate(plain, stored_format)
        model = from_plain(plain, part("model"))
        if stored_format == 1:
            _try_out(model)
        else:
            archive.check_unedited()
    return model, notes


def _try_out(model: Model) -> None:
    """Format 1 has no checksum, so each of its predictors scores a row of empty cells instead."""
    row = pd.DataFrame(index=[0], columns=list(model.schema.kinds), dtype=str)
    try:
        for predictor in (model.final, *model.folds):
            alone = replace(model, final=predictor)
            if model.name == "title_coder":
                _check_coder(alone, row)
            else:
                alone.predict(row)
                str(alone)
    except (MemoryError, ImportError, OSError):
        raise
    except Exception as error:  # pandas and LightGBM have errors of their own.
        raise Invalid("its parts do not fit together") from error


def _check_coder(model: Model, row: pd.DataFrame) -> None:
    """To score the row, it would first read the public knowledge and encode all its titles."""
    model.read(row, as_of=None)
    coder: Any = model.final.estimator
    titles, labels, counts = (coder.learned_[key] for key in ("titles", "labels", "counts"))
    if counts.shape != (len(titles), len(labels)) or len(labels) != len(coder.classes_):
        raise Invalid("its titles and codes do not match its counts")
