import socket

import pytest

from hrml.datasets.sources import find


@pytest.fixture(scope="session")
def need():
    """`need("ibm_attrition.csv")` is that public file's path, or skips the test."""

    def path_of(*files):
        paths = [find(file) or pytest.skip(f"{file} is not in the data folder") for file in files]
        return paths[0]

    return path_of


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch):
    """Tests fetch data from loopback servers only."""
    resolve = socket.getaddrinfo

    def refuse(host, *args, **kwargs):
        if host == "raw.githubusercontent.com":
            raise socket.gaierror("tests do not download public data")
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
