"""Exact contributions of trees: each split's change in the mean score goes to its feature."""

import re
from functools import partial

import numpy as np
from scipy import sparse

from hrml.models.boosting.model_text import read_field


def leaf_parts(text: str, features: int) -> tuple[np.ndarray, sparse.csr_array]:
    """From LightGBM's model text: where each tree's leaves start, and leaves x (features + 1).

    A leaf's row adds up to its value; the last entry is the mean of its tree. Means are over the
    training rows, so each feature's part averages zero on them.
    """
    field = partial(read_field, text)
    sizes, value, feature = field("num_leaves"), field("leaf_value", float), field("split_feature")
    starts, leaves = sizes.cumsum() - sizes, np.arange(len(value))
    # All the trees' nodes are numbered together: the leaves, and then the splits.
    tree = np.repeat(np.arange(len(sizes)), sizes - 1)
    splits = len(leaves) + np.arange(len(tree))
    parent = np.full(len(leaves) + len(splits), -1)
    for child in field("left_child"), field("right_child"):
        # In the text, each tree numbers its own splits from 0 and its leaves from -1 down.
        parent[starts[tree] + np.where(child < 0, ~child, len(leaves) - tree + child)] = splits

    path = [(leaves, leaves)]
    while (below_root := parent[path[-1][1]] >= 0).any():
        path.append((path[-1][0][below_root], parent[path[-1][1][below_root]]))
    leaf, node = map(np.concatenate, zip(*path, strict=True))

    rows = np.ones(len(leaves))
    counts = re.findall(r"\nleaf_count=(.+ .+)", text)  # A tree of one leaf may give no count.
    rows[np.repeat(sizes > 1, sizes)] = np.array(" ".join(counts).split(), dtype=float).clip(1)
    mean = np.bincount(node, (rows * value)[leaf]) / np.bincount(node, rows[leaf])
    # A root's parent is -1, which reads the entries that are appended.
    change = mean[node] - np.append(mean, 0)[parent[node]]
    column = np.concatenate([0 * leaves, feature, [features]])[parent[node]]
    return starts, sparse.csr_array((change, (leaf, column)), shape=(len(leaves), features + 1))
