"""WASDMC from titles to predictions, against the paper's loops over titles, classes and words."""

import numpy as np

from benchmarks.literal_wasdmc import literal_wasdmc
from benchmarks.timing import best_seconds, show
from hrml.datasets.catalogue import load_dataset
from hrml.errors import HrmlError
from hrml.models.wasdmc.classifier import WASDMCClassifier
from hrml.papers.occupations.protocol import arrange


def against_literal(name):
    data = arrange(load_dataset(name))
    titles, numbers, tests = data.X, data.y + 1, data.test_titles

    def literal():
        return literal_wasdmc(titles, numbers, tests)

    def fast():
        return WASDMCClassifier().fit(titles, numbers).predict(tests)

    slow, quick = best_seconds(literal), best_seconds(fast, 20)
    differing = np.count_nonzero(literal() != fast())
    return name, len(tests), slow, 1000 * quick, f"{slow / quick:.0f}x", differing


def main():
    try:
        rows = [against_literal(name) for name in ("isco_ilo", "isco_os")]
    except HrmlError as error:
        print(f"WASDMC was not timed. {error}")
        return
    show(
        "WASDMC, training and predicting from raw titles",
        ["Data", "Test titles", "Loops (s)", "hrml (ms)", "Faster by", "Ties settled otherwise"],
        rows,
    )


if __name__ == "__main__":
    main()
