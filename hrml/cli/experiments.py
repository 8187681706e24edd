"""The commands that take an experiment's config."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hrml.cli.options import AnyScale, AsOf, ConfigName, Encoding, Join, Out, Overrides, SheetName
from hrml.grammar import counted

if TYPE_CHECKING:
    from hrml.config.schema import Config
    from hrml.evaluation.run import Run


def preprocess(config: ConfigName, out: Out = None, overrides: Overrides = None) -> None:
    """Check the data; write the cleaned table, splits and findings.

    Example: hrml preprocess demo
    """
    settings, folder = _open(config, out, overrides)
    from hrml.cli.console import say, show
    from hrml.experiment.preprocess import preprocess

    data, written = preprocess(settings, folder)
    features = counted(data.rows.X.shape[1], "feature")
    show(f"{len(data.rows):,} rows, {features}, {data.outcome.describe()}.")
    for finding in data.findings:
        show(f"- {finding.message}")
    say(f"Written to {written}")


def train(
    config: ConfigName,
    out: Out = None,
    overrides: Overrides = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Processes to use; all cores by default.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on your own Dask cluster.")
    ] = None,
) -> None:
    """Score the models on held-out rows; save the model and report.

    Example: hrml train demo --set model=adaptive_wasd
    """
    settings, folder = _open(config, out, overrides)
    from hrml.cli.console import progress_bars, say
    from hrml.experiment.running.workers import started_early

    with started_early(1 if scheduler else jobs, settings.model.name), progress_bars() as progress:
        from hrml.experiment.train import train

        run = train(settings, folder, jobs=jobs, scheduler=scheduler, progress=progress)
    _show_run(run, folder)
    if "strict" in run.results:
        say(f"Workbook: {folder / 'ranked.xlsx'}")
        say(f"Ranked list: {folder / 'ranked.csv'}\nModel: {folder / 'model.hrml'}")
    _exit_on_failures(run)


def evaluate(
    config: ConfigName,
    out: Out = None,
    overrides: Overrides = None,
    data: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Score the saved model on this labelled file."),
    ] = None,
    sheet: SheetName = None,
    encoding: Encoding = None,
    any_scale: AnyScale = False,
    as_of: AsOf = None,
    join: Join = None,
) -> None:
    """Report on a stored run, or score its model on a new file.

    Example: hrml evaluate staff.yaml --data next_year.xlsx
    """
    settings, folder = _open(config, out, overrides)
    from hrml.experiment.evaluate import NEW_DATA, evaluate, evaluate_on

    if data:
        run = evaluate_on(
            settings,
            folder,
            data,
            sheet=sheet,
            encoding=encoding,
            as_of=as_of,
            join=join or [],
            any_scale=any_scale,
        )
        _show_run(run, folder / NEW_DATA)
    else:
        _show_run(run := evaluate(settings, folder), folder)
        _exit_on_failures(run)


def mcnemar(config: ConfigName, out: Out = None, overrides: Overrides = None) -> None:
    """Test the model against each of `compare` on the same rows.

    Example: hrml mcnemar demo --set mcnemar.test=exact
    """
    settings, folder = _open(config, out, overrides)
    from hrml.cli.console import show_text_table
    from hrml.experiment.evaluate import mcnemar
    from hrml.papers.registry import paper_of
    from hrml.report.run_tables import mcnemar_table

    run = mcnemar(settings, folder)
    show_text_table(mcnemar_table(run))
    paper = paper_of(run.summary.dataset) if "paper" in run.results else None
    if paper and paper.mcnemar and settings.compare:
        show_text_table(paper.mcnemar(run))
    _exit_on_failures(run)


def tables(
    names: Annotated[
        list[str] | None, typer.Argument(help="Tables to build; all by default.")
    ] = None,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for the runs and tables.")
    ] = Path("results"),
    overrides: Overrides = None,
) -> None:
    """Build the papers' tables, training only what is out of date.

    Example: hrml tables paper1-table1
    """
    from hrml.cli.console import progress_bars, show_text_table
    from hrml.experiment.paper_tables import build_tables

    with progress_bars() as progress:
        built = list(build_tables(names or [], out, overrides or [], progress))
    for table in built:
        show_text_table(table)


def _open(config: str, out: Path | None, overrides: list[str] | None) -> tuple["Config", Path]:
    from hrml.config.load import load_config
    from hrml.experiment.folder import default_folder

    return load_config(config, overrides or []), out or default_folder(config)


def _show_run(run: "Run", folder: Path) -> None:
    from hrml.cli.console import say, show, show_text_table
    from hrml.report.answer import answer
    from hrml.report.run_tables import score_table

    for finding in run.summary.findings:
        say(f"- {finding}")
    for label, description in run.summary.descriptions.items():
        show(f"\nWhat {label} learned\n{description}")
    for protocol in run.results:
        show_text_table(score_table(run, protocol))
    show("\n" + "\n".join(answer(run)))
    say(f"\nReport: {folder / 'report.html'}")


def _exit_on_failures(run: "Run") -> None:
    from hrml.cli.console import say

    for label, reason in run.summary.failures.items():
        say(f"Error: '{label}' failed, and the other models' results are kept. {reason}")
    if run.summary.failures:
        raise typer.Exit(1)
