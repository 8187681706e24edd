"""HR machine learning with scores that hold on people the model has not seen."""

from importlib import import_module
from typing import Any

from hrml.errors import HrmlError

__version__ = "0.1.0"

# Imported on first use, so that `hrml --help` does not wait for scikit-learn.
_EXPORTS = {
    "WASDClassifier": "hrml.models.wasd.classifier",
    "WASDMCClassifier": "hrml.models.wasdmc.classifier",
    "VocabularySimilarity": "hrml.models.wasdmc.vocabulary",
    "HopfieldClassifier": "hrml.models.logic.satra",
    "Exact3SATClassifier": "hrml.models.logic.exact",
    "BPSOSelector": "hrml.models.bpso.selector",
    "BPSOKNNClassifier": "hrml.models.bpso.classifiers",
    "BPSOTreeClassifier": "hrml.models.bpso.classifiers",
    "TunedClassifier": "hrml.models.bpso.tuning",
    "AdaptiveWASDClassifier": "hrml.models.adaptive.estimators",
    "AdaptiveWASDRegressor": "hrml.models.adaptive.estimators",
    "AutoClassifier": "hrml.models.auto.estimators",
    "AutoRegressor": "hrml.models.auto.estimators",
    "BoostingClassifier": "hrml.models.boosting.estimators",
    "BoostingRegressor": "hrml.models.boosting.estimators",
    "LinearRegressor": "hrml.models.baselines.linear",
    "MeanRegressor": "hrml.models.baselines.majority",
    "HazardModel": "hrml.models.hazard.estimators",
    "TitleCoder": "hrml.coding.classifier",
    "OccupationCoder": "hrml.coding.coder",
    "code_titles": "hrml.coding.coder",
    "code_file": "hrml.coding.file",
    "load_config": "hrml.config.load",
    "load_model": "hrml.storage.model_file",
    "read_table": "hrml.tables.read",
    "write_table": "hrml.tables.write",
    "train": "hrml.experiment.train",
    "predict_file": "hrml.experiment.predict",
    "what_if": "hrml.experiment.whatif",
}

__all__ = ["HrmlError", *_EXPORTS]


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'hrml' has no attribute {name!r}")
    return getattr(import_module(_EXPORTS[name]), name)
