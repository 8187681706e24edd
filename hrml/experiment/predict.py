"""`hrml predict`: a saved model's scores for a file of any length."""

from pathlib import Path

import numpy as np

from hrml.files import Progress, silent
from hrml.pipeline.model import BatchReader, Model, rank_of
from hrml.pipeline.model_file import load_model
from hrml.tables.columns import with_added
from hrml.tables.read import read_chunks
from hrml.tables.write import TableWriter

_CHUNK_ROWS = 100_000


def predict_file(
    model: Model | str | Path,
    file: str | Path,
    out: str | Path,
    *,
    reasons: bool = True,
    as_of: str | None = None,
    sheet: str | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> list[str]:
    """Write `file`'s rows to `out` with the model's answers, and return remarks on the file.

    A rank needs every probability, so the file is read twice instead of being held in memory.
    """
    model = model if isinstance(model, Model) else load_model(model)
    file, out = Path(file), Path(out)
    labels = ["prediction", *filter(None, [model.schema.id])]
    with TableWriter(out, source=file, overwrite=overwrite, text_columns=labels) as writer:
        reader, scores = None, []
        for chunk in read_chunks(file, sheet=sheet, rows=_CHUNK_ROWS):
            reader = reader or BatchReader(model, list(chunk.columns), as_of)
            probabilities, predicted = model.score(reader.read(chunk))
            scores.append((model.headline(probabilities, predicted), predicted))
            progress("Scoring", len(scores), len(scores) + 1)
        assert reader is not None
        remarks = reader.remarks()
        probability, predicted = map(np.concatenate, zip(*scores, strict=True))
        rank, done = rank_of(probability), 0
        for chunk in read_chunks(file, sheet=sheet, rows=_CHUNK_ROWS):
            progress("Writing", done, len(rank))
            rows = slice(done, done + len(chunk))
            answers = model.answers(predicted[rows], probability[rows], rank[rows])
            if reasons:
                answers = answers.join(model.reasons(reader.read(chunk), predicted[rows]))
            writer.write(with_added(chunk, answers))
            done += len(chunk)
    progress("Writing", done, done)
    return [f"Scored {done:,} rows.", *remarks]
