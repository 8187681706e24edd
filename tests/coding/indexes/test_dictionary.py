import pandas as pd
import pytest

from benchmarks.coder_sets import language_sets
from hrml import OccupationCoder, code_titles
from hrml.coding.indexes.library import Library
from hrml.coding.knowledge.read import knowledge_files
from hrml.coding.text.stemming import sound_of


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("klempnerinnen", {"plumber"}),
        ("kinderkrankenpfleger", {"nurse", "registered"}),
        ("bookkeeper", {"bookkeeper"}),
        ("doktor", {"doctor"}),
    ],
    ids=["translated", "compound", "english", "cognate"],
)
def test_what_a_word_means(typed, meant, synthetic):
    library = Library("de", fast=True)
    vector = library.wording([[[typed]]]).vectors.toarray()[0]
    assert library.english.vocabulary.words[vector.argmax()] in meant


def test_borrowed_words_sound_alike():
    assert sound_of("photographic") == sound_of("fotografic")
    assert sound_of("physiotherapy") == sound_of("fisioterapi") != sound_of("psicoterapi")


def test_english_titles_and_settings_speak_for_another_language(need):
    need(*knowledge_files("es"))
    titles = ["Ventrílocuos", "Director", "Director"]
    settings = ["", "Finanzas", "Recursos Humanos"]
    answers = code_titles(titles, settings, language="es", fast=True)
    assert answers["isco08"].tolist() == ["2659", "1211", "1212"]


def test_everyday_titles_of_another_language(need):
    need(*knowledge_files("de"))
    titles = ["Lagerhelferin (m/w/d)", "Produktionsmitarbeiter Nachtschicht", "Sachbearbeiter"]
    answers = code_titles(titles, language="de", fast=True)
    assert answers["isco08"].tolist() == ["9333", "9329", "4110"]


def test_a_translated_answer_ignores_the_other_rows(need):
    need(*knowledge_files("pl"))
    if (rows := language_sets(tuning=True).get("pl")) is None:
        pytest.skip("The Polish advertisements are not here.")
    titles, texts = rows["title"][:60], rows["description"][:60]
    together, alone = (OccupationCoder(language="pl", fast=True) for _ in range(2))
    one_by_one = pd.concat(
        [alone.code(titles[n : n + 1], texts[n : n + 1]) for n in range(0, 60, 4)]
    )
    pd.testing.assert_frame_equal(one_by_one, together.code(titles, texts)[::4], check_exact=True)
