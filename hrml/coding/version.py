"""The coder's version, which a saved `title_coder` records so that no answer changes unnoticed."""

import hashlib
from functools import cache
from importlib.metadata import version

from hrml.coding.engine.evidence import CALIBRATION
from hrml.coding.knowledge.esco import esco_file, languages
from hrml.coding.knowledge.read import EVERYDAY, TRANSLATED, knowledge_files
from hrml.coding.matching.encoder import FILES
from hrml.coding.text import wordlists
from hrml.datasets.sources import sources

RULES = 3
"""Raise it when a change to the code changes an answer. tests/coding/test_version.py says when."""


@cache
def coder_version() -> str:
    """`RULES`, then a hash of all the data that answers depend on, as in `2-1a2b3c4d5e6f`."""
    files = [*knowledge_files(), *map(esco_file, languages())]
    lists = [value for name, value in vars(wordlists).items() if name.isupper()]
    facts = [
        [sources()[file].sha256 for file in files],
        FILES,
        version("pystemmer"),
        [path.read_text(encoding="utf-8") for path in (CALIBRATION, EVERYDAY, TRANSLATED)],
        [sorted(value) if isinstance(value, frozenset) else value for value in lists],
    ]
    return f"{RULES}-{hashlib.sha256(repr(facts).encode()).hexdigest()[:12]}"
