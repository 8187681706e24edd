import io
import json
import subprocess
import sys
import zipfile
from copy import deepcopy
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import pytest

from hrml import HrmlError, load_model
from hrml.storage import migrations, objects
from hrml.storage.model_file import save_model
from hrml.storage.steps import Step

SAVED = Path(__file__).parents[1] / "saved/format1"
OLD = SAVED / "logistic_regression.hrml"
ROWS = pd.read_csv(SAVED / "synthetic_rows.csv", dtype=str)


def members_of(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pack(file, members, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, json.dumps(content) if isinstance(content, dict) else content)
    return file


def npy(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


@pytest.fixture(scope="module")
def new(tmp_path_factory):
    save_model(load_model(OLD), file := tmp_path_factory.mktemp("model") / "model.hrml")
    return file


@pytest.mark.parametrize("name", ["auto", "hamming_knn", "tuned", "on_class_vocabularies"])
def test_a_migrated_model_saves_in_todays_format_with_the_same_answers(name, tmp_path):
    model = load_model(SAVED / f"{name}.hrml")
    save_model(model, file := tmp_path / "model.hrml")
    assert json.loads(members_of(file)["manifest.json"])["format"] == migrations.FORMAT
    assert b'"$part":"fine_knn"' not in members_of(file)["content.json"]
    assert load_model(file).predict(ROWS).equals(model.predict(ROWS))


def test_a_migrations_note_reaches_the_user_once(hrml_cli, monkeypatch, new):
    noting = Step("logistic_regression", lambda record: "Its answers may differ.")
    monkeypatch.setitem(migrations.STEPS, 1, [*migrations.STEPS[1], noting])
    for file, times in ((OLD, 1), (new, 0)):
        printed = hrml_cli("predict", file, SAVED / "synthetic_rows.csv", "-o", f"{times}.csv")
        assert printed.err.count("Its answers may differ.") == times
    with pytest.warns(UserWarning, match="Its answers may differ"):
        load_model(OLD)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda part: part.pop("weights_"), "'logistic_regression.weights_' is missing"),
        (lambda part: part.update(predict=1), "'logistic_regression.predict' is not declared"),
        (lambda part: part.update(n_features_in_="3"), "n_features_in_' should be a valid integer"),
        (lambda part: part.update(weights_=[1.0]), "should be a 2-dimensional floating array"),
        (
            lambda part: part.update(weights_=part["mean_"], mean_=part["weights_"]),
            "-dimensional floating array",
        ),
        (lambda part: part.update(mean_={"$objects": [1.0]}), "floating array"),
        (lambda part: part.update({"$part": "os:system"}), "the part 'os:system' is not declared"),
        (
            lambda part: [part.pop(name) for name in list(part) if name.endswith("_")],
            "'predictor.estimator' should be a whole estimator",
        ),
    ],
)
def test_a_wrong_field_is_named_before_anything_is_built(edit, message, new, tmp_path, monkeypatch):
    members = members_of(new)
    content = json.loads(members["content.json"])
    edit(content["folds"][-1]["estimator"])
    monkeypatch.setattr(objects, "resolve", lambda location: pytest.fail(f"built {location}"))
    with pytest.raises(HrmlError, match=f"is damaged.*{message}"):
        load_model(pack(tmp_path / "m.hrml", members | {"content.json": content}))


def test_a_well_typed_edit_is_refused_but_packing_again_is_not(new, tmp_path):
    members = members_of(new)
    load_model(pack(tmp_path / "m.hrml", members))
    edited = members["content.json"].replace(b'"Sales"', b'"Legal"')
    with pytest.raises(HrmlError, match="changed since it was saved"):
        load_model(pack(tmp_path / "m.hrml", members | {"content.json": edited}))


