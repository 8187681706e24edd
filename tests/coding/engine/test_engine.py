import numpy as np
import pytest

from hrml.coding.coder import code_titles
from hrml.coding.engine.engine import OFFICIAL, Engine
from hrml.coding.engine.evidence import favour

pytestmark = pytest.mark.usefixtures("synthetic")


def codes(titles, context=None, **settings):
    return code_titles(titles, context, **{"fast": True} | settings)["isco08"].fillna("").tolist()


def test_favouring_raises_only_what_is_too_low():
    rows = np.array([[0.1, 0.6, 0.3], [0.9, 0.05, 0.05], [0.1, 0.6, 0.3]])
    favour(rows, np.array([0, 1]), np.array([True, False, False]), 0.7)
    np.testing.assert_allclose(rows, [[0.7, 0.2, 0.1], [0.9, 0.05, 0.05], [0.1, 0.6, 0.3]])


def test_official_titles_are_found_as_typed_tidied_or_turned():
    engine = Engine(fast=True)
    evidence = engine.evidence(["Medical Intern", "Sr. acountant, Leeds", "Officer, army", "nurse"])
    probabilities, official = engine.probabilities(evidence), evidence.official_code
    assert [engine.index.codes[code] for code in official[:3]] == ["2211", "2411", "0110"]
    assert official[3] == -1
    assert (probabilities[range(3), official[:3]] >= OFFICIAL - 1e-6).all()
    assert probabilities.sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_a_rank_makes_a_manager_unless_the_classification_says_otherwise():
    ranks = [
        "Head of Software",
        "VP Software",
        "Director, Software",
        "Software Director",
        "Head of Film",
    ]
    assert {code[0] for code in codes(ranks)} == {"1"}
    assert codes(["software", "Senior documentary film director"]) == ["2512", "2654"]


def test_the_encoder_finds_a_title_that_shares_no_word(encoder):
    engine = Engine()
    evidence = engine.evidence(["physician"])
    assert evidence.likeness[0] == 0
    assert engine.index.codes[engine.probabilities(evidence).argmax()] == "2211"


@pytest.mark.parametrize("fast", [True, False])
def test_an_offensive_or_unrelated_title_is_never_the_match(fast, request):
    if not fast:
        request.getfixturevalue("encoder")
    engine = Engine(fast=fast)
    chosen = np.array([engine.index.codes.index(code) for code in ("5169", "7126", "7126")])
    matched = engine.evidence(["call girl", "accountant", "pipe fitters"]).matched_titles(chosen)
    assert matched[0] in (None, "dancing partner")
    assert matched[1:] == [None, "pipe fitter"]


def test_a_setting_decides_a_title_that_depends_on_it_and_no_other():
    titles = ["runner", "runner", "accountant", "Intern", "asdfgh"]
    settings = ["Catering", "Broadcasting", "Broadcasting", "Software", "Software"]
    assert codes(titles, settings) == ["5131", "2654", "2411", "2512", ""]


def test_a_description_decides_a_vague_title():
    descriptions = [
        "<p>You will join our friendly team and build pages for all browsers, with modern stylesheets</p>",
        "You will join our friendly team and hunt defects by running the nightly regression suites",
    ]
    assert codes(["developer"] * 2, descriptions) == ["2513", "2519"]


@pytest.mark.parametrize("fast", [True, False])
def test_another_language_with_its_endings_compounds_and_noise(fast, request):
    if not fast:
        request.getfixturevalue("encoder")
    titles = ["Kellnerinnen", "Kinderkrankenpfleger*in (m/w/d) Berlin", "Truck driver", "xqzzy"]
    answers = code_titles(titles, language="de", fast=fast)
    assert answers["isco08"].fillna("").tolist() == ["5131", "2221", "8332", ""]
    assert answers["matched_title"][0] == "Kellner/Kellnerin"


def test_what_every_advertisement_says_counts_for_nothing():
    def answers(word):
        return code_titles("developer", f"{word} " * 13, fast=True)

    assert answers("team player, dental insurance, family leave").equals(answers("zzz"))


def test_a_setting_that_repeats_the_title_changes_nothing():
    titles = ["web runner", "Runner, catering"]
    assert code_titles(titles, ["Web", "CATERING"], fast=True).equals(
        code_titles(titles, fast=True)
    )


def test_the_matched_title_fits_the_setting_that_chose_the_code():
    answers = code_titles(["director"] * 2, ["Personnel", "Finance"], fast=True)
    assert answers["matched_title"].tolist() == ["personnel director", "finance director"]


def test_the_title_chooses_within_a_crosswalk():
    titles = ["tanker truck driver", "haul truck driver", "accountant", "retired"]
    answers = code_titles(titles, fast=True, to=["US_SOC", "isco88"])
    assert answers["isco08"][:2].tolist() == ["8332", "8332"]
    assert answers["us_soc"].fillna("").tolist() == ["53-3033", "53-3032", "13-2011", ""]
    assert answers["us_soc_title"][2] == "Accountants"
    assert answers["us_soc_confidence"][:3].between(0.5, 1).all()
    assert list(answers.columns[-3:]) == ["isco88", "isco88_title", "isco88_confidence"]


def test_an_example_settles_the_other_classification_too():
    answer = code_titles("tanker driver", fast=True, to="us-soc", examples={"tanker driver": 2411})
    assert answer.loc[0, ["us_soc", "us_soc_confidence"]].tolist() == ["13-2011", 1]
