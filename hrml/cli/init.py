"""The command that writes a config for the user's own files."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from hrml.cli.options import Encoding, Overwrite, SheetName


def _column(help: str) -> Any:
    return typer.Option(metavar="COLUMN", help=help)


def init(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="CSV, TSV, Excel, ODS or Parquet files, or a folder or pattern of them.",
        ),
    ],
    target: Annotated[
        str | None, _column("The outcome. In a history, the exit date or status, if any.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="CONFIG", help="<file's name>.yaml by default."),
    ] = None,
    positive: Annotated[
        str | None, typer.Option(help="The outcome, or the kind of exit, to rank people by.")
    ] = None,
    outcome: Annotated[
        Literal["classes", "ordered", "numeric"] | None,
        typer.Option(help="What kind of outcome the target is, if hrml's guess is wrong."),
    ] = None,
    id: Annotated[str | None, _column("Who a row is about.")] = None,
    time: Annotated[str | None, _column("The snapshot's date or period.")] = None,
    hired: Annotated[str | None, _column("The hire date.")] = None,
    duration: Annotated[
        str | None, _column("The length of service, where there are no dates.")
    ] = None,
    exit_kind: Annotated[str | None, _column("The reason for leaving.")] = None,
    kinds: Annotated[
        list[str] | None,
        typer.Option(metavar="KIND=REASON,...", help="The reasons that make one kind of exit."),
    ] = None,
    horizon: Annotated[str | None, typer.Option(help="How far ahead to look: '12 months'.")] = None,
    exported: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="The day that the file was made.")
    ] = None,
    as_of: Annotated[
        str | None,
        typer.Option(
            metavar="YYYY-MM-DD",
            help="A history's last origin; otherwise the day from which dates are measured.",
        ),
    ] = None,
    covers: Annotated[
        Literal["day", "period_end", "period"] | None,
        typer.Option(help="Whether a snapshot shows a day, a period's end or a whole period."),
    ] = None,
    join: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A side table of pay, ratings or the like."),
    ] = None,
    segments: Annotated[list[str] | None, _column("A column to break the results down by.")] = None,
    drop: Annotated[list[str] | None, _column("A column to ignore.")] = None,
    keep: Annotated[list[str] | None, _column("A column to use although hrml would not.")] = None,
    sheet: SheetName = None,
    encoding: Encoding = None,
    overwrite: Overwrite = False,
) -> None:
    """Write a commented config for your own files. A history needs no --target.

    Example: hrml init staff.xlsx --target Left -o staff.yaml
    """
    options = dict(locals(), path=files, kinds=_kinds(kinds or []))
    from hrml.cli.console import as_argument, say
    from hrml.config.schema import DatasetConfig
    from hrml.datasets.paths import name_of
    from hrml.prepare.draft import write_draft

    keys = {
        key: value for key, value in options.items() if value and key in DatasetConfig.model_fields
    }
    config = DatasetConfig.model_validate(keys)
    out = out or Path(f"{name_of(config.paths)}.yaml")
    for finding in write_draft(config, out, overwrite=overwrite):
        say(f"- {finding.message}")
    say(f"Wrote {out}. Read it over, then run: hrml train {as_argument(out)}")


def _kinds(options: list[str]) -> dict[str, list[str]]:
    kinds: dict[str, list[str]] = {}
    for option in options:
        kind, _, reasons = option.partition("=")
        if not (kind.strip() and reasons.strip()):
            raise typer.BadParameter(
                "write it as 'resigned=more money,moved'.", param_hint="--kinds"
            )
        kinds.setdefault(kind.strip(), []).extend(map(str.strip, reasons.split(",")))
    return kinds
