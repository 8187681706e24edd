"""Files of one table that were saved under different regional settings."""

from contextlib import suppress

import numpy as np
import pandas as pd

from hrml.errors import HrmlError
from hrml.tables.cells import CellParser, infer_kind
from hrml.tables.texts import as_text, holds_any


def read_by_region(
    stacked: pd.DataFrame, has_semicolons: np.ndarray
) -> tuple[pd.DataFrame, list[str]]:
    """The table with each region's numbers and dates typed, and the guesses that were made.

    Otherwise `48000.5` in a file of commas would make 52 of the `52.000` in a file of semicolons.
    """
    regions = [stacked[has_semicolons], stacked[~has_semicolons]]
    for region, separator in zip(regions, ";,", strict=True):
        region.attrs = {"separator": separator}
    typed, notes = {}, ["The files with semicolons have their numbers and dates read on their own."]
    for name in stacked:
        kind, other = (infer_kind(region[name]) for region in regions)
        if kind == "category" or kind != other:
            continue
        if kind == "number" and not holds_any(as_text(stacked[name]), ".,"):
            continue  # Plain digits mean the same everywhere, and may be codes.
        parsers = [CellParser({name: kind}) for _ in regions]
        # A region that cannot settle its own cells is left to go by the other's.
        with suppress(HrmlError):
            typed[name] = pd.concat(map(CellParser.parse, parsers, regions))[name]
            notes += [note for parser in parsers for note in parser.notes()]
    return stacked.assign(**typed), notes
