import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from hrml import HrmlError, load_config
from hrml.config.schema import Config


def load(tmp_path, text, *overrides):
    (tmp_path / "c.yaml").write_text(text, encoding="utf-8")
    return load_config(tmp_path / "c.yaml", overrides)


@pytest.mark.parametrize("written", ["Yes", "no", "0110", "1e-3", "TRUE", "1.0", "2024-01-01"])
def test_a_class_means_what_its_author_wrote(tmp_path, written):
    config = load(tmp_path, f"dataset: {{path: s.csv, target: 2021, positive: {written}}}")
    assert (config.dataset.positive, config.dataset.target) == (written, "2021")
    assert config.dataset.path == tmp_path / "s.csv"


def test_model_settings_are_typed(tmp_path):
    config = load(
        tmp_path, "dataset: ea1\nmodel: {name: m, a: 1e-3, b: 0110, c: no, search: {k: [1, 2]}}"
    )
    assert config.model.settings == {"a": 0.001, "b": "0110", "c": "no", "search": {"k": [1, 2]}}


def test_set_reaches_into_a_bare_name(tmp_path):
    config = load(
        tmp_path,
        "dataset: ea1\nmodel: fci_wasd",
        "model.neurons=5",
        "dataset.rows=99",
        "compare=[a, b]",
    )
    assert config.model.settings == {"neurons": 5}
    assert (config.dataset.name, config.dataset.rows) == ("ea1", 99)
    assert [model.name for model in config.models] == ["fci_wasd", "a", "b"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dataset: ea1\nrepeat: 2", "unknown key 'repeat'. Did you mean 'repeats'"),
        ("datset: ea1", "Did you mean 'dataset'"),
        ("dataset: {path: a.csv, traget: x}", "'dataset.traget'. Did you mean 'target'"),
        ("dataset: ea1\nseed: 1\nseed: 2", "line 3: 'seed' is given twice"),
        ("dataset: ea1\nrepeats: many", "'repeats' cannot be 'many'"),
        ("dataset: ea1\nprotocols: [papr]", "'paper' or 'strict'"),
        ("dataset: {target: x}", "'path' and 'target'"),
        ("dataset: ea1\ncompare: [auto]", "'auto' is listed twice"),
        ("dataset: [ea1", "line 1"),
        ("", "is not a config"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    with pytest.raises(HrmlError, match=message):
        load(tmp_path, text)


def test_a_shipped_config_is_found_by_its_stem(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert load_config("fci_ea1").dataset.name == "ea1"
    with pytest.raises(HrmlError, match="Did you mean 'fci_ea1'"):
        load_config("fci-ea1.yaml")


keys = st.sampled_from(
    [*Config.model_fields, "name", "path", "target", "drop", "rows", "label", "x"]
)
leaves = (
    st.none()
    | st.integers()
    | st.floats()
    | st.sampled_from(["ea1", "auto", "paper", ""])
    | st.text(max_size=5)
)
trees = st.recursive(
    leaves,
    lambda tree: st.lists(tree, max_size=3) | st.dictionaries(keys, tree, max_size=3),
    max_leaves=6,
)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.dictionaries(keys, trees, max_size=2))
def test_any_config_loads_and_round_trips_or_gives_a_message(tmp_path_factory, tree):
    try:
        config = load(tmp_path_factory.getbasetemp(), yaml.safe_dump({"dataset": "ea1"} | tree))
    except HrmlError as error:
        assert "c.yaml" in str(error)
    else:
        assert Config.model_validate(config.model_dump()) == config


def test_set_takes_text_as_it_was_typed():
    typed = ["dataset.path=*.csv", "dataset.id=Employee #", "dataset.target=Q1: Left", "cut="]
    dataset = load_config("demo", typed).dataset
    assert (dataset.path.name, dataset.id, dataset.target) == ("*.csv", "Employee #", "Q1: Left")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cut: 50%", "'cut' cannot be '50%'"),
        ("mcnemar: exact", "it takes keys of its own"),
        ("compare: *.csv", "in quotes"),
    ],
)
def test_a_value_of_the_wrong_form_is_named_with_its_remedy(tmp_path, line, message):
    (file := tmp_path / "staff.yaml").write_text(f"dataset: ea1\n{line}\n")
    with pytest.raises(HrmlError, match=message):
        load_config(file)
