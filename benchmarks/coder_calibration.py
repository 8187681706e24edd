"""Refits hrml/coding/engine/calibration.json on the tuning fifths, after the evidence has changed.

Each use has one weight for each kind of evidence, fitted by maximum likelihood. No weight belongs
to a word or to a four-digit code. It needs the files in `checks/`.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import log_softmax

from benchmarks import coder_sets
from benchmarks.timing import show
from hrml.coding.engine.conversion import Conversion
from hrml.coding.engine.engine import Engine
from hrml.coding.engine.evidence import CALIBRATION, Scores, calibration, weighted_sum
from hrml.coding.knowledge.read import read_everyday

SAMPLE = 1000
PENALTY = 2e-4
DEPARTMENTS = (
    "Finance", "Human Resources", "IT", "Sales", "Marketing", "Operations", "Engineering", "Legal",
    "Customer Service", "Administration", "Production", "Logistics", "Research and Development",
    "Head Office", "Facilities", "Corporate Services", "North Region",
)  # fmt: skip
"""Model-written."""


@dataclass
class Lesson:
    """One set's evidence, and its right answers as positions."""

    scores: Scores
    truth: np.ndarray
    share: float = 1.0
    noisy: bool = False
    """Its labels are often wrong, so it says which evidence matters but not how sure to be."""
    typical: bool = True
    """False for an official list, in which rare jobs are as frequent as common ones."""


def lesson(scores: Scores, right: pd.Series, codes: list[str], **traits) -> Lesson:
    truth = pd.Index(codes).get_indexer(right)
    known = {k: s if len(s) == 1 else np.float32(s[truth >= 0]) for k, s in scores.items()}
    return Lesson(known, truth[truth >= 0], **traits)


def fit(lessons: list[Lesson]) -> dict[str, float]:
    """Likeness never counts against a code. Noisy sets get a temperature, and untypical ones
    base rates, of their own."""
    names = list(lessons[0].scores)
    is_rate = np.array([len(lessons[0].scores[name]) == 1 for name in names])
    spread = np.array([max(score.std(), 0.05) for score in lessons[0].scores.values()])
    size, shares = len(names), sum(one.share for one in lessons)

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        weights, rates, scales = (
            values[:size] / spread,
            values[size : 2 * size] / spread,
            values[2 * size :],
        )
        total, slope = PENALTY * (weights @ weights + rates @ rates) / 2, np.zeros_like(values)
        slope[: 2 * size] = PENALTY * np.append(weights / spread, rates / spread)
        for number, one in enumerate(lessons):
            own_rates = is_rate & (not one.typical)
            used, scale = np.where(own_rates, rates, weights), scales[number] if one.noisy else 1
            logits = sum(
                np.float32(scale * w) * one.scores[k] for w, k in zip(used, names, strict=True)
            )
            logs, right = log_softmax(logits, axis=1), (np.arange(len(one.truth)), one.truth)
            total -= one.share / shares * logs[right].mean(dtype=float)
            error = np.exp(logs)
            error[right] -= 1
            error *= one.share / shares / len(error)
            by_code = error.sum(axis=0)
            pull = np.array(
                [
                    np.vdot(by_code if rate else error, one.scores[k])
                    for k, rate in zip(names, is_rate, strict=True)
                ]
            )
            slope[np.arange(size) + size * own_rates] += scale * pull / spread
            slope[2 * size + number] = one.noisy * (pull @ used)
        return total, slope

    start = np.concatenate([0.1 * ~is_rate, np.zeros(size), np.ones(len(lessons))])
    bounds = [(None if rate else 0, None) for rate in is_rate] + [(None, None)] * (
        size + len(lessons)
    )
    best = minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B", options={"ftol": 1e-5})
    return dict(zip(names, (best.x[:size] / spread).round(3).tolist(), strict=True))


