"""Paper 2: WASDMC, a network that gives job titles their ISCO-08 codes."""

from functools import partial

from hrml.papers.occupations import claims, figures, protocol, published, tables
from hrml.papers.paper import Paper, Table

PAPER = Paper(
    title=(
        "A Weights Direct Determination Neural Network for International Standard Classification "
        "of Occupations"
    ),
    arrange=protocol.arrange,
    repeat=protocol.repeat,
    published=published.published,
    shortcuts="The test titles are the very titles that the class vocabularies were built from.",
    tables={
        "paper2-claims": Table(("wasdmc_ilo", "wasdmc_os"), claims.claims),
        "paper2-table1": Table(("wasdmc_ilo",), partial(tables.table, 1, "wasdmc_ilo")),
        "paper2-table2": Table(("wasdmc_os",), partial(tables.table, 2, "wasdmc_os")),
        "paper2-jobbert": Table(("wasdmc_jobbert",), tables.on_jobbert),
    },
    figures=figures.figures,
    strict_only=("title_coder", "majority"),
)
