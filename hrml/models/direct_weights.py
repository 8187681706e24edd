"""Weights by direct determination: `pinv(F) @ y`, the least-squares fit of the smallest norm."""

import numpy as np
from scipy.linalg import lapack, lstsq

BLOCK_ROWS = 8192


def rank_tolerance(shape: tuple[int, ...]) -> float:
    """MATLAB's `pinv` rule: singular values below this share of the largest count as 0."""
    return max(shape) * float(np.finfo(np.float64).eps)


def direct_weights(F: np.ndarray, y: np.ndarray, tolerance: float | None = None) -> np.ndarray:
    """`pinv(F) @ y`, without forming the pseudo-inverse."""
    return lstsq(F, y, tolerance or rank_tolerance(F.shape), check_finite=False)[0]


def compress(F: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A problem with about as many rows as columns, and the same solution on any of the columns.

    It is the triangle of the QR factorisation of [F y], taken a block of rows at a time. Unlike
    the Gram matrix, it has F's own singular values, so no accuracy is lost.
    """
    triangle = np.empty((0, F.shape[1] + 1))
    for start in range(0, len(F), BLOCK_ROWS):
        rows, top = slice(start, start + BLOCK_ROWS), len(triangle)
        block = np.empty((top + len(y[rows]), F.shape[1] + 1), order="F")
        block[:top], block[top:, :-1], block[top:, -1] = triangle, F[rows], y[rows]
        factored = lapack.dgeqrt(min(16, *block.shape), block, overwrite_a=True)[0]
        triangle = np.triu(factored[: block.shape[1]])
    return triangle[:, :-1], triangle[:, -1]


def held_out_outputs(
    F: np.ndarray, y: np.ndarray, kept: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """Each row's output from the `kept` neurons, with weights fitted without the row's fold.

    Folds are runs of rows that stop at `ends`. These outputs only calibrate, so the quick
    normal equations will do, with a trace of ridge to settle the directions that F lacks.
    """
    folds = [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]
    grams = np.array([(F[rows].T @ F[rows])[kept][:, kept] for rows in folds])
    moments = np.array([(y[rows] @ F[rows])[kept] for rows in folds])
    ridge = np.diag(1e-11 * grams.sum(axis=0).diagonal() + 1e-100)
    outputs, weights = np.empty(len(y)), np.zeros(F.shape[1])
    for fold, rows in enumerate(folds):
        others = np.arange(len(folds)) != fold
        weights[kept] = np.linalg.solve(grams[others].sum(0) + ridge, moments[others].sum(0))
        outputs[rows] = F[rows] @ weights
    return outputs
