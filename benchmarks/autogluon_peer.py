"""Fits AutoGluon on a folder's `train.parquet`, and writes `answer.json` for its `test.parquet`.

AutoGluon needs older libraries than hrml, so this runs alone, in an environment of its own.
"""

import json
import logging
import sys
import tempfile
import time
import warnings
from pathlib import Path

import catboost  # noqa: F401  Imported here so that the clock does not count it.
import lightgbm  # noqa: F401
import pandas as pd
import xgboost  # noqa: F401
from autogluon.tabular import TabularPredictor

MEMBERS = ("GBM", "CAT", "XGB", "RF", "XT", "LR")


def main(folder: Path) -> None:
    train, test = (pd.read_parquet(folder / f"{name}.parquet") for name in ("train", "test"))
    with tempfile.TemporaryDirectory() as models:
        start = time.process_time()
        predictor = TabularPredictor(
            "outcome", eval_metric="roc_auc", path=models, verbosity=0
        ).fit(
            train,
            hyperparameters={member: {} for member in MEMBERS},
            num_bag_folds=5,
            num_cpus=1,
            # In this process, so that its clock counts all the work.
            ag_args_ensemble={"fold_fitting_strategy": "sequential_local"},
        )
        seconds = time.process_time() - start
        members = predictor.model_names()
        if len(members) <= len(MEMBERS):
            raise RuntimeError(f"Some of AutoGluon's models failed; it has only {members}.")
        chances = predictor.predict_proba(test)[True].tolist()
    (folder / "answer.json").write_text(json.dumps({"seconds": seconds, "chances": chances}))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.ERROR)
    main(Path(sys.argv[1]))
