"""`hrml code`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from hrml.cli.options import Encoding, Overwrite, SheetName
from hrml.grammar import counted


def code(
    file: Annotated[
        Path | None, typer.Argument(help="A table with a column of job titles.", show_default=False)
    ] = None,
    column: Annotated[
        list[str] | None, typer.Option("--column", "-c", help="The column that holds the titles.")
    ] = None,
    context: Annotated[
        list[str] | None,
        typer.Option(
            help="A column with the department, industry or description; with --title, that text "
            "itself. May be repeated."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="The .csv, .tsv, .xlsx or .parquet file to write."),
    ] = None,
    title: Annotated[
        list[str] | None,
        typer.Option("--title", help="Code this title and print the answer. May be repeated."),
    ] = None,
    to: Annotated[
        list[str] | None,
        typer.Option(help="Also code to us-soc, uk-soc or isco88. May be repeated."),
    ] = None,
    review: Annotated[
        Path | None,
        typer.Option(help="An .xlsx file to write, with each doubtful title once, for --examples."),
    ] = None,
    fast: Annotated[
        bool, typer.Option("--fast", help="Match on text alone: needs no model, less accurate.")
    ] = False,
    language: Annotated[
        str, typer.Option(help="The titles' language, such as de, fr or es.")
    ] = "en",
    examples: Annotated[
        list[Path] | None,
        typer.Option(
            help="Your own coded titles, in columns 'title' and 'isco08', or a corrected --review "
            "file. May be repeated."
        ),
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(help="Titles under this confidence get the status 'review'.")
    ] = 0.5,
    sheet: SheetName = None,
    encoding: Encoding = None,
    overwrite: Overwrite = False,
) -> None:
    """Code job titles to ISCO-08, with no training data.

    Example: hrml code titles.csv --column "Job title" -o coded.csv

    Example: hrml code --title "analyst" --context "Finance" --to us-soc
    """
    from hrml.cli.console import progress_bars, say, show_table
    from hrml.errors import HrmlError

    settings: dict[str, Any] = {
        "fast": fast,
        "language": language,
        "examples": examples,
        "min_confidence": min_confidence,
        "to": to or (),
    }
    if column and len(column) > 1:
        raise HrmlError(
            f"--column names the one column of titles. To use '{column[1]}' as well, give "
            f'--context "{column[1]}"; to code it too, run the command again.'
        )
    if title:
        if file or column or out or sheet or review:
            raise HrmlError(
                "--title prints its answer; give it no FILE, --column, --sheet, --review or -o."
            )
        from hrml.coding.coder import code_titles

        cells = {text: text for text in context or ()}
        with progress_bars() as progress:
            answers = code_titles(title, cells, progress=progress, **settings)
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
            file,
            column[0] if column else None,
            out,
            context=context or (),
            review=review,
            sheet=sheet,
            encoding=encoding,
            tell=say,
            overwrite=overwrite,
            progress=progress,
            **settings,
        )
    say(
        f"Wrote {counted(statuses.total(), 'row')} to {out}: {statuses['coded']:,} coded, "
        f"{statuses['review']:,} to review, {statuses['uncodable']:,} uncodable."
    )
    if review and statuses["review"]:
        say(f"Fill in the isco08 column of {review}, then run this again with --examples {review}.")
