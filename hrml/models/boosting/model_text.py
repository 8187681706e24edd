"""LightGBM's model text, in which all trees are stored, run and explained, whatever grew them.

Each tree numbers its splits from 0 up, and its leaves from -1 down.
"""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from hrml.errors import HrmlError

CATEGORY, MISSING_GOES_LEFT, MISSING_IS_NAN = 1, 2, 8
"""The bits of a split's `decision_type`. Without the last, a missing number counts as 0."""


def model_text(trees: Iterable[dict[str, Any]], features: int, scores: int = 1) -> str:
    """Each tree is LightGBM's fields, as lists. The trees add to each of the scores in turn."""
    head = {
        "num_class": [scores],
        "label_index": [0],
        "max_feature_idx": [features - 1],
        "feature_names": range(features),
        "feature_infos": ["none"] * features,
    }
    texts = (f"Tree={i}\n{_lines(tree)}" for i, tree in enumerate(trees))
    return "\n".join([f"tree\n{_lines(head)}", *texts, "end of trees\n"])


def _lines(fields: dict[str, Any]) -> str:
    return "".join(f"{name}={' '.join(map(str, values))}\n" for name, values in fields.items())


def read_field(text: str, name: str, dtype: type = int) -> np.ndarray:
    """The values of one field, for all the trees in turn."""
    return np.array(" ".join(re.findall(rf"\n{name}=(.*)", text)).split(), dtype=dtype)


def check_paths(text: str) -> None:
    """Every path must end at a leaf of its own tree. LightGBM would hang or crash otherwise."""
    splits = read_field(text, "num_leaves") - 1
    size = np.repeat(splits, splits)
    number = np.arange(len(size)) - np.repeat(splits.cumsum() - splits, splits)
    for side in "left_child", "right_child":
        child = read_field(text, side)
        if not np.where(child < 0, ~child <= size, (number < child) & (child < size)).all():
            raise HrmlError("The model's trees are damaged. Train it again.")
