"""Learns from coded titles, and weighs what they teach against the public knowledge."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import log_softmax, softmax

from hrml.coding.engine.engine import Engine
from hrml.coding.engine.evidence import Scores
from hrml.coding.learning.judges import (
    Judges,
    ParsedTitles,
    by_meaning,
    fit_linear_models,
    job_key,
    parse,
)
from hrml.coding.learning.opinion import Opinion, Portraits, Portrayer
from hrml.coding.text.cleaning import plain
from hrml.coding.text.context import Context
from hrml.coding.version import coder_version
from hrml.errors import HrmlError
from hrml.validation.folds import assign_folds, fold_splits

MOST_TITLES = 100_000
ENOUGH_HELD_OUT = 1_000
MANY_FOLDS = 10
"""With this many, one is held out, and the linear models are not fitted again with it."""
NO_NEED_OF_MEANING = 0.95
"""If words alone get this share of such a fold right, meanings and portraits add too little."""
USUAL_WEIGHTS = {
    "margin": 2.5, "context": 1.0, "words": 2.0, "size": 0.0,
    "meaning": 3.0, "meaning_of_label": 1.0, "knowledge": 0.15, "knowledge_of_rare": 0.5,
    "knowledge_of_group": 0.1, "codes_of_label": 1.5, "context_of_label": 2.0,
}  # fmt: skip
"""Where the blend starts, and where it stays when there are few titles to move it."""


def fit_blend(
    scores: np.ndarray, shares: np.ndarray, taught: np.ndarray, usual: np.ndarray
) -> np.ndarray:
    """The most probable weights of a softmax over `scores` (titles x labels x kinds).

    `shares` is each title's true distribution of labels. Only the labels `taught` in its fold
    compete, as in real use. The prior is a unit normal at `usual`.
    """
    from scipy.optimize import minimize

    flat, shares = scores.reshape(-1, scores.shape[-1]), shares * taught
    worth, barred = shares.sum(axis=1, keepdims=True), np.where(taught, 0, -1e3)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax((flat @ weights).reshape(shares.shape) + barred, axis=1)
        slope, moved = (worth * np.exp(logs) - shares).ravel() @ flat, weights - usual
        return moved @ moved / 2 - np.vdot(shares, logs), slope + moved

    return minimize(loss, usual, jac=True, method="L-BFGS-B").x


def _by_opinion(
    engine: Engine | None, titles: ParsedTitles, labels: list[str], judges: Judges,
    portraits: Portraits,
) -> Scores:  # fmt: skip
    """The public knowledge's evidence, if there are portraits or any label is an ISCO-08 code."""
    if engine is None or (not portraits and set(engine.index.codes).isdisjoint(labels)):
        return {}
    return Opinion.of(engine, titles).scores(labels, judges.sizes, portraits)


def _blend(scores: Scores, weights: dict[str, float]) -> np.ndarray:
    return softmax(sum(weights[name] * score for name, score in scores.items()), axis=1)


