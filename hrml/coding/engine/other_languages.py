"""The evidence in a title of another language, which may well hold English words."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from hrml.coding.engine import english
from hrml.coding.engine.evidence import Evidence
from hrml.coding.engine.words import by_words
from hrml.coding.indexes.library import Library
from hrml.coding.matching.meaning import whole
from hrml.coding.matching.tfidf import Spelled, above, parts_of
from hrml.coding.matching.words import nearest_and_close, nearest_in_class
from hrml.coding.text.cleaning import Phrases, phrases_of

RELATED = 0.25
"""Under this cosine a known title is no match, and a title without a match is not a job."""
FAINT_SENSE = 0.2
"""Fainter English words are not sought among the known titles: they would triple the work."""


def _points(library: Library, grams: Spelled, translated: sparse.csr_array) -> np.ndarray | None:
    if library.gram_points is None or library.word_points is None:
        return None
    return whole(library.gram_points.of(grams) + library.word_points.of(translated))


def points_of(library: Library, phrases: Sequence[Phrases]) -> np.ndarray | None:
    if library.fast:
        return None
    grams = library.local.vectors(list(map(library.local.stemming.of_title, phrases)))
    return _points(library, grams, library.wording(phrases).vectors)


def local_evidence(library: Library, titles: Sequence[str]) -> Evidence:
    index, local = library.english, library.local
    codes, label_codes = len(index.codes), local.code_of[local.occupation_of]
    phrases = list(map(phrases_of, titles))
    stems = list(map(local.stemming.of_title, phrases))
    grams, wording = local.vectors(stems), library.wording(phrases)
    in_label, near = nearest_and_close(grams.products(local.labels), label_codes, codes, RELATED)
    translated = map(index.shortcut.cosines, parts_of(above(wording.vectors, FAINT_SENSE)))
    in_english, near_english = nearest_and_close(translated, index.code_of, codes, 2 * RELATED)
    scores = english.base_rates(index) | {
        "grams_in_label": in_label,
        "same_label": in_label * in_label * in_label,
        "grams_in_occupation": local.nearest_occupation(grams),
        "grams_in_code": grams.dense_product(local.profiles),
        "english_title": in_english,
        "same_english_title": in_english * in_english * in_english,
        **by_words(index, wording),
    }
    like_label, like_english = in_label.max(axis=1), in_english.max(axis=1)
    # Gibberish, too, sounds faintly like some English word.
    clearest = (wording.emphasis @ wording.senses).max(axis=1).toarray().clip(max=1)
    points = _points(library, grams, wording.vectors)
    if library.meanings and points is not None:
        scores |= english.by_meaning(library.meanings, points, in_label + in_english)
    occupation = english.look_up([[" ".join(title)] for title in stems], local.listed)
    local_code = np.where(occupation >= 0, local.code_of[occupation], -1)
    # One word may be a false friend, as the German "Chef" is; several are English.
    keys = [
        [key for key in english.keys_of(title, words) if " " in key or cosine < 0.8]
        for title, words, cosine in zip(titles, phrases, like_label.tolist(), strict=True)
    ]
    listed = np.where(occupation >= 0, -1, english.look_up(keys, index.listed))

    def listed_code(source: str) -> np.ndarray:
        own = english.codes_at(local, occupation, source)
        return np.maximum(own, english.codes_at(index, listed, source))

    def matched_titles(chosen: np.ndarray) -> list[str | None]:
        """Preferred labels only: no list says which of ESCO's other labels are offensive."""
        label = nearest_in_class(near, label_codes, chosen, RELATED)
        found = np.where(
            local_code == chosen, occupation, np.append(local.occupation_of, -1)[label]
        )
        english_title = nearest_in_class(near_english, index.shown_as, chosen, 2 * RELATED)
        return [
            (local.names[own] or None) if own >= 0 else index.titles[row] if row >= 0 else None
            for own, row in zip(found.tolist(), english_title.tolist(), strict=True)
        ]

    return Evidence(
        phrases,
        points,
        scores,
        np.maximum(like_label, like_english),
        (like_label >= RELATED) | (clearest * like_english >= english.A_JOB_BY_WORDS),
        listed_code("official"),
        listed_code("everyday"),
        np.zeros(len(titles), dtype=bool),
        matched_titles,
    )
