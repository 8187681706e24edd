"""Codes job titles to ISCO-08, and says how sure it is."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from hrml.coding.answers import CODE_COLUMNS, COLUMNS, isco_columns
from hrml.coding.engine.conversion import Conversion, code_column, completed_titles
from hrml.coding.engine.engine import Engine
from hrml.coding.engine.evidence import Evidence
from hrml.coding.knowledge.classifications import classification_named
from hrml.coding.learning.examples import Examples, ExampleSource, coded_titles
from hrml.coding.text.cleaning import is_rank_alone, names_no_job
from hrml.coding.text.context import Context, distinct_jobs
from hrml.errors import HrmlError
from hrml.files import Progress, silent

Titles: TypeAlias = str | Iterable[Any]
ContextCells: TypeAlias = str | Iterable[Any] | Mapping[str, Any] | pd.DataFrame | None

MIN_CONFIDENCE = 0.5
REMEMBERED = 500_000
"""Answers kept for titles that come again in a later call."""


def code_columns(to: str | Iterable[str] = ()) -> list[str]:
    """The output's columns that hold codes, with the classifications in `to`."""
    return [*CODE_COLUMNS, *map(code_column, _classifications(to))]


def _classifications(to: str | Iterable[str]) -> list[str]:
    return list(dict.fromkeys(map(classification_named, [to] if isinstance(to, str) else to)))


def _as_table(titles: Titles, context: ContextCells) -> pd.DataFrame:
    """The titles, and then each column of their context, matched by position."""
    if isinstance(titles, pd.DataFrame):
        raise HrmlError(
            "Give the coder one column of titles, such as table['Job title'], and any others as "
            "context=table[['Department']]."
        )
    typed: pd.Series = titles
    if not isinstance(titles, pd.Series):
        typed = pd.Series([titles] if isinstance(titles, str) else list(titles), dtype=object)
    if isinstance(context, pd.DataFrame | Mapping):
        beside = [cells for _, cells in context.items()]
    else:
        beside = [] if context is None else [context]
    columns = [typed.array]
    for cells in beside:
        column = [cells] * len(typed) if isinstance(cells, str) else list(cells)
        if len(column) != len(typed):
            raise HrmlError(
                f"There are {len(typed):,} titles and {len(column):,} cells of context. Give one "
                "cell for each title, or one text for all, or a frame with several such columns."
            )
        columns.append(pd.array(column, dtype=object))
    return pd.DataFrame(dict(enumerate(columns))).set_axis(typed.index)


