"""Takes the endings and the function words out of text in any of ESCO's languages."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import Self

from hrml.coding.text.cleaning import Phrases, plain

_NEAREST_STEMMER = {"bg": "ru", "hr": "sr", "sk": "cs", "sl": "sr"}
"""For languages that Snowball lacks."""
_NO_STEMMER = ("is", "lv", "mt")
"""Letter grams alone relate these languages' inflected forms."""
_SOUNDS = {"ph": "f", "ch": "c", "qu": "c", "k": "c", "z": "c", "y": "i", "j": "i", "w": "v",
           "x": "cs", "ae": "e", "h": "", "tio": "cio", "tia": "cia"}  # fmt: skip
_SOUND = re.compile("|".join(_SOUNDS))
_DOUBLED = re.compile(r"(.)(?=\1)")


def sound_of(word: str) -> str:
    """A spelling in which Europe's borrowed words agree: "photograph" and "fotograf"."""
    return _DOUBLED.sub("", _SOUND.sub(lambda letters: _SOUNDS[letters[0]], word))


@dataclass
class Stemming:
    language: str
    function_words: list[str]

    @classmethod
    def learn(cls, language: str, texts: Sequence[str]) -> Self:
        """A function word is a short word that is in one text of 25, or a very common word."""
        counts = Counter(word for text in texts for word in set(plain(text, None).split()))
        common = (w for w, n in counts.items() if n > len(texts) * (0.04 if len(w) < 4 else 0.15))
        return cls(language, sorted(word for word in common if counts[word] >= 20))

    @cached_property
    def stem(self) -> Callable[[str], str]:
        """A word's stem, which is empty for a function word or a lone letter."""
        from Stemmer import Stemmer

        name, skipped = _NEAREST_STEMMER.get(self.language, self.language), set(self.function_words)
        cut = str if name in _NO_STEMMER else Stemmer(name, maxCacheSize=0).stemWord
        return lru_cache(1 << 17)(
            lambda word: "" if len(word) < 2 or word in skipped else cut(word)
        )

    def stems(self, words: Iterable[str]) -> list[str]:
        """Each stem once, so "Lehrer/Lehrerin" and "camarero/a" are one word."""
        return [stem for stem in dict.fromkeys(map(self.stem, words)) if stem]

    def of_text(self, text: str) -> list[str]:
        return self.stems(plain(text, None).split())

    def of_title(self, phrases: Phrases) -> list[str]:
        return self.stems(chain.from_iterable(phrases))

    def first_forms(self, phrases: Phrases) -> Phrases:
        """The phrases without function words, and with each stem as it was first typed."""
        first: dict[str, str] = {}
        return [
            [first.setdefault(stem, word) for word in words if (stem := self.stem(word))]
            for words in phrases
        ]