def _fit(
    known: ParsedTitles, counts: sparse.csr_array, labels: list[str], groups: np.ndarray,
    engine: Engine | None, portrayer: Portrayer | None, seed: int,
) -> dict[str, Any]:  # fmt: skip
    """The linear models, and the blend that best predicts titles held out from them."""
    commonest, weights = counts.argmax(axis=1), dict(USUAL_WEIGHTS)
    distinct_groups, lessons = len(np.unique(groups)), []
    folds = max(5, distinct_groups // ENOUGH_HELD_OUT)
    splits = (
        fold_splits(assign_folds(commonest, groups, folds, seed)) if distinct_groups >= 10 else []
    )
    for train, held in splits:
        taught, tested = known.take(train), known.take(held)
        linear = fit_linear_models(taught, counts[train], seed)
        judges = Judges(taught, counts[train], linear)
        scores = judges.scores(tested)[0]
        right = np.mean(_blend(scores, weights).argmax(axis=1) == commonest[held])
        if folds >= MANY_FOLDS and right >= NO_NEED_OF_MEANING:
            weights["meaning"] = 0.0
        elif engine and (points := engine.points(known.phrases)) is not None:
            scores |= by_meaning(judges.meaning_index(points[train]), points[held], scores)
        portraits = portrayer.portraits(held) if portrayer and weights["meaning"] else {}
        scores |= _by_opinion(engine, tested, labels, judges, portraits)
        by_kind = [scores.get(name, np.zeros_like(scores["words"])) for name in weights]
        shares = counts[held].toarray() / counts[held].sum(axis=1)[:, None]
        lessons.append((np.stack(by_kind, -1), shares, np.tile(judges.sizes > 0, (len(held), 1))))
        if folds >= MANY_FOLDS or sum(len(lesson[0]) for lesson in lessons) >= ENOUGH_HELD_OUT:
            break
    fitted = np.array([*weights.values()])
    if lessons:
        stacked, shares, competing = map(np.concatenate, zip(*lessons, strict=True))
        fitted = fit_blend(stacked, shares, competing, fitted)
    return {
        "linear": linear if folds >= MANY_FOLDS else fit_linear_models(known, counts, seed),
        "weights": dict(zip(weights, fitted.tolist(), strict=True)),
    }


def _distinct(titles: Sequence[str], contexts: Sequence[Context]) -> tuple[np.ndarray, np.ndarray]:
    """Each row's number among the distinct ones, which are sorted, and the first row of each."""
    keys = list(map(job_key, titles, contexts))
    row = pd.factorize(np.array(keys, dtype=object), sort=True)[0]
    first = np.unique(row, return_index=True)[1]
    if len(first) > MOST_TITLES:
        raise HrmlError(
            f"The coder learns from at most {MOST_TITLES:,} distinct titles, and there are "
            f"{len(first):,}. Give it a sample, or the commonest ones."
        )
    return row, first


class Learner:
    """Applies `learned`, which is plain values that a model file can hold."""

    def __init__(
        self, learned: dict[str, Any], engine: Engine | None, known: ParsedTitles | None = None,
        portrayer: Portrayer | None = None,
    ) -> None:  # fmt: skip
        self.learned, self.engine = learned, engine
        self.titles: list[str] = learned["titles"]
        self.labels: list[str] = learned["labels"]
        self._counts = sparse.csr_array(learned["counts"])
        known = known or parse(self.titles, _contexts(learned), engine)
        self._row_of = {key: row for row, key in enumerate(known.keys)}
        self.judges = Judges(known, self._counts, learned["linear"])
        self.meaning, self.portraits = None, {}
        if engine and learned["weights"]["meaning"]:
            self.portraits = (portrayer or Portrayer(engine, known, self._counts)).portraits()
            if (points := engine.points(known.phrases)) is not None:
                self.meaning = self.judges.meaning_index(points)

    def blend(self, scores: Scores) -> np.ndarray:
        """Titles x labels of probabilities."""
        return _blend(scores, self.learned["weights"])

    def exact(self, titles: ParsedTitles) -> tuple[np.ndarray, np.ndarray]:
        """Each title's position among the coded ones (or -1), and how often it had each label."""
        rows = np.array([self._row_of.get(key, -1) for key in titles.keys], dtype=np.intp)
        return rows, self._counts[rows].toarray() * (rows >= 0)[:, None]

    def probabilities(self, titles: Sequence[str], contexts: Sequence[Context]) -> np.ndarray:
        parsed = parse(titles, contexts, self.engine)
        scores = self.judges.scores(parsed)[0]
        scores |= _by_opinion(self.engine, parsed, self.labels, self.judges, self.portraits)
        if self.engine and self.meaning:
            scores |= by_meaning(self.meaning, self.engine.points(parsed.phrases), scores)
        return with_counts(self.blend(scores), self.exact(parsed)[1], worth=0.5)


def _contexts(learned: dict[str, Any]) -> list[Context]:
    return list(map(Context, learned["settings"], learned["descriptions"]))


def learn(
    titles: Sequence[str], contexts: Sequence[Context], y: np.ndarray, labels: list[str],
    engine: Engine | None, groups: np.ndarray | None = None, seed: int = 0,
) -> Learner:  # fmt: skip
    """`y` holds positions in `labels`. Without `groups`, a title's rows are held out together."""
    row, first = _distinct(titles, contexts)
    counts = sparse.csr_array((np.ones(len(y)), (row, y)), shape=(len(first), len(labels)))
    known = parse([titles[i] for i in first], [contexts[i] for i in first], engine)
    group = (
        pd.factorize(np.array(list(map(plain, known.typed)), dtype=object))[0]
        if groups is None
        else groups[first]
    )
    learned = {
        "version": coder_version(),
        "titles": known.typed,
        "settings": [context.setting for context in known.contexts],
        "descriptions": [context.description for context in known.contexts],
        "labels": labels,
        "counts": counts,
    }
    portrayer = Portrayer(engine, known, counts) if engine else None
    learned |= _fit(known, counts, labels, group, engine, portrayer, seed)
    return Learner(learned, engine, known, portrayer)


def learn_again(learned: dict[str, Any], engine: Engine | None, seed: int) -> Learner:
    """What today's coder learns from the titles that another version of it learned from."""
    pairs = sparse.coo_array(learned["counts"])
    rows, y = (np.repeat(part, pairs.data.astype(int)) for part in (pairs.row, pairs.col))
    titles, contexts = learned["titles"], _contexts(learned)
    learner = learn(
        [titles[i] for i in rows],
        [contexts[i] for i in rows],
        y,
        learned["labels"],
        engine,
        seed=seed,
    )
    if engine is None:  # The old blend weighed no knowledge, and it knew who was who.
        learner.learned["weights"] = learned["weights"]
    return learner


def with_counts(probabilities: np.ndarray, counts: np.ndarray, worth: float) -> np.ndarray:
    """The labels' shares among `counts`, with `probabilities` worth that many further rows."""
    return (counts + worth * probabilities) / (counts.sum(axis=1, keepdims=True) + worth)