class OccupationCoder:
    """Codes job titles to ISCO-08 from the public classifications, with no training data.

    The first use downloads the classifications and the sentence encoder and builds an index.
    Later uses need no network, and titles never leave the machine.

    Parameters
    ----------
    fast : bool, default=False
        Match on text alone. It needs no encoder, and is quicker and less accurate.
    language : str, default="en"
        The titles' language, as the two-letter code of one of ESCO's languages.
    examples : path, DataFrame or dict, or a list of them, default=None
        Your own coded titles: columns `title` and `isco08`, a dict of title to code, or a
        corrected review workbook.
    min_confidence : float, default=0.5
        A title's `status` is `coded` from this confidence up, and `review` below it.
    to : str or list of str, default=()
        Classifications to add: "us-soc", "uk-soc" or "isco88". Each adds three columns, such as
        `us_soc`, `us_soc_title` and `us_soc_confidence`.
    progress : callable, optional
        Called with what is being done, the steps finished and their number.

    Attributes
    ----------
    columns : list of str
        The columns that `code` returns.
    names : dict of str to str
        The name of each ISCO-08 code.

    Examples
    --------
    >>> from hrml import OccupationCoder
    >>> coder = OccupationCoder(fast=True, to="us-soc")
    >>> coder.code(["Sr. acountant", "retired"])[["isco08", "status", "us_soc"]]
      isco08     status   us_soc
    0   2411      coded  13-2011
    1    NaN  uncodable      NaN
    """

    def __init__(
        self,
        *,
        fast: bool = False,
        language: str = "en",
        examples: ExampleSource | list[ExampleSource] | None = None,
        min_confidence: float = MIN_CONFIDENCE,
        to: str | Iterable[str] = (),
        progress: Progress = silent,
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise HrmlError(
                f"The least confidence is from 0 to 1, such as 0.7, not {min_confidence}."
            )
        others = _classifications(to)
        self._engine = engine = Engine(language.strip().lower(), fast, progress)
        self._conversions = [Conversion(name, engine) for name in others]
        self.columns = [*COLUMNS, *(name for one in self._conversions for name in one.columns)]
        self.names = dict(zip(engine.index.codes, engine.index.names, strict=True))
        self._min_confidence = min_confidence
        self._progress = progress
        self._answers: dict[tuple[str, Context], tuple[Any, ...]] = {}
        self._examples = None
        sources = examples if isinstance(examples, list) else [examples]
        if tables := [coded_titles(one, engine.index.codes) for one in sources if one is not None]:
            progress("Learning from the examples", 0, 1)
            self._examples = Examples(pd.concat(tables, ignore_index=True), engine)

    def code(self, titles: Titles, context: ContextCells = None) -> pd.DataFrame:
        """Code each title.

        Parameters
        ----------
        titles : str, list or Series
            A series keeps its index.
        context : str, list, Series, dict or DataFrame, default=None
            A department, an industry or a description: one text for all the titles, one cell for
            each in the same order, or several such columns.

        Returns
        -------
        DataFrame
            One row of `columns` for each title.

        Examples
        --------
        >>> from hrml import OccupationCoder
        >>> answers = OccupationCoder(fast=True).code(["Director"] * 2, context=["Finance", "HR"])
        >>> answers["isco08"].tolist()
        ['1211', '1212']
        """
        table = _as_table(titles, context)
        row, distinct, contexts = distinct_jobs(table)
        jobs = list(zip(map(str.lower, distinct), contexts, strict=True))
        new = [job for job in dict.fromkeys(jobs) if job not in self._answers]
        for start in range(0, len(new), self._engine.block):
            self._progress("Coding new titles", start, len(new))
            block = new[start : start + self._engine.block]
            self._answers.update(zip(block, self._answer(*zip(*block, strict=True)), strict=True))
        answers = pd.DataFrame(list(map(self._answers.get, jobs)), columns=self.columns)
        if len(self._answers) > REMEMBERED or any(one.description for one in contexts):
            self._answers.clear()
        kinds = {name: "float64" if name.endswith("confidence") else "str" for name in self.columns}
        return answers.astype(kinds).take(row).set_axis(table.index)

    def _answer(
        self, titles: tuple[str, ...], contexts: tuple[Context, ...]
    ) -> list[tuple[Any, ...]]:
        engine = self._engine
        evidence = engine.evidence(titles)
        alone = engine.probabilities(evidence)
        probabilities = engine.in_context(titles, evidence, alone, contexts)
        no_job = np.array(list(map(names_no_job, titles, evidence.phrases)))
        examples: list[str | None] = [None] * len(titles)
        if self._examples:
            probabilities, examples = self._examples.revise(
                titles, contexts, evidence, probabilities, no_job
            )
        by_example = np.array([example is not None for example in examples])
        wording = evidence
        if completed := completed_titles(titles, contexts, alone, probabilities):
            wording = evidence.reworded(list(completed), engine.evidence([*completed.values()]))
        matched = wording.matched_titles(probabilities.argmax(axis=1))
        columns = isco_columns(engine.index, probabilities, self._min_confidence)
        columns.append([own or known for own, known in zip(examples, matched, strict=True)])
        for conversion in self._conversions:
            columns += conversion.cells(wording, probabilities, settled=by_example)
        codable = by_example | (self._name_work(titles, contexts, evidence) & ~no_job)
        uncodable = tuple("uncodable" if name == "status" else None for name in self.columns)
        rows = zip(codable.tolist(), zip(*columns, strict=True), strict=True)
        return [answer if has_code else uncodable for has_code, answer in rows]

    def _name_work(
        self, titles: tuple[str, ...], contexts: tuple[Context, ...], evidence: Evidence
    ) -> np.ndarray:
        """Whether each title is like a job. A bare rank is, if its setting names a field of work."""
        like_a_job = evidence.like_a_job | (evidence.official_code >= 0)
        placed = [
            row for row, one in enumerate(contexts) if one.setting and is_rank_alone(titles[row])
        ]
        if placed:
            like_a_job[placed] = self._engine.evidence(
                [contexts[r].setting for r in placed]
            ).like_a_job
        return like_a_job


def code_titles(titles: Titles, context: ContextCells = None, **settings: Any) -> pd.DataFrame:
    """Code job titles to ISCO-08 in one call: `OccupationCoder(**settings).code(titles, context)`.

    Parameters
    ----------
    titles : str, list or Series
        A series keeps its index.
    context : str, list, Series, dict or DataFrame, default=None
        Each title's department, industry or description, as for `OccupationCoder.code`.
    **settings
        `OccupationCoder`'s parameters.

    Returns
    -------
    DataFrame
        One row for each title: its code, confidence, other candidates and status.

    Examples
    --------
    >>> from hrml import code_titles
    >>> code_titles(["Head of HR", "truck driver"], fast=True)["isco08"].tolist()
    ['1212', '8332']
    """
    return OccupationCoder(**settings).code(titles, context)
