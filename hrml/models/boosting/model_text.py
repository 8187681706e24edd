"""Trees grown elsewhere, written as LightGBM's model text.

They are then stored, run and explained just as LightGBM's own trees are.
"""

from collections.abc import Iterable
from typing import Any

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
