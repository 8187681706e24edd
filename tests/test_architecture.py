import ast
from pathlib import Path

import pytest

import hrml

LAYERS = [
    "errors",
    "files",
    "grammar",
    "ownership",
    "threads",
    "lexicon",
    "tables",
    "config",
    "datasets",
    "validation",
    "outcomes",
    "models",
    "history",
    "prepare",
    "coding",
    "pipeline",
    "evaluation",
    "report",
    "storage",
    "papers",
    "experiment",
    "cli",
    "__main__",
]
PACKAGE = Path(hrml.__file__).parent


def imports_of(layer):
    for source in [*(PACKAGE / layer).rglob("*.py"), *PACKAGE.glob(f"{layer}.py")]:
        for node in ast.walk(ast.parse(source.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_every_part_has_a_layer():
    parts = {
        source.relative_to(PACKAGE).parts[0].removesuffix(".py") for source in PACKAGE.rglob("*.py")
    }
    assert parts == {*LAYERS, "__init__"}


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    used = {name.split(".")[1] for name in imports_of(layer) if name.startswith("hrml.")}
    assert used <= set(LAYERS[: LAYERS.index(layer) + 1])


def test_models_know_no_configs_paths_or_console():
    barred = (
        "hrml.config",
        "hrml.files",
        "hrml.tables",
        "hrml.datasets",
        "pathlib",
        "rich",
        "typer",
    )
    assert not [name for name in imports_of("models") if name.startswith(barred)]
