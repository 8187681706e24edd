import openpyxl
import pandas as pd
import pytest

from hrml.tables.cells import CellParser, infer_kind
from hrml.tables.read import read_table


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HRML_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def saved(tmp_path):
    """Saves text, bytes, or a dict of sheets, and gives the path."""

    def save(content, name="staff.csv"):
        path = tmp_path / name
        if isinstance(content, dict):
            book = openpyxl.Workbook()
            book.remove(book.active)
            for title, rows in content.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            path = path.with_suffix(".xlsx")
            book.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def rows_of():
    """A file's header and rows as lists, with None for a missing cell."""

    def read(path, **options):
        table = read_table(path, **options)
        return [list(table), *table.astype(object).where(table.notna(), None).to_numpy().tolist()]

    return read


@pytest.fixture(scope="session")
def typed():
    def read(path):
        raw = read_table(path)
        return CellParser({name: infer_kind(raw[name]) for name in raw}).parse(raw)

    return read


@pytest.fixture(scope="session")
def parsed():
    """One column of cells, parsed as a kind."""
    return lambda kind, cells: CellParser({"x": kind}).parse(pd.DataFrame({"x": cells}))["x"]
