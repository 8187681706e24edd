"""The commands that show what is built in."""

from typing import Annotated, Literal

import typer

from hrml.cli.options import Overwrite, TableOut
from hrml.grammar import counted

data = typer.Typer(
    help="List or download the built-in datasets.\n\nExample: hrml data list",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@data.command("list")
def list_datasets() -> None:
    """Show each dataset, and whether its files are here.

    Example: hrml data list
    """
    import pandas as pd

    from hrml.cli.console import show_table
    from hrml.datasets.catalogue import DATASETS, Entry
    from hrml.datasets.sources import find
    from hrml.files import data_folder

    def status(entry: Entry) -> str:
        if entry.files:
            return "here" if all(map(find, entry.files)) else "not downloaded"
        return "synthetic" if entry.synthetic else "private"

    rows = [(name, entry.summary, status(entry)) for name, entry in DATASETS.items()]
    show_table(
        pd.DataFrame(rows, columns=["Dataset", "What it is", "Status"]),
        note=f"Data folder: {data_folder()}",
    )


@data.command()
def fetch(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            help="Datasets or file names; every dataset and the coder's files by default."
        ),
    ] = None,
) -> None:
    """Download what is missing, and check each file's hash.

    Example: hrml data fetch ea1 isco08_index.xlsx
    """
    from hrml.cli.console import show
    from hrml.coding.knowledge.read import knowledge_files
    from hrml.datasets import sources
    from hrml.datasets.catalogue import DATASETS, files_of

    public = [name for name, entry in DATASETS.items() if entry.files]
    for name in names or [*public, *knowledge_files("en")]:
        for file in [name] if name in sources.sources() else files_of(name):
            show(str(sources.fetch(file)))


@data.command()
def sample(
    out: TableOut,
    rows: Annotated[int, typer.Option(min=1, max=2_000_000, help="How many people.")] = 1500,
    seed: Annotated[int, typer.Option(min=0, help="Another seed gives other people.")] = 0,
    history: Annotated[
        bool, typer.Option("--history", help="Six years of monthly snapshots, with exits.")
    ] = False,
    shape: Annotated[
        Literal["table", "folder", "roster"] | None,
        typer.Option(
            help="A history as one table, a file for each month, or a roster with side tables. "
            "The last two go in a folder named after OUT."
        ),
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Write a synthetic staff file to try the commands on.

    Example: hrml data sample --history -o export.csv
    """
    from hrml.cli.console import say
    from hrml.datasets import careers
    from hrml.datasets.workforce import synthetic_workforce
    from hrml.tables.write import write_table

    if not (history or shape):
        write_table(synthetic_workforce(rows, seed), out, overwrite=overwrite)
        say(f"Wrote {counted(rows, 'synthetic employee')} to {out}.")
        return
    table = careers.synthetic_history(rows, seed=seed)
    if shape in (None, "table"):
        write_table(table, out, overwrite=overwrite)
    else:
        parts = careers.as_roster(table) if shape == "roster" else careers.as_monthly_files(table)
        out, suffix = out.with_suffix(""), out.suffix or ".csv"
        for name, part in parts.items():
            write_table(part, out / f"{name}{suffix}", overwrite=overwrite)
    say(f"Wrote a synthetic history of about {rows:,} staff over six years to {out}.")


def models(
    name: Annotated[str | None, typer.Argument(help="Show this model in full.")] = None,
) -> None:
    """List the models and their settings.

    Example: hrml models fci_wasd
    """
    import inspect
    import json

    import pandas as pd

    from hrml.cli.console import show, show_table
    from hrml.pipeline.build import default_settings, entry_of
    from hrml.pipeline.registry import MODELS, resolve

    rows = [
        (
            model,
            entry_of(model).summary,
            ", ".join(f"{k}: {json.dumps(v)}" for k, v in default_settings(model).items()),
        )
        for model in ([name] if name else MODELS)
    ]
    note = "Every model also takes 'search' (values to try) and 'select' (BPSO feature selection)."
    show_table(pd.DataFrame(rows, columns=["Model", "What it is", "Settings"]), note=note)
    if name:
        show(f"\n{inspect.getdoc(resolve(MODELS[name].target))}")
