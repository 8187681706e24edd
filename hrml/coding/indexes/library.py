"""Opens each index when it is first needed, and builds it if it is not in the cache."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar

from hrml.coding.indexes.cache import cached, fingerprint
from hrml.coding.indexes.crosswalk import Crosswalk
from hrml.coding.indexes.dictionary import Dictionary
from hrml.coding.indexes.english import EnglishIndex
from hrml.coding.indexes.language import LanguageIndex
from hrml.coding.indexes.meanings import Meanings, TermPoints
from hrml.coding.knowledge.classifications import CLASSIFICATIONS
from hrml.coding.knowledge.esco import esco_file
from hrml.coding.knowledge.read import knowledge_files, read_knowledge, read_local_knowledge
from hrml.coding.matching.encoder import load_encoder
from hrml.coding.matching.wording import Wording
from hrml.coding.text.cleaning import Phrases
from hrml.files import Progress, silent

T = TypeVar("T")


class Library:
    """The indexes for one language. With `fast` there are none of meaning."""

    def __init__(self, language: str = "en", fast: bool = False, progress: Progress = silent):
        self.language, self.fast = language, fast
        self._own_files = [esco_file(language)]
        self._progress = progress

    @cached_property
    def english(self) -> EnglishIndex:
        return self._open("english", EnglishIndex, lambda: EnglishIndex.build(read_knowledge()))

    @cached_property
    def meanings(self) -> Meanings | None:
        def build() -> Meanings:
            encoder = load_encoder()  # First, so that a missing package is reported at once.
            return Meanings.build(self.english, encoder, self._progress)

        return None if self.fast else self._open("meanings", Meanings, build)

    @cached_property
    def local(self) -> LanguageIndex:
        def build() -> LanguageIndex:
            occupations = read_local_knowledge(self.language)
            return LanguageIndex.build(self.language, occupations, self.english.codes)

        return self._open(f"esco-{self.language}", LanguageIndex, build, self._own_files)

    @cached_property
    def dictionary(self) -> Dictionary:
        def build() -> Dictionary:
            occupations = read_local_knowledge(self.language)
            return Dictionary.learn(self.local.stemming, occupations, self.english.vocabulary)

        return self._open(f"dictionary-{self.language}", Dictionary, build, self._own_files)

    @cached_property
    def word_points(self) -> TermPoints | None:
        if (meanings := self.meanings) is None:
            return None
        return self._open("word-points", TermPoints, lambda: meanings.word_points(self.english))

    @cached_property
    def gram_points(self) -> TermPoints | None:
        if (meanings := self.meanings) is None:
            return None
        return self._open(
            f"gram-points-{self.language}",
            TermPoints,
            lambda: self.local.gram_points(self.english, meanings),
            self._own_files,
        )

    def wording(self, texts: Sequence[Phrases]) -> Wording:
        """Texts in this language as known English words."""
        english = self.english.vocabulary
        if self.language == "en":
            return english.wording(texts)
        return self.dictionary.wording(texts, english)

    def crosswalk(self, name: str) -> Crosswalk:
        return self._open(
            f"{name}-fast" if self.fast else name,
            Crosswalk,
            lambda: Crosswalk.build(CLASSIFICATIONS[name].read(), self.english, self.meanings),
        )

    def _open(
        self, name: str, kind: type[T], build: Callable[[], T], files: Sequence[str] = ()
    ) -> T:
        def build_with_progress() -> T:
            self._progress("Indexing the known titles (once)", 0, 1)
            index = build()
            self._progress("Indexing the known titles (once)", 1, 1)
            return index

        return cached(name, fingerprint([*knowledge_files(), *files]), kind, build_with_progress)
