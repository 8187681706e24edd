"""The evidence in an English title."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from hrml.coding.engine.evidence import Evidence, Scores
from hrml.coding.engine.words import by_words
from hrml.coding.indexes.english import EnglishIndex
from hrml.coding.indexes.language import LanguageIndex
from hrml.coding.indexes.library import Library
from hrml.coding.indexes.meanings import Meanings
from hrml.coding.knowledge.titles import SOURCES
from hrml.coding.matching.encoder import load_encoder
from hrml.coding.matching.meaning import cosines
from hrml.coding.matching.words import nearest_by_class, nearest_in_class
from hrml.coding.text.cleaning import (
    Phrases,
    bag_of,
    exact_key,
    key_of,
    phrases_of,
    plain,
    sentence_of,
)

RELATED_BY_WORDS, RELATED_BY_MEANING = 0.35, 0.5
"""A known title is shown as the match only from these cosines up."""
A_JOB_BY_WORDS, A_JOB_BY_MEANING = 0.35, 0.75
"""A title that reaches neither with any known title is not a job."""
SAME_WORDS = 0.97
"""The cosine from which two titles are the same but for their form."""
MANAGERS = 1
"""ISCO-08's major group."""


def tidied(library: Library, titles: Sequence[str]) -> list[Phrases]:
    return library.english.vocabulary.tidy(list(map(phrases_of, titles)))


def points_of(library: Library, phrases: Sequence[Phrases]) -> np.ndarray | None:
    if library.meanings is None:
        return None
    return library.meanings.space.project(load_encoder().encode(list(map(sentence_of, phrases))))


def base_rates(index: EnglishIndex) -> Scores:
    """The evidence that is the same for every title."""
    groups = {f"major_group_{digit}": index.major_group == digit for digit in range(1, 10)}
    official = np.bincount(index.code_of[index.source_of == 0], minlength=len(index.codes))
    rates = {"workers": np.log(index.workers), "official_titles": np.log1p(official), **groups}
    return {name: row[None].astype(np.float32) for name, row in rates.items()}


def by_meaning(meanings: Meanings, points: np.ndarray, hints: np.ndarray) -> Scores:
    soft, to_mean = meanings.index.match(points, hints)
    return {
        **{f"meaning_{source}": near for source, near in zip(SOURCES, soft, strict=True)},
        "meaning_any": soft.max(axis=0),
        "meaning_of_code": to_mean,
        "meaning_of_group": cosines(points, meanings.group_means),
    }


def keys_of(title: str, phrases: Phrases) -> list[str]:
    """As typed ("medical intern"), tidied ("Sr. acountant") and turned ("Clerk, sales")."""
    typed, tidy = plain(title).split(), [word for words in phrases for word in words]
    forms = [typed] if typed == tidy else [typed, tidy]
    if len(phrases) == 2 and len(phrases[0]) == 1:
        forms.append(phrases[1] + phrases[0])
    return [key for words in forms for key in (exact_key(words), key_of(words))]


def look_up(keys: Iterable[Iterable[str]], listed: dict[str, int]) -> np.ndarray:
    """For each title, what its first listed key gives, or -1."""
    return np.array([next((listed[key] for key in own if key in listed), -1) for own in keys])


def codes_at(index: EnglishIndex | LanguageIndex, rows: np.ndarray, source: str) -> np.ndarray:
    """The code of each of these known titles that is from this source, and -1 for the others."""
    wanted = (rows >= 0) & (index.source_of[rows] == SOURCES.index(source))
    return np.where(wanted, index.code_of[rows], -1)


def _is_manager(index: EnglishIndex, title: str, phrases: Phrases) -> bool:
    """A head or a VP is one. So is a director, unless listed otherwise, as a film director is."""
    if not phrases or phrases[0][-1] != "director":
        return False
    typed = plain(title).split()
    row = index.listed.get(key_of(phrases[0][-2:] if "director" in typed else typed))
    return row is None or index.major_group[index.code_of[row]] == MANAGERS


def _nearest_by_source(index: EnglishIndex, near: sparse.csr_array) -> np.ndarray:
    """Sources x titles x codes."""
    codes = len(index.codes)
    best = nearest_by_class(near, index.source_and_code, len(SOURCES) * codes)
    return best.reshape(-1, len(SOURCES), codes).transpose(1, 0, 2)


def english_evidence(library: Library, titles: Sequence[str]) -> Evidence:
    index, meanings = library.english, library.meanings
    phrases = tidied(library, titles)
    wording, modifiers = index.vocabulary.wording_and_modifiers(phrases)
    near = index.shortcut.cosines(wording.vectors)
    by_source = _nearest_by_source(index, near)
    nearest = by_source.max(axis=0)
    us_listed = np.zeros_like(nearest)
    for row, title in enumerate(phrases):
        if codes := index.us_alternates.get(" ".join(bag_of(title))):
            us_listed[row, codes] = 1
    national = np.maximum(by_source[-1], us_listed)
    only_national = by_source[:-1].max(axis=(0, 2)) < SAME_WORDS
    opening = look_up(([" ".join(bag_of(title[:1]))] for title in phrases), index.listed)
    scores = base_rates(index) | {
        **{f"words_{source}": best for source, best in zip(SOURCES[:-1], by_source, strict=False)},
        "words_any": np.maximum(nearest, national),
        "only_national": (national >= SAME_WORDS) & only_national[:, None],
        "modifiers_in_titles": (modifiers @ index.profiles).toarray(),
        **by_words(index, wording),
        "opens_officially": codes_at(index, opening, "official")[:, None]
        == np.arange(len(index.codes)),
    }
    likeness, points = scores["words_any"].max(axis=1), points_of(library, phrases)
    like_a_job = likeness >= A_JOB_BY_WORDS
    if meanings and points is not None:
        scores |= by_meaning(meanings, points, nearest)
        like_a_job |= scores["meaning_any"].max(axis=1) >= A_JOB_BY_MEANING
    listed = look_up(map(keys_of, titles, phrases), index.listed)
    is_manager = np.array([_is_manager(index, *pair) for pair in zip(titles, phrases, strict=True)])
    listed[is_manager & (index.major_group[index.code_of[listed]] != MANAGERS)] = -1

    def matched_titles(codes: np.ndarray) -> list[str | None]:
        least = np.maximum(0.8 * nearest[np.arange(len(codes)), codes], RELATED_BY_WORDS)
        found = nearest_in_class(near, index.shown_as, codes, least)
        if meanings and points is not None:
            closest, cosine = meanings.index.nearest(points, codes, index.showable)
            found = np.where(cosine >= RELATED_BY_MEANING, closest, found)
        is_listed = (listed >= 0) & (index.code_of[listed] == codes) & index.showable[listed]
        found = np.where(is_listed, listed, found)
        return [index.titles[row] if row >= 0 else None for row in found.tolist()]

    return Evidence(
        phrases,
        points,
        scores,
        likeness,
        like_a_job & np.array(list(map(bool, phrases))),
        codes_at(index, listed, "official"),
        codes_at(index, listed, "everyday"),
        is_manager,
        matched_titles,
    )
