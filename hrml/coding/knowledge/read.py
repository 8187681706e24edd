"""Gathers the knowledge."""

import csv
from pathlib import Path

from hrml.coding.knowledge import esco, ilo, national
from hrml.coding.knowledge.titles import Knowledge, KnownTitle, Occupation

EVERYDAY = Path(__file__).with_name("everyday.txt")
TRANSLATED = EVERYDAY.with_name("everyday_translated.txt")


def knowledge_files(language: str = "en") -> list[str]:
    """The public files that coding titles in this language needs."""
    labels = sorted({esco.esco_file("en"), esco.esco_file(language)})
    nations = [national.UK_INDEX, *national.ONET, *national.US_CROSSWALKS]
    return [ilo.INDEX, ilo.GROUPS, ilo.CROSSWALK, *labels, *nations]


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line[0] != "#"]


def read_everyday() -> tuple[list[KnownTitle], dict[str, int]]:
    """The everyday titles, and each of their codes' workers in 10,000."""
    rows = [line.split(maxsplit=2) for line in _lines(EVERYDAY)]
    titles = [
        KnownTitle(title, code, "everyday")
        for code, _, listed in rows
        for title in listed.split(", ")
    ]
    return titles, {code: int(workers) for code, workers, _ in rows}


def read_local_knowledge(language: str) -> list[Occupation]:
    """ESCO's occupations in this language, and then any everyday titles in it."""
    code_of = {known.title: known.code for known in read_everyday()[0]}
    everyday = [
        Occupation(code_of[row["en"]], [title], "", [row["en"]], "", "everyday")
        for row in csv.DictReader(_lines(TRANSLATED), delimiter="|")
        if language in row
        for title in row[language].split(", ")
    ]
    return esco.read_occupations(language) + everyday


def read_knowledge() -> Knowledge:
    """What is known in English."""
    groups, index, uk = ilo.read_groups(), ilo.read_index(), national.read_uk_index()
    occupations = esco.read_occupations("en")
    everyday, workers = read_everyday()
    names = dict(zip(groups["code"], groups["name"], strict=True))
    titles = [
        *map(KnownTitle, index["title"], index["isco08"]),
        *(KnownTitle(job.labels[0], job.code) for job in occupations),
        *map(KnownTitle, groups["name"], groups["code"]),
        *everyday,
        *(KnownTitle(label, job.code, "alternative") for job in occupations for label in job.labels[1:]),
        *map(KnownTitle, uk["title"], uk["isco08"], ["national"] * len(uk), uk["setting"]),
    ]  # fmt: skip
    return Knowledge(
        names,
        [known for known in titles if known.code in names],
        dict(zip(groups["code"], groups["description"], strict=True)),
        [job for job in occupations if job.code in names],
        national.read_us_occupations(),
        workers,
    )
