"""`hrml code`."""

from pathlib import Path
from typing import Annotated, Any

import typer


def code(
    file: Annotated[
        Path | None, typer.Argument(help="A table with a column of job titles.", show_default=False)
    ] = None,
    column: Annotated[
        str | None, typer.Option("--column", "-c", help="The column that holds the titles.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="The .csv, .tsv, .xlsx or .parquet file to write."),
    ] = None,
    title: Annotated[
        list[str] | None,
        typer.Option("--title", help="Code this title and print the answer. May be repeated."),
    ] = None,
    fast: Annotated[
        bool, typer.Option("--fast", help="Match on text alone: needs no model, less accurate.")
    ] = False,
    language: Annotated[
        str, typer.Option(help="The titles' language, such as de, fr or es.")
    ] = "en",
    examples: Annotated[
        Path | None, typer.Option(help="Your own coded titles, in columns 'title' and 'isco08'.")
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(help="Titles under this confidence get the status 'review'.")
    ] = 0.5,
    sheet: Annotated[str | None, typer.Option(help="The workbook's sheet to read.")] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace an output file that hrml did not write.")
    ] = False,
) -> None:
    """Code job titles to ISCO-08, with no training data.

    Example: hrml code titles.csv --column "Job title" -o coded.csv

    Example: hrml code --title "night nurse"
    """
    from hrml.cli.console import progress_bars, say, show_table
    from hrml.errors import HrmlError

    settings: dict[str, Any] = {
        "fast": fast,
        "language": language,
        "examples": examples,
        "min_confidence": min_confidence,
    }
    if title:
        if file or column or out or sheet:
            raise HrmlError("--title prints its answer; give it no FILE, --column, --sheet or -o.")
        from hrml.coding.coder import code_titles

        with progress_bars() as progress:
            answers = code_titles(title, progress=progress, **settings)
        for typed, (_, answer) in zip(title, answers.iterrows(), strict=True):
            show_table(answer.dropna().rename_axis("title").reset_index(name=f'"{typed}"'))
        return
    if file is None:
        raise HrmlError('Give a FILE of titles, or one title as in --title "night nurse".')
    if out is None:
        raise HrmlError("Name the file to write with -o, as in -o coded.csv.")
    from hrml.coding.file import code_file

    with progress_bars() as progress:
        statuses = code_file(
            file, column, out, sheet=sheet, overwrite=overwrite, progress=progress, **settings
        )
    say(
        f"Wrote {statuses.total():,} rows to {out}: {statuses['coded']:,} coded, "
        f"{statuses['review']:,} to review, {statuses['uncodable']:,} uncodable."
    )