def sample(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.sample(min(SAMPLE, len(rows)), random_state=0)


@dataclass
class Titles:
    """A labelled set as one engine sees it."""

    lesson: Lesson
    lengths: Scores


def titles_of(engine: Engine, rows: pd.DataFrame, **traits) -> Titles:
    rows = rows[rows["code"].isin(engine.index.codes)]
    evidence = engine.evidence(rows["title"].tolist())
    taught = lesson(evidence.scores, rows["code"], engine.index.codes, **traits)
    return Titles(taught, engine.length_scores(evidence))


def english_sets(fast: bool) -> dict[str, Titles]:
    """Vacancies, and the national lists' titles, both held out of the knowledge and in it."""
    engine, entries = Engine(fast=fast), coder_sets.index_entries()
    vacancies = coder_sets.labelled_sets(tuning=True)
    sets = {
        "OS-ISCO": titles_of(engine, vacancies["OS-ISCO"]),
        "JobBERT": titles_of(engine, vacancies["JobBERT"], share=2.5, noisy=True),
    }
    uk, us = entries["uk-soc"].query("setting == ''"), entries["us-soc"].query("reported").dropna()
    with coder_sets.without_held_out(tuning=True):
        lacking = Engine(fast=fast)
    for name, rows in {"UK": uk, "US": us}.items():
        rows = sample(rows[coder_sets.held_out(rows, tuning=True)])
        sets[f"{name}, unseen"] = titles_of(lacking, rows, share=0.15, typical=False)
        sets[f"{name}, seen"] = titles_of(engine, rows[:500], share=0.1, typical=False)
    return sets


def other_language_sets(fast: bool) -> dict[str, Titles]:
    return {
        language: titles_of(Engine(language, fast), rows, noisy=language == "pl")
        for language, rows in coder_sets.language_sets(tuning=True).items()
    }


def title_weights(use: str, sets: Iterable[Titles]) -> dict[str, dict[str, float]]:
    """The weights of the evidence, and then of the title's length, which moves only confidence."""
    sets = list(sets)
    weights = fit([one.lesson for one in sets])
    by_length = []
    for one in sets:
        total = weighted_sum(one.lesson.scores, weights)
        total -= total.max(axis=1, keepdims=True)
        scores = {name: total * factor for name, factor in one.lengths.items()}
        by_length.append(replace(one.lesson, scores=scores))
    return {use: weights, f"{use}, length": fit(by_length)}


def alone(engine: Engine, rows: pd.DataFrame):
    evidence = engine.evidence(rows["title"].tolist())
    return evidence, engine.probabilities(evidence)


def setting_lessons(engine: Engine, uk: pd.DataFrame) -> list[Lesson]:
    """Settings that decide the code, unseen and seen, and settings that must not change it."""
    uk = uk[coder_sets.depends_on_industry(uk)]
    unseen = coder_sets.held_out(uk, tuning=True)
    everyday = pd.DataFrame(read_everyday()[0])
    anywhere = everyday[everyday["title"].str.contains(" ")]
    split = anywhere["title"].str.rpartition(" ")
    rng = np.random.default_rng(0)
    cases = [
        (sample(uk[unseen]), 1.0),
        (sample(uk[~unseen])[:500], 0.5),
        (anywhere.assign(title=split[2], setting=split[0]), 0.5),
        (everyday.assign(setting=rng.choice(DEPARTMENTS, len(everyday))), 1.0),
        (anywhere.assign(setting=rng.choice(uk["industry"], len(anywhere))), 0.5),
    ]
    lessons = []
    for rows, share in cases:
        evidence, probabilities = alone(engine, rows)
        titles, settings = rows["title"].tolist(), rows["setting"].tolist()
        scores = engine.setting_scores(titles, evidence.phrases, probabilities, settings)
        lessons.append(lesson(scores, rows["code"], engine.index.codes, share=share))
    return lessons


def conversion_lessons(engine: Engine, name: str, entries: pd.DataFrame) -> list[Lesson]:
    entries = entries[entries["setting"] == ""]
    conversion, unseen = Conversion(name, engine), coder_sets.held_out(entries, tuning=True)
    return [
        lesson(
            conversion.scores(*alone(engine, rows)),
            rows["other"],
            conversion.crosswalk.codes,
            share=share,
        )
        for rows, share in ((sample(entries[unseen]), 1.0), (sample(entries[~unseen])[:500], 0.5))
    ]


def description_weights(fast: bool) -> dict[str, dict[str, float]]:
    """From the only labelled descriptions, which are Polish.

    Their titles alone are less right than their confidence says. That is no trait of descriptions,
    so it is taken out of the weights that English borrows.
    """
    engine, rows = Engine("pl", fast), coder_sets.language_sets(tuning=True)["pl"]
    rows = rows.groupby(rows["title"].str.lower()).head(3)  # A few titles fill much of the set.
    descriptions = rows["description"].fillna("").tolist()
    scores = engine.description_scores(alone(engine, rows)[1], descriptions)

    def weights(names: Iterable[str]) -> dict[str, float]:
        return fit([lesson({k: scores[k] for k in names}, rows["code"], engine.index.codes)])

    doubt = weights(["title"])["title"]
    in_english = Engine(fast=fast).description_scores(np.ones((1, 1)), [""])
    borrowed = weights(list(in_english))
    return {
        "other languages, description": weights(scores),
        "english, description": {name: round(w / doubt, 3) for name, w in borrowed.items()},
    }


def with_suffix(fitted: dict[str, dict[str, float]], fast: bool) -> dict[str, dict[str, float]]:
    return {f"{use}, fast" if fast else use: weights for use, weights in fitted.items()}


def main() -> None:
    fitted, entries = calibration(), coder_sets.index_entries()
    fitted.clear()
    for fast in (False, True):
        # Later uses build on the probabilities of earlier ones, so each takes effect at once.
        fitted |= with_suffix(title_weights("english", english_sets(fast).values()), fast)
        others = other_language_sets(fast).values()
        fitted |= with_suffix(title_weights("other languages", others), fast)
        fitted |= with_suffix(description_weights(fast), fast)
        with coder_sets.without_held_out(tuning=True):
            engine = Engine(fast=fast)
            lessons = {
                name: conversion_lessons(engine, name, rows) for name, rows in entries.items()
            }
            lessons["setting"] = setting_lessons(engine, entries["uk-soc"])
        fitted |= with_suffix({use: fit(own) for use, own in lessons.items()}, fast)
    CALIBRATION.write_text(json.dumps(fitted, indent=2) + "\n", encoding="utf-8")
    show("Fitted weights", ["Use", "Weights"], fitted.items())


if __name__ == "__main__":
    main()
