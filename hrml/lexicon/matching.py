"""Finds the lexicon's terms in a header or a label."""

from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from hrml.lexicon.terms import Concept, Term, content_words, terms

_LONGEST_TERM = 32


class _Match(NamedTuple):
    start: int
    end: int
    concept: Concept


def concepts(text: str) -> frozenset[Concept]:
    """What the text speaks of: `Austrittsdatum` and `Fecha de baja` give `exit` and `date`."""
    return frozenset(match.concept for match in _matches(str(text))[0])


def mentions(text: str, *any_of: Concept) -> bool:
    return not concepts(text).isdisjoint(any_of)


def consists_of(text: str, *allowed: Concept) -> bool:
    """Whether the text has words, and all of them belong to these concepts."""
    matches, letters = _matches(str(text))
    covered = {
        i for start, end, concept in matches if concept in allowed for i in range(start, end)
    }
    return bool(covered) and all(i in covered or c.isdigit() for i, c in enumerate(letters))


@lru_cache(maxsize=8192)
def _matches(text: str) -> tuple[list[_Match], str]:
    parts = content_words(text)
    letters, edges = "".join(parts), {0, *accumulate(map(len, parts))}
    known = terms()
    found = [
        (start, end, term)
        for start in range(len(letters))
        for end in range(start + 1, min(start + _LONGEST_TERM, len(letters)) + 1)
        for term in known.get(letters[start:end], ())
        if _may_be_a_part(term, end - start)
        or ((start in edges or term.open_start) and (end in edges or term.open_end))
    ]
    # Inside a word, a term may start or end only where other terms lead on to the word's edge.
    starts, ends = set(edges), set(edges)
    for start, end, _ in found:
        if start in starts:
            starts.add(end)
    for start, end, _ in reversed(found):
        if end in ends:
            ends.add(start)
    fitting = [
        (start, end, term)
        for start, end, term in found
        if (start in starts or term.open_start) and (end in ends or term.open_end)
    ]
    matches = []
    for start, end, term in fitting:
        if not any(a <= start and end <= b and b - a > end - start for a, b, _ in fitting):
            # An ending belongs to its stem, as far as the next term or the word's edge.
            stop = min(i for i in ends if i >= end) if term.open_end else end
            matches.append(_Match(start, stop, term.concept))
    return matches, letters


def _may_be_a_part(term: Term, letters: int) -> bool:
    """Most short terms turn up inside other words by accident, but `empid` is no accident."""
    return letters > 3 or term.concept in ("person", "code", "number", "date")
