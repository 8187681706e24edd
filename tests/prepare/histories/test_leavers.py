"""Exits that come in a file of their own."""

import numpy as np
import pandas as pd
import pytest

import hrml
from hrml.datasets.careers import DAY, ID, LEFT, REASON, as_roster
from hrml.datasets.catalogue import load_dataset
from hrml.errors import HrmlError
from hrml.prepare.histories import prepare_history


@pytest.mark.parametrize("shape", ["roster", "snapshots"])
def test_a_list_of_leavers_gives_the_main_table_its_exits(
    shape, monthly, active, prepare, hrml_cli
):
    roster = as_roster(monthly)["roster"]
    assert roster[ID].duplicated().any()
    leavers = roster.loc[roster[LEFT].notna(), [ID, LEFT, REASON]]
    leavers.assign(Rehirable=np.resize(["Y", "N"], len(leavers))).to_csv("leavers.csv", index=False)
    staff = roster.drop(columns=[LEFT, REASON]) if shape == "roster" else active
    staff.to_csv("staff.csv", index=False)
    hrml_cli("init", "leavers.csv", "staff.csv", "-o", "both.yaml")

    config = hrml.load_config("both.yaml", ["model=cox"])
    data = prepare_history(load_dataset(config.dataset))
    clean = prepare(roster if shape == "roster" else monthly)
    pd.testing.assert_frame_equal(data.history.spells, clean.history.spells, check_dtype=False)
    assert data.kinds == clean.kinds
    assert list(data.rows.X) == list(clean.rows.X)

    hrml.train(config, "run", jobs=1)
    hrml.predict_file("run/model.hrml", "staff.csv", "out.csv", join=["leavers.csv"])
    scored, ranked = (pd.read_csv(name).set_index(ID) for name in ("out.csv", "run/ranked.csv"))
    assert scored.probability.dropna().to_dict() == pytest.approx(ranked.probability.to_dict())


def test_the_end_dates_of_courses_are_no_exits(active, prepare):
    first = active.drop_duplicates(ID)
    ended = pd.to_datetime(first[DAY]) + pd.Timedelta(days=20)
    courses = first[[ID]].assign(**{"End Date": ended, "Mark": np.arange(len(first)) % 5})
    data = prepare(active, {"courses.csv": courses})
    pd.testing.assert_frame_equal(data.history.spells, prepare(active).history.spells)
    assert "Mark" in data.layout.columns


def test_a_roster_that_lacks_its_leavers_is_refused(monthly, prepare):
    roster = as_roster(monthly)["roster"]
    today = roster[roster[LEFT].isna()].drop(columns=[LEFT, REASON])
    with pytest.raises(HrmlError, match="lacks most of the leavers"):
        prepare(today, {"leavers.csv": roster.loc[roster[LEFT].notna(), [ID, LEFT]]})
