"""Rosters: the export's day, what is no exit, and columns that froze at exit."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score

from hrml.config.roles import Roles
from hrml.datasets.dataset import Dataset
from hrml.errors import HrmlError
from hrml.prepare.histories import is_history, read_new_export

END = pd.Timestamp("2025-06-30")
HIRED, LEFT = "Hire Date", "Termination Date"


def years(amounts):
    return pd.to_timedelta(np.round(amounts * 365.25), unit="D")


def roster(people=3000, seed=0, effect=0.0):
    """Synthetic: twelve years of hires, whose exits depend on `effect` and nothing else."""
    rng = np.random.default_rng(seed)
    overtime, commute = rng.random(people) < 0.3, rng.normal(size=people)
    team = rng.integers(6, size=people)
    rate = 0.12 * np.exp(effect * (1.2 * overtime + 0.6 * commute + 0.3 * (team - 3)))
    hired = END - years(rng.uniform(0, 12, people))
    left = pd.Series(hired + years(rng.exponential(1 / rate).clip(0, 30)))
    return pd.DataFrame(
        {
            "Employee ID": [f"E{number:05}" for number in range(people)],
            "Team": np.array(list("ABCDEF"))[team],
            "Overtime": np.where(overtime, "Yes", "No"),
            "Commute": (20 + 5 * commute).round(1),
            HIRED: hired,
            LEFT: left.where(left <= END),
        }
    )


def with_frozen_columns(table, seed=0):
    rng, people = np.random.default_rng(seed + 100), len(table)
    stopped = table[LEFT].fillna(END)
    service = (stopped - table[HIRED]).dt.days / 365.25
    ago = (END - stopped).dt.days / 365.25
    return table.assign(
        **{
            "Tenure": service.round(1),
            "Months Here": (service * 12) // 1,
            "Band": pd.cut(service, [-1, 1, 3, 5, 10, 99], labels=list("vwxyz")).astype(str),
            "Age": (rng.uniform(20, 50, people) + service) // 1,
            "Courses": rng.poisson(3 * service),
            "Last Review": stopped - years(rng.uniform(0, 1, people) * service.clip(upper=1)),
            "Grade": rng.integers(1, 4, people) + rng.poisson(service / 4),
            "Pay by service": (rng.lognormal(10.5, 0.2, people) * 1.04**service).round(-2),
            "Pay by calendar": (rng.lognormal(10.5, 0.2, people) * 1.04**-ago).round(-2),
            "Hours This Year": (900 - 1800 * ago).clip(lower=0) * rng.uniform(0.8, 1.2, people),
            "Pulse Survey": pd.Series(rng.integers(1, 6, people)).where(ago < 3),
            "Manager": "M" + (rng.integers(20, size=people) + 4 * ago.astype(int)).astype(str),
            "Ever Promoted": np.where(rng.poisson(service / 5) > 0, "Yes", "No"),
        }
    )


def backtest_auc(data):
    scores = []
    for split in data.splits:
        known = data.known_on(split)
        past = known.take(np.flatnonzero(known.day <= data.horizon.after(known.day.max(), -1)))
        test = data.rows.take(split.test)
        y, truth = ((rows.y["event"] > 0) & (rows.y["time"] <= 1) for rows in (past, test))
        model = HistGradientBoostingClassifier(max_iter=15, max_depth=3, early_stopping=False)
        scores.append(roc_auc_score(truth, model.fit(past.X, y).predict_proba(test.X)[:, 1]))
    return np.mean(scores)


def said(data):
    return " ".join(finding.message for finding in data.findings)


def test_columns_that_froze_at_exit_give_no_score_on_noise(prepare):
    table = with_frozen_columns(roster())
    data = prepare(table, keep=["Age"])
    assert set(data.rows.X) == {"Team", "Overtime", "Commute", "Age", data.tenure}
    assert backtest_auc(data) == pytest.approx(0.5, abs=0.035)
    born = pd.Series(data.rows.day) - years(data.rows.X.Age)
    assert born.groupby(data.rows.person).std().max() < pd.Timedelta(days=1)


@pytest.mark.parametrize("seed", range(3))
def test_frozen_columns_are_found_where_only_recent_leavers_are_kept(seed, prepare):
    table = with_frozen_columns(roster(5000, seed), seed)
    data = prepare(table[~(table[LEFT] <= "2023-06-30")])
    assert set(data.rows.X) == {"Team", "Overtime", "Commute", "Pulse Survey", data.tenure}


def test_kept_frozen_columns_would_have_scored(prepare):
    data = prepare(with_frozen_columns(roster()), keep=["Tenure"])
    assert backtest_auc(data) > 0.8


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("since", ["2000-01-01", "2021-06-30"])
def test_true_causes_are_not_taken_for_frozen(seed, since, prepare):
    table = with_frozen_columns(roster(6000, seed, effect=1), seed)
    table["Intake Score"] = np.random.default_rng(9).normal(table[HIRED].dt.year, 3)
    data = prepare(table[~(table[LEFT] <= since)])
    assert {"Team", "Overtime", "Commute", "Intake Score"} <= set(data.rows.X)
    assert not {"Tenure", "Courses", "Band", "Last Review"} & set(data.rows.X)


def test_an_age_that_runs_to_the_export_for_everyone_is_recomputed_too(prepare):
    table = roster()
    table["Age"] = (END - table[HIRED]).dt.days / 365.25 + np.random.default_rng(1).uniform(
        20, 45, 3000
    )
    data = prepare(table, keep=["Age"])
    ago = (data.history.exported - pd.Series(data.rows.day)).dt.days / 365.25
    assert np.allclose(data.rows.X.Age, table.Age.to_numpy()[data.rows.source] - ago, atol=0.01)


def test_later_exit_dates_are_plans(prepare):
    table = roster()
    clean = prepare(table)
    planned = table[LEFT].isna() & (table.index % 6 == 0)
    table.loc[planned, LEFT] = END + years(np.linspace(0.03, 2, planned.sum()))
    table.loc[0, [HIRED, LEFT]] = pd.Timestamp("2029-01-01"), pd.NaT
    data = prepare(table)
    assert data.history.exported == clean.history.exported == END
    assert f"{planned[1:].sum()} exit dates lie after" in said(data)
    assert abs(len(data.current) - len(clean.current)) <= 1
    assert prepare(table, exported="2024-12-31").history.exported == pd.Timestamp("2024-12-31")


def test_exits_that_a_status_confirms_outlast_a_hiring_freeze(prepare):
    table = roster().query(f"`{HIRED}` < '2024-01-01'")
    table["Status"] = np.where(table[LEFT].isna(), "Active", "Terminated")
    assert abs(prepare(table, target="Status").history.exported - END).days < 10


def test_a_status_in_unknown_words_is_known_by_its_exit_dates(prepare):
    table = roster(600)
    status = np.select([table[LEFT].isna(), table.index % 3 == 0], ["Active", "Retired"], "T-99")
    data = prepare(
        table.assign(Status=status, **{"Report Date": END + years(0.1)}), target="Status"
    )
    assert np.count_nonzero(data.history.spells.kind) == table[LEFT].count()
    assert data.history.exported == END + years(0.1)


@pytest.mark.parametrize(
    ("rows", "roles", "message"),
    [
        (pd.DataFrame.dropna, {}, "list leavers alone"),
        (lambda table: table.head(6), {}, "at least 5 exits"),
        (pd.DataFrame.copy, {"exported": "2030-01-01"}, "nobody joins or leaves after 2025"),
        (pd.DataFrame.copy, {"as_of": "1990-01-01"}, "exits are known only from 2013"),
        (pd.DataFrame.copy, {"horizon": "20 years"}, "Shorten 'horizon'"),
        (pd.DataFrame.copy, {"hired": "Commute"}, "neither dates nor years"),
        (pd.DataFrame.copy, {"segments": [LEFT]}, "remove it from 'segments'"),
    ],
)
def test_a_mistake_gives_one_message(rows, roles, message, prepare):
    with pytest.raises(HrmlError, match=message):
        prepare(rows(roster(400)), **roles)


def test_dropped_dates_still_make_a_history(prepare):
    table = roster(400).assign(Left=lambda t: t[LEFT].notna())
    data = prepare(table, target="Left", drop=[HIRED, LEFT])
    assert list(data.rows.X) == ["Commute", "Overtime", "Team"]
    assert (data.rows.y == prepare(table).rows.y).all()


def test_years_that_show_only_survivors_are_not_learned_from(prepare):
    table = roster()
    data = prepare(table[~(table[LEFT] <= "2022-06-30")])
    assert "last exit is before 2022-06-30" in said(data)
    assert data.rows.day.min() == np.datetime64("2022-06-30")
    assert "survivors" not in said(prepare(table))
    table.loc[table[LEFT].isna() & (table.index % 3 == 0) & (table[HIRED] < "2025"), LEFT] = (
        "2025-03-31"
    )
    assert "survivors" not in said(prepare(table))


def test_transfers_second_posts_and_rehires_are_no_exits(prepare):
    table = roster().assign(Reason=lambda t: np.where(t[LEFT].notna(), "Resigned", None))
    clean = prepare(table)
    veterans = table[table[LEFT].isna() & (table[HIRED] < "2020")].index
    moved, second, rehired, long_gone = (veterans[start::9] for start in range(4))
    day = pd.Timestamp("2023-03-15")
    old_posts = table.loc[[*moved, *long_gone]].assign(
        **{LEFT: day, "Team": "Z", "Reason": "Resigned"}
    )
    second_posts = table.loc[second].assign(**{HIRED: day - years(1.0), LEFT: day, "Team": "Y"})
    table.loc[moved, HIRED] = day + pd.Timedelta(days=3)
    table.loc[long_gone, HIRED] = day + pd.Timedelta(days=300)
    table.loc[rehired, LEFT] = table.loc[rehired, HIRED] - pd.Timedelta(days=400)
    data = prepare(pd.concat([table, old_posts, second_posts]))
    assert np.count_nonzero(data.history.spells.kind) == np.count_nonzero(
        clean.history.spells.kind
    ) + len(long_gone)
    today, before = (each.typed.iloc[each.current].astype(str) for each in (data, clean))
    assert (
        today[["Employee ID", "Team"]].to_numpy().tolist()
        == before[["Employee ID", "Team"]].to_numpy().tolist()
    )


def test_a_leaver_who_never_started_is_not_taken_for_a_rehire(prepare):
    table = roster(600).assign(Status=lambda t: np.where(t[LEFT].isna(), "Active", "Terminated"))
    withdrew = table.index[table[LEFT].notna()][:20]
    table.loc[withdrew, LEFT] = table.loc[withdrew, HIRED] - pd.Timedelta(days=10)
    data = prepare(table)
    assert set(table.Status.iloc[data.rows.source[data.current]]) == {"Active"}
    assert "20 rows have a leaver's status but no exit date since the hire" in said(data)


def test_a_count_of_one_is_worded_as_one(prepare):
    table = roster(400)
    table.loc[0, "Employee ID"] = None
    assert "1 row has no ID and is left out." in said(prepare(table))


@pytest.mark.parametrize("open_end", [END, pd.Timestamp("2030-12-31")])
def test_one_end_date_for_all_who_stay_is_no_exit(open_end, prepare):
    table = roster(1500)
    data, clean = prepare(table.fillna({LEFT: open_end})), prepare(table)
    pd.testing.assert_frame_equal(data.history.spells, clean.history.spells)


def test_a_status_with_a_hire_year_and_a_stopped_tenure_is_a_history(prepare):
    table = roster()
    status = np.where(table[LEFT].isna(), "Active", "Terminated")
    coarse = table.drop(columns=[HIRED, LEFT]).assign(
        Status=status, **{"Hire Year": table[HIRED].dt.year}
    )
    stopped, running = (
        (end - table[HIRED]).dt.days // 365.25 for end in (table[LEFT].fillna(END), END)
    )
    data = prepare(coarse.assign(Tenure=stopped), target="Status")
    assert len(data.current) == table[LEFT].isna().sum()
    assert backtest_auc(data) == pytest.approx(0.5, abs=0.04)
    assert not is_history(Dataset(coarse.assign(Tenure=running), Roles(target="Status")))


def test_hire_dates_come_from_a_tenure_where_the_file_has_none(prepare):
    table = roster()
    tenure = (table[LEFT].fillna(END) - table[HIRED]).dt.days / 365.25
    data, clean = prepare(table.drop(columns=HIRED).assign(Tenure=tenure)), prepare(table)
    assert np.allclose(data.rows.X[data.tenure], clean.rows.X[clean.tenure])
    whole_years = prepare(table.drop(columns=HIRED).assign(Tenure=tenure // 1))
    assert backtest_auc(whole_years) == pytest.approx(0.5, abs=0.035)


def test_the_hire_date_is_told_from_a_birth_by_its_values(prepare):
    table = roster(400)
    born = table[HIRED] - years(np.random.default_rng(0).uniform(18, 50, 400))
    data = prepare(table.rename(columns={HIRED: "y", LEFT: "z"}).assign(x=born), target="z")
    assert data.layout.hired == "y"
    with pytest.raises(HrmlError, match="Name the column of hire dates under 'hired'"):
        prepare(table.drop(columns=HIRED), target=LEFT)


@pytest.mark.parametrize(("header", "units"), [("Tenure", 1), ("Months of Service", 12)])
def test_lengths_of_service_without_a_calendar_are_durations(header, units, prepare):
    table = roster(600)
    service = (table[LEFT].fillna(END) - table[HIRED]).dt.days / 365.25
    table = table.drop(columns=[HIRED, LEFT]).assign(
        **{header: service * units}, Left=table[LEFT].notna() * 1
    )
    assert not is_history(Dataset(table, Roles(target="Left")))
    for data in (
        prepare(table),
        prepare(table.rename(columns={"Left": "e"}), target="e", duration=header),
    ):
        assert np.allclose(data.rows.y["time"], service)
        assert (data.rows.y["event"] == table.Left).all()
        assert list(data.rows.X) == ["Team", "Overtime", "Commute"]
        assert list(data.current) == list(table.index[table.Left == 0])
    with pytest.raises(HrmlError, match="everyone in the file has left"):
        prepare(table[table.Left == 1], target="Left", duration=header)
    with pytest.raises(HrmlError, match=f"needs '{header}'"):
        read_new_export(data.layout, table.drop(columns=header))


def in_years(table, *columns):
    return table.assign(**{name: table[name].dt.year for name in columns}).rename(
        columns={name: name.replace("Date", "Year") for name in columns}
    )


@pytest.mark.parametrize("target", ["", "Termination Year", "Status"])
@pytest.mark.parametrize("columns", [(LEFT,), (HIRED, LEFT)])
def test_a_roster_in_years_is_tested_on_whole_years(columns, target, prepare):
    table = roster(effect=1)
    if target == "Status":
        table["Status"] = np.where(table[LEFT].isna(), "Active", "Terminated")
    rough = in_years(table, *columns)
    data, exact = prepare(rough, target=target), prepare(table, as_of="2023-12-31")
    assert abs(data.history.exported - END) < pd.Timedelta(days=32)
    assert [split.origin for split in data.splits] == [split.origin for split in exact.splits]
    assert data.rows.X.shape[1] == exact.rows.X.shape[1]
    for ours, theirs in zip(data.splits, exact.splits, strict=True):
        rows = data.rows.take(ours.test), exact.rows.take(theirs.test)
        left, truly = (r.source[(r.y["event"] > 0) & (r.y["time"] <= 1)] for r in rows)
        assert (len(rows[0]), set(left)) == (len(rows[1]), set(truly))
    assert set(data.rows.source[data.current]) == set(np.flatnonzero(table[LEFT].isna()))
    new = read_new_export(data.layout, rough)
    assert np.array_equal(new.rows.source[new.current], data.rows.source[data.current])
    assert set(pd.DatetimeIndex(np.delete(data.rows.day, data.current)).month) == {12}
    assert not data.rows.y["event"][data.rows.day >= np.datetime64("2024-12-31")].any()


def test_what_froze_is_found_in_a_roster_in_years(prepare):
    data = prepare(in_years(with_frozen_columns(roster()), HIRED, LEFT))
    assert set(data.rows.X) == {"Team", "Overtime", "Commute", data.tenure}
    assert backtest_auc(data) == pytest.approx(0.5, abs=0.035)


def test_exits_in_years_need_a_horizon_in_years(prepare):
    with pytest.raises(HrmlError, match="whole years"):
        prepare(in_years(roster(600), HIRED, LEFT), horizon="6 months")
