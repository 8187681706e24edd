from hrml.config.schema import Config
from hrml.experiment.manifest import changes, fingerprint, manifest_of


def test_renaming_a_folder_that_dates_a_file_changes_the_data(tmp_path):
    for quarter in ("2024-Q1", "2024-Q2"):
        (tmp_path / quarter).mkdir()
        (tmp_path / quarter / "staff.csv").write_text("id,pay\n1,2\n")
    config = Config.model_validate({"dataset": {"path": tmp_path / "*/staff.csv"}})
    before = manifest_of(config)
    assert changes(before, manifest_of(config)) == []
    (tmp_path / "2024-Q2").rename(tmp_path / "2024-Q3")
    after = manifest_of(config)
    assert changes(before, after) == ["the data"]
    assert fingerprint(before) != fingerprint(after)
    del before["folder_dates"]
    assert changes(before, after) == []
