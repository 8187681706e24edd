"""`hrml predict`: a saved model's scores for a file of any length."""

from collections.abc import Iterable, Iterator, Sequence
from glob import has_magic
from itertools import chain, islice
from pathlib import Path

import pandas as pd

from hrml.config.schema import SideConfig
from hrml.datasets.catalogue import read_side
from hrml.datasets.dataset import FILE_DATE, SideTable
from hrml.datasets.exports import stack
from hrml.datasets.file_dates import dates_in_names
from hrml.datasets.paths import files_at
from hrml.errors import HrmlError
from hrml.files import Progress, silent
from hrml.grammar import counted
from hrml.history.exports.periods import period_ends
from hrml.outcomes.classes import Classes
from hrml.pipeline.batch import Batch
from hrml.pipeline.decision import Answers
from hrml.pipeline.model import Model
from hrml.report.workbook import answer_formats, write_prediction_summary
from hrml.storage.model_file import open_model
from hrml.tables.cells import CellParser, infer_kind
from hrml.tables.columns import with_added
from hrml.tables.read import notes_of, read_chunks, read_table
from hrml.tables.write import TableWriter
from hrml.threads import ahead, in_threads

_CHUNK_ROWS, _CHUNK_CELLS = 100_000, 5_000_000


def predict_file(
    model: Model | str | Path,
    file: str | Path,
    out: str | Path,
    *,
    reasons: bool = True,
    as_of: str | None = None,
    horizon: str | None = None,
    join: Sequence[str | Path] = (),
    sheet: str | None = None,
    encoding: str | None = None,
    any_scale: bool = False,
    overwrite: bool = False,
    progress: Progress = silent,
) -> list[str]:
    """Write a file's rows to `out` with a model's answers, as `hrml predict` does.

    Parameters
    ----------
    model : Model, str or Path
        What `load_model` gives, or a run's `model.hrml`.
    file : str or Path
        The table to score. For a model of a history, also a folder or a pattern.
    out : str or Path
        A `.csv`, `.tsv`, `.xlsx` or `.parquet` file.
    reasons : bool, default True
        Whether to give each row's main reasons.
    as_of : str, optional
        The day from which dates are measured; the file's own by default.
    horizon : str, optional
        For a model of a history, a time shorter than the one that it was trained for.
    join : list of str or Path, default ()
        For a model of a history, its side tables.
    sheet, encoding : str, optional
        The sheet of a workbook, and the code page of a text file, if hrml's choice is wrong.
    any_scale : bool, default False
        Score numbers even if they are far from the training file's.
    overwrite : bool, default False
        Replace `out` even if hrml did not write it.
    progress : callable, optional
        Told what is being done, how many steps are finished and how many there are.

    Returns
    -------
    list of str
        Remarks on the file.

    Examples
    --------
    >>> import hrml
    >>> from hrml.datasets.workforce import synthetic_workforce
    >>> config = hrml.load_config("demo", ["dataset.rows=300", "model=coarse_tree", "compare=[]"])
    >>> run = hrml.train(config, "results/small")
    >>> synthetic_workforce(50, seed=1).to_csv("new.csv", index=False)
    >>> hrml.predict_file("results/small/model.hrml", "new.csv", "risk.csv")[0]
    'Scored 50 rows.'
    """
    model, notes = (model, []) if isinstance(model, Model) else open_model(Path(model))
    files = _files(model, file)
    if any(Path(out).resolve() == Path(each).resolve() for each in (*files[1:], *join)):
        raise HrmlError(f"{out} is one of the inputs; choose another name with -o.")
    labels = [*filter(None, [model.schema.id])]
    labels += ["prediction"] * isinstance(model.outcome, Classes)

    def chunks() -> Iterator[pd.DataFrame]:
        step, wanted = (
            min(_CHUNK_ROWS, _CHUNK_CELLS // len(model.schema.kinds)),
            list(model.schema.kinds),
        )
        return read_chunks(files[0], sheet=sheet, encoding=encoding, wanted=wanted, rows=step)

    with TableWriter(
        Path(out), source=files[0], overwrite=overwrite, text_columns=labels, encoding=encoding
    ) as writer:
        if model.layout or horizon or join:
            # A person's past may be anywhere in a history, so it is held whole.
            table = read_for(model, file, sheet, encoding)
            day = as_of or day_in_name(model, file)
            inputs = model.read(table, day, any_scale, side_tables(join))
            added, answers = model.added_to(len(table), inputs, reasons=reasons, horizon=horizon)
            remarks = [*inputs.remarks, model.expected_leavers(answers, horizon)]
            pieces: Iterable[tuple[pd.DataFrame, pd.DataFrame]] = [(table, added)]
        else:
            head = list(islice(rest := chunks(), 2))
            again = chunks if len(head) > 1 else head.__iter__  # A short file is read only once.
            reader = model.reader(list(head[0].columns), as_of, any_scale)
            reader.find_day(again())
            batches = map(reader.read, chain(head, rest))
            answers, explanations = _score(model, batches, reasons, progress)
            remarks = reader.remarks()
            pieces = ahead(_answered(model, again(), answers, explanations))
        scored, done = len(answers.predicted), 0
        for chunk, added in pieces:
            progress("Writing", min(done, scored), scored)
            if writer.has_sheets and not done:
                writer.start_sheet("Predictions", answer_formats(added.columns))
            writer.write(with_added(chunk, added))
            done += len(chunk)
        remarks = [
            f"Scored {counted(scored, 'row')}.",
            *notes,
            *notes_of(chunk),
            *remarks,
            *model.remarks(),
        ]
        if writer.has_sheets:
            write_prediction_summary(writer, model, answers, remarks)
    progress("Writing", scored, scored)
    return [*remarks, *writer.notes]


def read_for(
    model: Model, file: str | Path, sheet: str | None, encoding: str | None, *also: str
) -> pd.DataFrame:
    """A whole table. A history's may be a folder of files, or a pattern."""
    files, wanted = _files(model, file), [*also, *model.schema.kinds]
    tables = [read_table(each, sheet=sheet, encoding=encoding, wanted=wanted) for each in files]
    return stack(files, tables)


def day_in_name(model: Model, file: str | Path) -> str | None:
    """The day of a single export that is dated by its name, as the model's own were."""
    if not model.layout or model.layout.time != FILE_DATE:
        return None
    names = pd.DataFrame({FILE_DATE: dates_in_names([each.name for each in _files(model, file)])})
    kind = infer_kind(names[FILE_DATE])
    is_too_coarse = kind == "number" and model.layout.columns[FILE_DATE] != kind
    if len(names) > 1 or not names[FILE_DATE][0] or is_too_coarse:
        return None
    return str(period_ends(CellParser({FILE_DATE: kind}).parse(names)[FILE_DATE])[0])


def _files(model: Model, file: str | Path) -> list[Path]:
    path = Path(file)
    is_several = path.is_dir() or (not path.exists() and has_magic(str(path)))
    return files_at([path]) if model.layout and is_several else [path]


def side_tables(paths: Sequence[str | Path]) -> list[SideTable]:
    return [read_side(SideConfig(path=Path(path))) for path in paths]


def _answered(
    model: Model, chunks: Iterator[pd.DataFrame], answers: Answers, reasons: list[pd.DataFrame]
) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """A rank needs every score, so the file is read again instead of being held in memory."""
    rank, done = model.ranks(answers), 0
    for chunk in chunks:
        rows = slice(done, done := done + len(chunk))
        added = model.columns(answers.take(rows), rank[rows])
        yield chunk, added.join(reasons.pop(0).astype("str")) if reasons else added


def _score(
    model: Model, batches: Iterator[Batch], reasons: bool, progress: Progress
) -> tuple[Answers, list[pd.DataFrame]]:
    """Each row's answer, and each chunk's reasons. Several chunks are scored at once."""

    def scored(batch: Batch) -> tuple[Answers, list[pd.DataFrame]]:
        answer = model.answer(batch)
        return answer, [model.reasons(batch, answer.predicted)] if reasons else []

    answers, explanations = [], []
    # The coder remembers titles from one chunk to the next, so it takes them in turn.
    for answer, explained in (map if model.schema.text else in_threads)(scored, batches):
        answers.append(answer)
        explanations += explained
        progress("Scoring", len(answers), len(answers) + 1)
    return Answers.joined(answers), explanations
