import hrml
from hrml.config.schema import Config
from hrml.datasets.workforce import synthetic_workforce
from hrml.pipeline.model import Model


def test_a_run_explains_each_row_once_for_its_evidence_drivers_and_list(tmp_path, monkeypatch):
    explained, contributions = [], Model.contributions

    def counting(model, batch, predicted):
        explained.extend(batch.X.index)
        return contributions(model, batch, predicted)

    monkeypatch.setattr(Model, "contributions", counting)
    synthetic_workforce(200, 0).to_csv(tmp_path / "staff.csv", index=False)
    dataset = {"path": tmp_path / "staff.csv", "target": "Left"}
    hrml.train(Config(dataset=dataset, model="logistic_regression"), tmp_path / "run", jobs=1)
    assert sorted(explained) == list(range(200))