@pytest.mark.parametrize(
    ("stored_format", "content", "array", "message"),
    [
        (99, "{}", b"", "Upgrade hrml"),
        ("2", "{}", b"", "damaged"),
        (0, "{}", b"", "damaged"),
        (1, '{"part": "os:system", "state": {}}', b"", "not declared"),
        (1, '{"array": 0}', npy(np.array([{}], dtype=object)), "damaged"),
        (1, '{"array": 0}', npy(np.zeros(1)).replace(b"(1,), }   ", b"(9999,), }"), "size"),
        (1, '{"array": 0}', npy(np.zeros(1)), "should be a whole model"),
        (1, '[{"array": 0}, {"array": 0}]', npy(np.zeros(1)), r"model file\. Copy"),
        (1, "[" * 100 + "]" * 100, b"", "limit of 64 levels"),
        (2, "[" * 100_000 + "]" * 100_000, b"", "limit of 64 levels"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_other_files_are_refused(tmp_path, stored_format, content, array, message):
    members = {"manifest.json": {"format": stored_format}, "content.json": content}
    with pytest.raises(HrmlError, match=message):
        load_model(pack(tmp_path / "m.hrml", members | {"arrays/0.npy": array}))


def test_a_packing_that_cannot_be_bounded_is_refused(new, tmp_path):
    with pytest.raises(HrmlError, match="packed by another program"):
        load_model(pack(tmp_path / "m.hrml", members_of(new), zipfile.ZIP_BZIP2))


CAPPED = """
import resource, sys
from hrml import HrmlError, load_model
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 100_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for file in sys.argv[1:]:
    try:
        load_model(file)
    except HrmlError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_a_small_file_that_unpacks_to_a_large_one_is_refused_in_little_memory(tmp_path):
    files = [tmp_path / name for name in ("array", "content", "understated")]
    with zipfile.ZipFile(files[0], "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("manifest.json", '{"format": 1}')
        with archive.open("arrays/0.npy", "w") as member:
            for _ in range(320):
                member.write(bytes(1_000_000))
    packed = files[0].read_bytes().replace(b"arrays/0.npy", b"content.json")
    files[1].write_bytes(packed)
    sizes = [size.to_bytes(4, "little") for size in (320_000_000, 1000)]
    files[2].write_bytes(packed.replace(*sizes))
    ended = subprocess.run([sys.executable, "-c", CAPPED, *files], capture_output=True, text=True)
    array, content, understated = ended.stdout.splitlines()
    assert "would unpack to 320 MB, and the limit for a file of its size is 287 MB" in array
    assert "would unpack to 320 MB, and the limit for a file of its size is 19 MB" in content
    assert "is damaged" in understated


@cache
def undamaged_answers():
    return load_model(OLD).predict(ROWS)


def refused_or_unchanged(file):
    try:
        model = load_model(file)
    except HrmlError as error:
        assert "is damaged" in str(error) or "Upgrade hrml" in str(error)
    else:
        assert model.predict(ROWS).equals(undamaged_answers())


@pytest.mark.parametrize("seed", range(40))
def test_damaged_bytes_are_refused_or_harmless(tmp_path, new, seed):
    rng, content = np.random.default_rng(seed), bytearray((OLD, new)[seed % 2].read_bytes())
    place = rng.integers(len(content))
    content[place] ^= 1 << rng.integers(8)
    (tmp_path / "m.hrml").write_bytes(content[:place] if seed % 5 == 0 else content)
    refused_or_unchanged(tmp_path / "m.hrml")


ODD_VALUES = [None, True, -1, 10**30, 0.5, float("nan"), "", "x", [], [[]], {}, {"$tuple": 1}]
ODD_ARRAYS = [np.empty(0), np.array(1), np.eye(2), np.full(3, -9), np.zeros(2, "f8,f8")]


def places_in(node):
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from places_in(node[key])


def edited(members, rng):
    """One value removed, swapped or replaced, or one array; the zip itself stays sound."""
    name = rng.choice(["content.json"] * 6 + ["manifest.json", *rng.sample(list(members), 3)])
    if name.endswith(".npy"):
        return members | {name: npy(rng.choice(ODD_ARRAYS))}
    tree = json.loads(members[name])
    (node, key), (other, other_key) = rng.sample(list(places_in(tree)), 2)
    if rng.random() < 0.3:
        del node[key]
    else:
        node[key] = deepcopy(rng.choice([*ODD_VALUES, other[other_key]]))
    return members | {name: tree}


def test_edited_values_are_refused_or_harmless(tmp_path, new):
    members, rng = members_of(new), Random(0)
    for _ in range(60):
        refused_or_unchanged(pack(tmp_path / "m.hrml", edited(members, rng)))


def test_an_edited_format_1_file_is_refused_or_gives_answers(tmp_path):
    members, rng, refusals = members_of(OLD), Random(0), []
    for _ in range(30):
        try:
            model = load_model(pack(tmp_path / "m.hrml", edited(members, rng)))
        except HrmlError as error:
            refusals.append(str(error))
        else:
            assert len(model.predict(ROWS)) == len(ROWS)
    assert any("do not fit together" in message for message in refusals)


def test_a_format_1_tree_whose_root_is_outside_it_is_refused(tmp_path):
    members = members_of(SAVED / "decision_tree.hrml")
    state = json.loads(members["content.json"])["state"]["final"]["state"]["estimator"]["state"]
    members[f"arrays/{state['roots_']['array']}.npy"] = npy(np.array([-1]))
    with pytest.raises(HrmlError, match="do not fit together"):
        load_model(pack(tmp_path / "m.hrml", members))


def test_a_format_1_tree_with_a_cycle_is_refused(tmp_path):
    members = members_of(SAVED / "decision_tree.hrml")
    state = json.loads(members["content.json"])["state"]["final"]["state"]["estimator"]["state"]
    children = load_model(SAVED / "decision_tree.hrml").final.estimator.children_.copy()
    children[0] = 0
    members[f"arrays/{state['children_']['array']}.npy"] = npy(children)
    with pytest.raises(HrmlError, match="do not fit together"):
        load_model(pack(tmp_path / "m.hrml", members))


@pytest.mark.parametrize("shortened", ["titles", "levels"])
def test_a_format_1_coder_that_has_lost_a_title_is_refused(tmp_path, shortened):
    members = members_of(SAVED / "title_coder.hrml")
    content = json.loads(members["content.json"])
    lost = next(node[key] for node, key in places_in(content) if key == shortened)
    (lost[0] if shortened == "levels" else lost).pop()
    with pytest.raises(HrmlError, match="do not fit together"):
        load_model(pack(tmp_path / "m.hrml", members | {"content.json": content}))


def test_the_order_of_an_objects_attributes_does_not_change_the_file(new, tmp_path):
    model = load_model(new)
    estimator = model.final.estimator
    estimator.__dict__ = dict(reversed(vars(estimator).items()))
    save_model(model, file := tmp_path / "model.hrml")
    assert file.read_bytes() == new.read_bytes()
