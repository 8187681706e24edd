import tomllib
from importlib.resources import files

import pytest

from hrml import lexicon
from hrml.lexicon.terms import CONCEPTS, terms


def listed(text):
    return text.split(", ")


def test_the_file_has_only_known_keys_and_whole_scales():
    languages = tomllib.loads(files(lexicon).joinpath("words.toml").read_text(encoding="utf-8"))
    cells = {"filler", "yes", "no", "blank", "male", "female", "honorific", "scale", "scale_noun"}
    cells |= {"common_name", "earlier", "later", "yardstick"}
    assert len(languages) >= 13
    for block in languages.values():
        assert set(block) <= {*CONCEPTS, *cells}
        assert len(block["scale"]) == 9
    assert "" not in terms()


@pytest.mark.parametrize(
    ("concepts", "headers"),
    [
        ({"hire", "date"}, "HireDate, HIREDATE, Date of joining"),
        ({"hire", "date"}, "Fecha de alta, Eintrittsdatum, İşe Giriş Tarihi, Дата приёма, 入社日"),
        ({"exit", "date"}, "TermDate, Date de sortie, Datum uit dienst, 离职日期, Tanggal Keluar"),
        ({"exit", "reason"}, "termreason_desc, Kuendigungsgrund, Motivo de baja, 退職理由"),
        ({"birth"}, "DOB, Data urodzenia, Geboortedatum, 生年月日, DOĞUM TARİHİ"),
        ({"tenure"}, "YearsAtCompany, Antigüedad, Betriebszugehörigkeit, Staż pracy, 勤続年数"),
    ],
)
def test_concepts_are_found_whatever_the_spelling(concepts, headers):
    assert [header for header in listed(headers) if not concepts <= lexicon.concepts(header)] == []


@pytest.mark.parametrize(
    ("concept", "headers"),
    [
        ("age", "Manager, Average Hours, Wage, Stage, Percentage, Dienstalter, Language"),
        ("exit", "Department, Sick Leave, Long Term Incentive, Kündigungsfrist, Baja médica"),
        ("status", "Marital Status, Estado civil, Medeni Durum, Stan cywilny"),
        ("sex", "Essex, Должность, Полис"),
    ],
)
def test_a_term_inside_another_word_or_phrase_does_not_count(concept, headers):
    assert [header for header in listed(headers) if lexicon.mentions(header, concept)] == []


def test_person_ids():
    ids = "EmpID, Employee #, ID, Personalnummer, Nº empleado, Табельный номер, 社員番号, Sicil No"
    others = "Manager ID, Dept Code, Number, Employee Count, Zip, No of Trainings, Employee"
    assert all(map(lexicon.is_person_id, listed(ids)))
    assert not any(map(lexicon.is_person_id, listed(others)))


def test_names():
    assert all(map(lexicon.is_name, listed("Surname, Nombre del empleado, ФИО, 氏名, Adı Soyadı")))
    assert not any(map(lexicon.is_name, listed("Team Name, Nombre de projets, 部署名")))


def test_leaving_and_staying():
    leaving = "Terminated, Not active, Baja, ausgeschieden, Уволен, 已离职, Tidak Aktif, Retired"
    staying = "Active, On Leave, Did not leave, Activo, 未离职, In dienst, Работает, Is Current"
    assert {lexicon.leaving_or_staying(label) for label in listed(leaving)} == {"leaving"}
    assert {lexicon.leaving_or_staying(label) for label in listed(staying)} == {"staying"}
    assert lexicon.leaving_or_staying("Promoted") is None


def test_kinds_of_exit():
    kinds = {
        "Voluntary retirement": "retired",
        "Involuntary": "dismissed",
        "Licenciement économique": "laid_off",
        "Eigenkündigung": "resigned",
        "Fin de contrato": "contract_ended",
        "Other": None,
    }
    assert {label: lexicon.exit_kind(label) for label in kinds} == kinds


def test_whole_cells():
    answers = [lexicon.yes_or_no(label) for label in ("SÍ", "Hayır", "是", "-1", "no idea")]
    assert answers == [True, False, True, None, None]
    assert lexicon.sexes(["Kobieta", "Mężczyzna"]) and not lexicon.sexes(["S", "M", "L"])
    assert lexicon.is_honorific("Sig.ra") and not lexicon.is_honorific("Engineer")


@pytest.mark.parametrize(
    "scale",
    [
        "low, medium, high",
        "PIP, Needs Improvement, Fully Meets, Exceeds",
        "1 - Below Expectations, 2 - Meets Expectations, 3 - Exceeds Expectations",
        "Poor, Fair, Good, Very Good, Excellent, Outstanding",
        "Strongly disagree, Disagree, Neutral, Agree, Strongly agree",
        "Bajo, Medio, Alto",
        "不合格, 合格, 良好, 优秀",
    ],
)
def test_scales_are_put_in_order(scale):
    assert lexicon.scale_order(sorted(listed(scale))) == listed(scale)


def test_other_labels_have_no_order():
    assert lexicon.scale_order(["low", "high", "Sales"]) is None
    assert lexicon.scale_order(["good", "high"]) is None


@pytest.mark.parametrize(
    ("target", "label", "good"),
    [
        ("is_promoted", "1", True),
        ("is_promoted", "0", False),
        ("Decision", "Approved", True),
        ("Decision", "Not approved", False),
        ("Decision", "Refused", False),
        ("Attrition", "Yes", False),
        ("Is Active", "No", False),
        ("Status", "Active", True),
        ("Salary", None, True),
        ("Days absent", None, False),
    ],
)
def test_good_news_is_told_from_bad(target, label, good):
    assert lexicon.is_favourable(target, label) == good
