"""Every built-in dataset by name, and the loading of those and of the user's own file."""

import hashlib
import re
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from hrml.config.roles import Roles
from hrml.config.schema import DatasetConfig, Files, SideConfig
from hrml.datasets.paths import files_at, name_of
from hrml.datasets.sources import fetch
from hrml.errors import HrmlError, suggest
from hrml.files import sha256_of

if TYPE_CHECKING:
    import pandas as pd

    from hrml.datasets.dataset import Dataset, SideTable


@dataclass(frozen=True)
class Entry:
    builder: str
    """`module:function` here. It takes the table, or a synthetic dataset's `rows` if given."""
    files: tuple[str, ...]
    summary: str
    synthetic: bool = False
    stand_in: str | None = None
    """For private data, the synthetic dataset with the same columns."""


# fmt: off
DATASETS = {
    "workforce_synthetic": Entry("workforce:workforce_synthetic", (), "Synthetic staff with planted reasons for leaving", synthetic=True),
    "ea1": Entry("attrition:ea1", ("HR_comma_sep.csv",), "Paper 1: EA.I attrition"),
    "ea2": Entry("attrition:ea2", ("ea2_part1.csv", "ea2_part2.csv"), "Paper 1: EA.II attrition, edited copies of fictional staff"),
    "ibm": Entry("attrition:ibm", ("ibm_attrition.csv",), "IBM's fictional attrition data"),
    "promotion": Entry("promotion:promotion", ("promotion.csv",), "Who was promoted"),
    "history_synthetic": Entry("careers:history_synthetic", (), "Synthetic monthly snapshots with three kinds of exit", synthetic=True),
    "ola": Entry("histories:ola", ("ola_drivers.csv",), "A history: drivers by month"),
    "mfg": Entry("histories:mfg", ("mfg_panel.xlsx",), "A history: a fictional company by year"),
    "chicago": Entry("histories:chicago", ("chicago_pay.csv.gz",), "A history: police pay by year"),
    "isco_ilo": Entry("occupations:isco_ilo", ("ILO-ISCO.xlsx",), "Paper 2: the ILO's example titles"),
    "isco_os": Entry("occupations:isco_os", ("OS-ISCO.xlsx",), "Paper 2: online vacancy titles"),
    "isco_jobbert": Entry("occupations:isco_jobbert", ("jobbert_val.csv",), "Malaysian vacancy titles"),
    "aera": Entry("logic:aera", ("amazon_access.csv",), "Paper 3: Amazon's access requests"),
    "bdmc": Entry("logic:bdmc", ("bank-full.csv",), "Paper 3: bank marketing"),
    "ccdp": Entry("logic:ccdp", ("UCI_Credit_Card.csv",), "Paper 3: credit card defaults"),
    "drdd": Entry("logic:drdd", ("messidor_features.arff",), "Paper 3: diabetic retinopathy"),
    "flst": Entry("logic:flst", ("Live_20210128.csv",), "Paper 3: Facebook live sellers"),
    "ptxyz": Entry("ratings:ptxyz", (), "Paper 4: PT XYZ's performance ratings", stand_in="ptxyz_synthetic"),
    "ptxyz_synthetic": Entry("ratings:ptxyz_synthetic", (), "A synthetic stand-in with PT XYZ's columns", synthetic=True),
    "inx": Entry("ratings:inx", ("inx_performance.xls",), "INX's fictional performance ratings"),
}
# fmt: on
_ALIASES = {
    "eai": "ea1",
    "eaii": "ea2",
    "isco": "isco_ilo",
    "iloisco": "isco_ilo",
    "osisco": "isco_os",
}


def canonical_name(name: str) -> str:
    """The catalogue's spelling: `EA.I` is `ea1`, and `PT XYZ` is `ptxyz`."""
    known = {key.replace("_", ""): key for key in DATASETS} | _ALIASES
    try:
        return known[re.sub(r"[\W_]", "", name.lower())]
    except KeyError:
        raise HrmlError(
            f"There is no built-in dataset '{name}'. {suggest(name, DATASETS)} "
            "Your own file goes under 'dataset: {path: ..., target: ...}'."
        ) from None


