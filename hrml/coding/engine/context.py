"""The evidence in a department, an industry or a job description."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from hrml.coding.engine.evidence import Scores
from hrml.coding.indexes.library import Library
from hrml.coding.matching.meaning import cosines
from hrml.coding.matching.tfidf import membership, scale_columns, unit_rows
from hrml.coding.matching.words import nearest_by_class
from hrml.coding.text.cleaning import Phrases, phrases_of, plain
from hrml.coding.text.wordlists import ADVERTISING


def text_vectors(library: Library, texts: Sequence[str]) -> sparse.csr_array:
    """Texts of any length x known English words, less the words of any advertisement."""
    index = library.english
    words = (plain(text, None).split() for text in texts)
    wording = library.wording([[own] if own else [] for own in words])
    senses = scale_columns(wording.senses, np.sqrt(index.occupations.weights))
    meant = (index.vocabulary.words[column] for column in wording.senses.argmax(axis=1))
    telling = np.array(list(map(ADVERTISING.isdisjoint, zip(wording.typed, meant, strict=True))))
    said = scale_columns(wording.emphasis, telling) @ senses
    # The few words that are left of a text which is all advertising must not speak as a whole one.
    return unit_rows(
        said, wording.emphasis @ (senses.power(2).sum(axis=1) * np.logical_not(telling))
    )


def text_scores(library: Library, texts: Sequence[str]) -> Scores:
    """How each code fits a description, by the English titles, definitions and occupations."""
    index, vectors = library.english, text_vectors(library, texts)
    scores = {
        "words_in_titles": (vectors @ index.profiles).toarray(),
        "words_in_definition": (vectors @ index.definitions).toarray(),
        "words_in_occupation": index.occupations.nearest(vectors, len(index.codes)),
    }
    if library.meanings and library.word_points:
        length = np.sqrt(vectors.power(2).sum(axis=1))[:, None]
        points = library.word_points.of(vectors)
        scores["meaning_of_group"] = length * cosines(points, library.meanings.group_means)
    if library.language != "en":
        local = library.local
        grams = local.vectors(list(map(local.stemming.of_text, texts)))
        scores["grams_in_occupation"] = local.nearest_occupation(grams)
    return scores


def _log_shares(likeness: np.ndarray, least: float) -> np.ndarray:
    """Each column's share of a row's likeness, which stays small if the row has little in all."""
    return np.log(likeness / (likeness.sum(axis=1, keepdims=True) + 1) + least, dtype=np.float32)


def setting_scores(library: Library, titles: Sequence[Phrases], settings: Sequence[str]) -> Scores:
    """How each code fits the title in its setting, by the known titles that have a setting.

    Elsewhere, the same title shows the level of the job, and the same setting its field.
    """
    index = library.english
    qualified, codes = index.qualified, len(index.codes)
    jobs = library.wording(titles).vectors
    places = library.wording(list(map(phrases_of, settings))).vectors
    same_title = (jobs @ qualified.titles).minimum(1).power(3)
    same_place = (places @ qualified.settings).minimum(1)
    both = (same_title * same_place).tocsr()
    in_code = membership(qualified.code_of, codes).T
    in_level = membership(index.major_group[qualified.code_of], 10).T
    levels = _log_shares((same_title.power(2) @ in_level).toarray(), 0.03)
    scores = {
        "listed_together": nearest_by_class(both, qualified.code_of, codes),
        "listed_exactly": nearest_by_class(both.power(4), qualified.code_of, codes),
        "level_of_title": levels[:, index.major_group],
        "codes_of_setting": _log_shares((same_place.power(4) @ in_code).toarray(), 0.005),
        "setting_in_titles": (places @ index.profiles).toarray(),
    }
    if words := library.word_points:
        placed = np.flatnonzero(np.bincount(same_place.indices))
        alike = cosines(words.of(jobs), words.of(qualified.titles[:, placed].T))
        both = (same_place[:, placed] * alike).tocsr().maximum(0).power(2)
        scores["like_title_in_setting"] = nearest_by_class(both, qualified.code_of[placed], codes)
    return scores
