import numpy as np
import pytest

from hrml.coding.matching.vocabulary import Vocabulary, misspellings
from hrml.coding.text.cleaning import phrases_of


@pytest.fixture
def vocabulary():
    titles = ["driver", "driver", "diver", "plumber", "nurse", "receptionist", "door fitter"]
    return Vocabulary.build([title.split() for title in titles], [["drain"]])


@pytest.mark.parametrize(
    ("typed", "mended"),
    [("drvier", "driver"), ("diver", "diver"), ("nurses", "nurses"), ("nurs", "nurse"),
     ("recepshonist", "receptionist"), ("dour", None), ("plmbr", None)],
)  # fmt: skip
def test_respelling(vocabulary, typed, mended):
    assert vocabulary.respell(typed) == mended


def test_tidying_drops_places_but_invents_no_job(vocabulary):
    titles = [phrases_of("Leeds - plumbre in Otley"), phrases_of("lorem ipsum dolor")]
    assert vocabulary.tidy(titles) == [[["plumber"]], [["lorem", "ipsum", "dolor"]]]


def test_a_word_is_lent_to_its_relatives_only(vocabulary):
    vector = vocabulary.wording([[["reception"]]]).vectors.toarray()[0]
    assert [vocabulary.words[column] for column in np.flatnonzero(vector)] == ["receptionist"]


def test_later_phrases_count_less(vocabulary):
    vector = vocabulary.wording([phrases_of("nurse for plumber")]).vectors.toarray()[0]
    nurse, plumber = (vector[vocabulary.column_of[word]] for word in ("nurse", "plumber"))
    assert plumber / nurse == pytest.approx(0.6, abs=1e-5)


def test_typos_in_known_titles_are_found_unless_they_are_words():
    titles = [["engineer"]] * 200 + [["seller"]] * 200 + [["enginer"], ["sealer"]]
    assert misspellings(titles, {"sealer"}) == {"enginer": "engineer"}