def load_dataset(config: DatasetConfig | str) -> "Dataset":
    """The table with its roles. Roles in the config replace a built-in dataset's own."""
    config = DatasetConfig(name=config) if isinstance(config, str) else config
    paths = _paths(config)
    if config.name is None:
        dataset = own_dataset(config, paths, [read_file(path, config) for path in paths])
    else:
        dataset = _built_in(canonical_name(config.name), config, paths)
    if dataset.synthetic or config.rows is None or config.rows >= len(dataset.table):
        return dataset
    return dataset.sample(config.rows)


def own_dataset(
    config: DatasetConfig, paths: list[Path], tables: list["pd.DataFrame"]
) -> "Dataset":
    from hrml.datasets.dataset import Dataset
    from hrml.datasets.exports import stack

    roles, sides = Roles(**_given_roles(config)), tuple(map(read_side, config.join))
    return Dataset(stack(paths, tables), roles, name=name_of(config.paths), sides=sides)


def _built_in(name: str, config: DatasetConfig, paths: list[Path]) -> "Dataset":
    import pandas as pd

    entry = DATASETS[name]
    build = resolve_name(f"hrml.datasets.{entry.builder}")
    if entry.synthetic:
        dataset = build(config.rows) if config.rows else build()
    else:
        dataset = build(pd.concat([_read_public(p, config) for p in paths], ignore_index=True))
    # A built-in dataset's list of protected columns is complete, even where it is empty.
    given = {"protected": dataset.roles.protected} | _given_roles(config)
    roles = dataset.roles.model_copy(update=given)
    seek = dataset.seek_copies or dataset.roles.group not in ([], roles.group)
    sides = tuple(map(read_side, config.join))
    return replace(
        dataset, roles=roles, seek_copies=seek, name=name, synthetic=entry.synthetic, sides=sides
    )


def _read_public(path: Path, config: DatasetConfig) -> "pd.DataFrame":
    if path.suffix != ".arff":
        return read_file(path, config)
    import pandas as pd
    from scipy.io.arff import loadarff

    return pd.DataFrame(loadarff(path)[0]).astype(float)


def _given_roles(config: DatasetConfig) -> dict[str, Any]:
    return config.model_dump(include=config.model_fields_set & set(Roles.model_fields))


def data_hash(config: DatasetConfig) -> str:
    """The SHA-256 of the data file; of their hashes where there are several or none.

    The names of the user's own files count where there are several, since they may hold dates.
    """
    paths = input_files(config)
    hashes = [sha256_of(path) for path in paths]
    if len(hashes) == 1:
        return hashes[0]
    names = [path.name for path in paths] if config.path else []
    return hashlib.sha256("".join(hashes + names).encode()).hexdigest()


def folder_dates(config: DatasetConfig) -> list[str]:
    """The dates that files take from their folders' names, which are part of the data too."""
    from hrml.datasets.file_dates import dates_of_folders

    tables = (files_at(table.paths) for table in (config, *config.join))
    return [date for paths in tables for date in dates_of_folders(paths) or ()]


def input_files(config: DatasetConfig) -> list[Path]:
    return [*_paths(config), *(file for side in config.join for file in files_at(side.paths))]


def files_of(name: str) -> tuple[str, ...]:
    entry = DATASETS[canonical_name(name)]
    if entry.stand_in:
        raise HrmlError(
            f"The '{name}' data is private. If you have the workbook, give it as 'dataset.path'; "
            f"otherwise use the synthetic stand-in, '{entry.stand_in}'."
        )
    return entry.files


def _paths(config: DatasetConfig) -> list[Path]:
    if config.path is None:
        return [fetch(file) for file in files_of(config.name or "")]
    if config.name and DATASETS[canonical_name(config.name)].synthetic:
        raise HrmlError(f"'{config.name}' is synthetic and reads no file; remove 'path' or 'name'.")
    return files_at(config.paths)


def read_file(path: Path, config: Files) -> "pd.DataFrame":
    from hrml.tables.read import read_table

    wanted = [config.target] if isinstance(config, Roles) and config.target else []
    return read_table(path, sheet=config.sheet, encoding=config.encoding, wanted=wanted)


def read_side(config: SideConfig) -> "SideTable":
    from hrml.datasets.dataset import SideTable
    from hrml.datasets.exports import stack

    paths = files_at(config.paths)
    table = stack(paths, [read_file(path, config) for path in paths])
    return SideTable(paths[0].name, table, config.id, config.time)
