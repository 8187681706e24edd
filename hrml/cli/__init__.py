"""The command line: it parses arguments and prints. Heavy imports wait until a command runs."""

import atexit
import gc
import io
import os
import sys

import typer

from hrml.cli import catalogue, code, experiments, init, own_file, simulate, whatif
from hrml.errors import HrmlError

app = typer.Typer(
    help="HR machine learning with scores that hold on people the model has not seen.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    init.init,
    experiments.train,
    own_file.predict,
    whatif.whatif,
    code.code,
    experiments.preprocess,
    experiments.evaluate,
    experiments.mcnemar,
    simulate.simulate,
    experiments.tables,
    catalogue.models,
):
    app.command()(command)
app.add_typer(catalogue.data, name="data")


def main() -> None:
    # The libraries' imports make many objects and little garbage, and at exit all memory goes.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output on Windows is in the local code page, which may lack a file's script.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="hrml")
    except HrmlError as error:
        _fail(str(error))
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else str(error)
        _fail(
            f"{reason}{f': {error.filename}' if error.filename else ''}. Earlier results are unchanged."
        )
    except MemoryError:
        _fail("Out of memory. Use --jobs 1, or fewer rows with --set dataset.rows=N.")


def _fail(message: str) -> None:
    from hrml.cli.console import say

    say(f"Error: {message}")
    sys.exit(1)
