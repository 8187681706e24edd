"""Matching by meaning: how near a title's embedding is to each class's known titles."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from hrml.coding.matching.tfidf import membership

DIMENSIONS = 128
"""Directions kept of the encoder's 384: as accurate, and three times as fast."""
SOFTNESS = 0.05
SHORTLIST = 24
"""A title is compared with every known title of this many classes, and with the others' means."""
SCALE = 1024
"""Unit vectors are held as whole numbers of this length, called points. Their products are then
exact in float32, so a result cannot depend on the order in which a batch was summed."""


def whole(vectors: np.ndarray) -> np.ndarray:
    """The rows at length `SCALE`, rounded."""
    lengths = np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return np.rint(vectors * (SCALE / lengths)).astype(np.float32)


def cosines(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    return (points / SCALE**2) @ others.T


def class_means(points: np.ndarray, class_of: np.ndarray, classes: int) -> np.ndarray:
    return whole(membership(class_of, classes) @ points)


@dataclass
class MeaningSpace:
    """The directions in which occupations differ most, against the spread within each."""

    centre: np.ndarray
    axes: np.ndarray

    @classmethod
    def learn(cls, embeddings: np.ndarray, class_of: np.ndarray) -> Self:
        """Fisher's discriminant analysis, with the spread within classes shrunk to a sphere."""
        from scipy.linalg import eigh

        centre = embeddings.mean(axis=0)
        centred = embeddings - centre
        sums = membership(class_of, class_of.max() + 1) @ centred
        total = (centred.T @ centred).astype(np.float64)
        within = total - (sums.T / np.maximum(np.bincount(class_of), 1)) @ sums
        sphere = 0.7 * total.diagonal().mean() * np.eye(len(total))
        axes = eigh(total, within + sphere)[1][:, ::-1][:, :DIMENSIONS]
        axes *= SCALE / np.linalg.norm(axes, axis=0).max()
        return cls(centre, np.rint(axes).astype(np.float32))

    def project(self, embeddings: np.ndarray) -> np.ndarray:
        return whole(whole(embeddings - self.centre) @ self.axes)


@dataclass
class MeaningIndex:
    titles: np.ndarray
    """The known titles' points, in the order of their classes and then of their sources."""
    starts: np.ndarray
    """Classes x (sources + 1): where each source's titles start, and where the class ends."""
    means: np.ndarray

    @classmethod
    def build(
        cls, points: np.ndarray, class_of: np.ndarray, classes: int,
        source_of: np.ndarray | int = 0, sources: int = 1,
    ) -> Self:  # fmt: skip
        places = np.arange(classes)[:, None] * sources + np.arange(sources + 1)
        starts = np.searchsorted(class_of * sources + source_of, places)
        return cls(points.astype(np.int16), starts, class_means(points, class_of, classes))

    @cached_property
    def points(self) -> np.ndarray:
        return self.titles.astype(np.float32)

    @cached_property
    def _classes(self) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Each class's points, the sources that have any of them, and where those start."""
        filled = map(np.flatnonzero, np.diff(self.starts))
        return [
            (self.points[starts[0] : starts[-1]], sources, starts[sources] - starts[0])
            for starts, sources in zip(self.starts, filled, strict=True)
        ]

    def match(self, points: np.ndarray, hints: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Cosines with each class: soft maxima (sources x points x classes), and with its mean.

        `hints` (points x classes) are cosines by words, which help to choose the shortlist. A
        class's mean counts as one more title of each source.
        """
        to_mean = cosines(points, self.means)
        classes, sources = self.starts.shape[0], self.starts.shape[1] - 1
        listed = min(SHORTLIST, classes)
        shortlists = np.argpartition(-(to_mean + hints), listed - 1, axis=1)[:, :listed]
        mass = np.zeros((len(points), listed, sources), dtype=np.float32)
        for label, cells in _by_value(shortlists.ravel()):
            known, filled, firsts = self._classes[label]
            terms = points.take(cells // listed, axis=0) @ known.T
            terms *= 1 / (SOFTNESS * SCALE**2)
            sums = np.add.reduceat(np.exp(terms, out=terms), firsts, axis=1)
            mass.reshape(-1, sources)[cells[:, None], filled] = sums
        mass += np.exp(np.take_along_axis(to_mean, shortlists, 1) / SOFTNESS)[..., None]
        soft = np.repeat(to_mean[None], sources, axis=0)
        np.put_along_axis(soft, shortlists[None], SOFTNESS * np.log(mass).transpose(2, 0, 1), 2)
        return soft, to_mean

    def nearest(
        self, points: np.ndarray, classes: np.ndarray, allowed: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The position and cosine of the nearest `allowed` title in each point's given class."""
        found, likeness = np.zeros(len(points), dtype=np.intp), np.zeros(len(points))
        for label, rows in _by_value(classes):
            span = slice(self.starts[label, 0], self.starts[label, -1])
            near = cosines(points[rows], self.points[span]) * allowed[span]
            found[rows], likeness[rows] = span.start + near.argmax(axis=1), near.max(axis=1)
        return found, likeness


def _by_value(values: np.ndarray) -> list[tuple[int, np.ndarray]]:
    """Each distinct value, with its positions."""
    # numpy sorts numbers of up to 16 bits in linear time.
    order = np.argsort(values.astype(np.min_scalar_type(values.max(initial=0))), kind="stable")
    distinct, starts = np.unique(values[order], return_index=True)
    return list(zip(distinct.tolist(), np.split(order, starts[1:]), strict=True))
