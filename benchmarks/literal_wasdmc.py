"""Paper 2's loops over titles, classes and words: the oracle for tests, the baseline for timing."""

import unicodedata

import numpy as np
import regex


def literal_vocabulary(text):
    """Steps S1 and S2."""
    words = []
    for piece in regex.split(r"(?V1w)\b", text):
        word = "".join(c for c in piece.lower() if unicodedata.category(c)[0] not in "PS").strip()
        if word and word not in words:
            words.append(word)
    return words


def literal_similarity(titles, classes):
    """Step S3, on two lists of vocabularies."""
    X = np.zeros((len(titles), len(classes)))
    for i, g in enumerate(titles):
        for j, v in enumerate(classes):
            if shared := sum(word == other for word in v for other in g):
                X[i, j] = (shared / len(v) + shared / len(g)) / 2
    return X


def literal_wasdmc(titles, numbers, test_titles, activation="maxout", max_neurons=2):
    """The class numbers, from 1, that the paper's network gives the test titles."""
    target = np.arange(1, max(numbers) + 1)
    rows = list(zip(titles, numbers, strict=True))
    classes = [literal_vocabulary(" ".join(t for t, n in rows if n == k)) for k in target]
    X = literal_similarity(classes, classes)

    def layer(X, powers):
        Z = np.hstack([X**power for power in powers])
        return np.where(Z < 1, 0, Z) if activation == "maxout" else Z

    def answer(Z, weights):
        return np.clip(np.floor(Z @ weights + 0.5), 1, len(target))

    powers, best, lowest = [], None, np.inf
    for power in range(max_neurons):
        Z = layer(X, [*powers, power])
        weights = np.linalg.pinv(Z, rtol=max(Z.shape) * np.finfo(float).eps) @ target
        if (mae := np.abs(answer(Z, weights) - target).mean()) < lowest:
            powers, best, lowest = [*powers, power], weights, mae

    T = literal_similarity([literal_vocabulary(title) for title in test_titles], classes)
    maxima = np.equal(T, T.max(axis=1, keepdims=True))
    return answer(layer(maxima.astype(float), powers), best)
