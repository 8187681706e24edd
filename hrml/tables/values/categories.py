"""Categories whose levels do not depend on spelling, row order or the file's format."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hrml.tables.columns import spelling_key, tidy
from hrml.tables.texts import distinct, tallied

_UNTIDY = r"[^ -~]|^ | $|  |^-?\d+[.,]\d+$"
_PADDED_WHOLE = re.compile(r"(-?(?:0|[1-9]\d*))[.,]00?")
_DECIMAL_COMMA = re.compile(r"-?\d+,\d\d?")


def _level(text: str) -> str:
    level = tidy(text)
    if whole := _PADDED_WHOLE.fullmatch(level):
        return whole[1]
    return level.replace(",", ".") if _DECIMAL_COMMA.fullmatch(level) else level


def as_categories(texts: pa.Array) -> pd.Categorical:
    """Levels in the order of their spelling keys, each in its commonest spelling."""
    spellings, places = distinct(texts)
    keys = pc.ascii_lower(spellings)
    untidy = pc.match_substring_regex(spellings, _UNTIDY)
    if levels := [_level(text) for text in spellings.filter(untidy).to_pylist()]:
        keys = pc.replace_with_mask(keys, untidy, pa.array(map(spelling_key, levels), keys.type))
        spellings = pc.replace_with_mask(spellings, untidy, pa.array(levels, keys.type))
    _, same_spelling = distinct(spellings)
    counts = np.bincount(same_spelling, tallied(places, spellings))[same_spelling]
    order = pc.sort_indices(
        pa.record_batch([keys, pa.array(-counts), spellings], ["key", "rarity", "spelling"]),
        [("key", "ascending"), ("rarity", "ascending"), ("spelling", "ascending")],
    ).to_numpy()
    order = order[pc.binary_length(keys).to_numpy()[order] > 0]
    _, ordered_codes = distinct(keys.take(order))
    codes = np.full(len(spellings) + 1, -1, np.int32)
    codes[order] = ordered_codes
    shown = spellings.take(order[np.diff(ordered_codes, prepend=-1) > 0])
    return pd.Categorical.from_codes(codes[places], pd.Index(shown, dtype="str"), validate=False)
