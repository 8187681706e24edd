"""The user's own coded titles, as the coder takes them."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from hrml.coding.engine.engine import Engine
from hrml.coding.engine.evidence import Evidence
from hrml.coding.knowledge.titles import isco_text
from hrml.coding.learning.judges import ParsedTitles, by_meaning
from hrml.coding.learning.learner import learn, with_counts
from hrml.coding.learning.opinion import Opinion
from hrml.coding.matching.words import nearest_in_class
from hrml.coding.text.cleaning import plain
from hrml.coding.text.context import Context, cell_texts
from hrml.errors import HrmlError
from hrml.grammar import counted
from hrml.tables.read import read_table

ExampleSource: TypeAlias = Path | str | pd.DataFrame | Mapping[str, str]

_TITLE_NAMES = ("title", "job title", "jobtitle", "job", "occupation")
_CODE_NAMES = ("isco08", "isco 08", "isco", "isco code", "isco08 code", "code", "category")
SLACK, STEEPNESS, UNLIKE = 0.1, 25, 0.4
"""Examples lose their say as the nearest falls `SLACK` behind the nearest public title, and have
none under a cosine of `UNLIKE`."""


def _named(table: pd.DataFrame, names: Sequence[str]) -> str | None:
    by_name = {plain(str(column)): column for column in reversed(table.columns)}
    return next((by_name[name] for name in names if name in by_name), None)


def _code_in(cell: str) -> str:
    """A review workbook's choices have the code's name after it."""
    named = re.match(r"\s*(\d{4})\s+[^\W\d]", cell)
    return named[1] if named else isco_text(cell)


def coded_titles(source: ExampleSource, codes: Sequence[str]) -> pd.DataFrame:
    """The rows with both a `title` and a `code`, and the `setting` to which any is limited."""
    where = str(source) if isinstance(source, Path | str) else "The table of examples"
    if isinstance(source, Path | str):
        table = read_table(source, wanted=["title", "isco08"])
    elif isinstance(source, pd.DataFrame):
        table = source
    else:
        table = pd.DataFrame({"title": list(source), "isco08": list(source.values())})
    titles = _named(table, _TITLE_NAMES)
    labels = _named(table, _CODE_NAMES)
    if table.shape[1] == 2 and (titles is None or labels is None):
        titles, labels = table.columns[:: -1 if labels == table.columns[0] else 1]
    if titles is None or labels is None:
        raise HrmlError(
            f"{where} needs columns named 'title' and 'isco08', and has "
            f"{', '.join(map(str, table.columns))}. Rename the two that hold titles and codes."
        )
    settings = _named(table, ["context"])
    rows = pd.DataFrame(
        {
            "title": cell_texts(table[titles]),
            "code": list(map(_code_in, cell_texts(table[labels]))),
            "setting": cell_texts(table[settings]) if settings else "",
        },
        dtype=object,
    )
    rows = rows[(rows["title"].map(plain) != "") & (rows["code"] != "")]
    if rows.empty:
        raise HrmlError(f"{where} has no row with both a title and a code. Fill in some rows.")
    if len(wrong := rows[~rows["code"].isin(codes)]):
        title, code, _ = wrong.iloc[0]
        others = (
            f", nor are those of {counted(len(wrong) - 1, 'more row')}" if len(wrong) > 1 else ""
        )
        raise HrmlError(
            f"{where} codes '{title}' as '{code}', which is not a four-digit ISCO-08 code{others}. "
            "Correct the code or empty the cell."
        )
    return rows


class Examples:
    """Examples have their say only on titles like them, so a few cannot capture the rest.

    An example with a setting speaks only for that very title, in that setting or in none.
    """

    def __init__(self, rows: pd.DataFrame, engine: Engine) -> None:
        self._codes = engine.index.codes
        place = pd.Index(self._codes).get_indexer
        limited = rows["setting"].map(plain) != ""
        self._in_setting: dict[tuple[str, str], tuple[str, list[int]]] = {}
        for title, code, setting in rows[limited].itertuples(index=False):
            for key in ((plain(title), plain(setting)), (plain(title), "")):
                self._in_setting.setdefault(key, (title, []))[1].append(self._codes.index(code))
        self._learner = None
        if len(general := rows[~limited]):
            y, labels = pd.factorize(general["code"], sort=True)
            titles = general["title"].tolist()
            self._learner = learn(titles, [Context()] * len(y), y, labels.tolist(), engine)
            self._sizes, self._columns = np.bincount(y), place(labels)

    def revise(
        self, titles: Sequence[str], contexts: Sequence[Context], evidence: Evidence,
        probabilities: np.ndarray, no_job: np.ndarray,
    ) -> tuple[np.ndarray, list[str | None]]:  # fmt: skip
        """New probabilities, and for each title the example that decided it, if one did.

        An answer marked `no_job` is decided only by an exact example.
        """
        revised, deciding = self._by_title(titles, evidence, probabilities, no_job)
        for row, (title, context) in enumerate(zip(titles, contexts, strict=True)):
            if found := self._in_setting.get((plain(title), plain(context.setting))):
                seen = np.bincount(found[1], minlength=len(self._codes))
                revised[row] = with_counts(revised[[row]], seen[None], worth=1e-6)[0]
                deciding[row] = found[0]
        return revised, deciding

    def _by_title(
        self,
        titles: Sequence[str],
        evidence: Evidence,
        probabilities: np.ndarray,
        no_job: np.ndarray,
    ) -> tuple[np.ndarray, list[str | None]]:
        if (learner := self._learner) is None:
            return probabilities.astype(np.float64), [None] * len(titles)
        parsed = ParsedTitles.of(titles, [Context()] * len(titles), evidence.phrases)
        scores, cosines = learner.judges.scores(parsed)
        scores |= by_meaning(learner.meaning, evidence.points, scores)
        opinion = Opinion(self._codes, probabilities)
        scores |= opinion.scores(learner.labels, learner.judges.sizes, learner.portraits)
        judged = learner.blend(scores)
        exact, counts = learner.exact(parsed)
        own, known = np.minimum(scores["words"].max(axis=1), 1), np.minimum(evidence.likeness, 1)
        say = own * (own >= UNLIKE) / (1 + np.exp(STEEPNESS * (known - own - SLACK)))
        # One "trainee accountant" must not take "accountant" from its official code.
        backing = self._sizes[judged.argmax(axis=1)]
        say = np.where(evidence.official_code >= 0, say * backing / (backing + 1.5), say)
        say[no_job] = 0
        revised = probabilities * (1 - say[:, None].astype(np.float64))
        revised[:, self._columns] += say[:, None] * judged
        seen = np.zeros_like(revised)
        seen[:, self._columns] = counts
        revised = with_counts(revised, seen, worth=1e-6)

        label = revised[:, self._columns].argmax(axis=1)
        nearest = nearest_in_class(cosines, learner.judges.words.class_of, label, UNLIKE / 2)
        follows = (self._columns[label] == revised.argmax(axis=1)) & (nearest >= 0) & (say > 0.5)
        deciding = np.where(
            exact >= 0, exact, np.where(follows, learner.judges.title_of[nearest], -1)
        )
        return revised, [learner.titles[row] if row >= 0 else None for row in deciding]
