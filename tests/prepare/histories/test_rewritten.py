"""Side tables, logs and durations whose cells were written with hindsight."""

import numpy as np
import pandas as pd
import pytest

from hrml.datasets.dataset import SideTable
from hrml.prepare.histories import read_new_export
from tests.prepare.histories.test_rosters import (
    END,
    HIRED,
    LEFT,
    roster,
    said,
    with_frozen_columns,
    years,
)

ID, FROM = "Employee ID", "Valid From"
PLAIN = {"Team", "Overtime", "Commute", f"years since {HIRED}"}


@pytest.fixture(scope="module")
def staff():
    return roster(1500, effect=0.5)


@pytest.fixture(scope="module")
def pay(staff):
    """Synthetic: a row at each hire, and one for each rise, which comes at random."""
    rng, most = np.random.default_rng(1), 12
    waits = rng.exponential(1.5, (len(staff), most)) + 0.01
    rows = staff.loc[staff.index.repeat(most)].reset_index(drop=True)
    rows[FROM] = rows[HIRED] + years((waits.cumsum(axis=1) - waits[:, :1]).ravel())
    rows["Salary"] = rng.lognormal(10.5, 0.2, len(rows)).round(-2)
    return rows.loc[rows[FROM] < rows[LEFT].fillna(END), [ID, FROM, "Salary"]]


def closed(pay, staff):
    stopped = pay[ID].map(staff.set_index(ID)[LEFT])
    ends = pay.groupby(ID)[FROM].shift(-1).fillna(stopped)
    return pay.assign(
        **{
            "Valid To": ends,
            "Latest": np.where(pay.duplicated(ID, keep="last"), "N", "Y"),
            "Days In Step": (ends.fillna(END) - pay[FROM]).dt.days,
            "Payroll Group": np.where(stopped.isna(), "Monthly", "Archive"),
        }
    )


@pytest.mark.parametrize("purged_until", ["2022-01-01", END])
def test_a_side_table_without_former_staff_is_left_out(purged_until, staff, pay, prepare):
    purged = staff.loc[staff[LEFT] <= purged_until, ID]
    data = prepare(staff, {"pay.csv": pay[~pay[ID].isin(purged)]})
    assert set(data.rows.X) == PLAIN
    assert "pay.csv lacks former staff" in said(data)


def test_a_side_table_of_latest_rows_is_left_out(staff, pay, prepare):
    data = prepare(staff, {"pay.csv": pay.drop_duplicates(ID, keep="last")})
    assert set(data.rows.X) == PLAIN
    assert "only each person's latest row" in said(data)


def test_a_late_start_and_a_survey_that_leavers_skip_are_no_hindsight(staff, pay, prepare):
    day, rng = pd.Timestamp("2022-03-01"), np.random.default_rng(2)
    answers = rng.random(len(staff)) < np.where(staff[LEFT] < day + years(1.0), 0.5, 0.75)
    asked = staff[(staff[HIRED] < day) & ~(staff[LEFT] < day) & answers]
    survey = asked[[ID]].assign(Date=day, Mood=rng.integers(1, 6, len(asked)))
    pay = pay[pay[FROM] > "2020"].assign(Paid=lambda t: np.where(t[ID].str[-1] < "5", "a", "b"))
    data = prepare(staff, {"pay.csv": pay, "survey.csv": survey})
    assert set(data.rows.X) == PLAIN | {"Salary", "Paid", "Mood"}


def test_cells_written_when_a_later_row_came_are_left_out(staff, pay, prepare):
    rows, clean = closed(pay, staff), prepare(staff, {"pay.csv": pay})
    rows = rows[["Valid To", *rows.columns.drop("Valid To")]].fillna({"Valid To": END})
    for data in (prepare(staff, {"pay.csv": rows}), prepare(rows.merge(staff))):
        pd.testing.assert_frame_equal(data.rows.X, clean.rows.X)


def test_a_side_table_may_repeat_the_main_table_s_dates(staff, pay, prepare):
    data = prepare(staff, {"pay.csv": pay.merge(staff[[ID, HIRED, LEFT]])})
    pd.testing.assert_frame_equal(data.rows.X, prepare(staff, {"pay.csv": pay}).rows.X)


def test_a_side_table_s_period_is_known_at_its_end(staff, prepare):
    starts = pd.DataFrame({"Period Start": pd.date_range("2020-01-01", "2025-01-01", freq="YS")})
    hours = staff.merge(starts, how="cross")
    hours = hours[(hours[HIRED] < hours["Period Start"]) & ~(hours[LEFT] < hours["Period Start"])]
    hours["Period End"] = hours["Period Start"] + pd.offsets.YearEnd()
    worked = hours[[LEFT, "Period End"]].min(axis=1) - hours["Period Start"]
    hours["Days Worked"] = worked.dt.days - hours.index % 30
    data = prepare(staff, {"hours.csv": hours[[ID, "Period Start", "Period End", "Days Worked"]]})
    assert data.rows.X["Days Worked"].min() > 330


def test_a_side_table_is_not_dated_by_an_earlier_event_that_it_mentions(staff, pay, prepare):
    before = pay.groupby(ID)[FROM].shift().fillna(pay[FROM] - years(1.0))
    table = pay.assign(Previous=before)[[ID, "Previous", FROM, "Salary"]]
    data, clean = (prepare(staff, {"pay.csv": rows}) for rows in (table, pay))
    pd.testing.assert_series_equal(data.rows.X.Salary, clean.rows.X.Salary)


def test_today_s_values_copied_onto_all_snapshots_are_left_out(prepare):
    table = with_frozen_columns(roster(3000, effect=0.5))
    table = table.drop(columns=["Age", "Hours This Year", "Pulse Survey"])
    snapshots = pd.concat(
        table[(table[HIRED] <= day) & ~(table[LEFT] <= day)].assign(Snapshot=day)
        for day in pd.date_range("2019-06-30", END, freq="2QE")
    )
    assert set(prepare(snapshots.drop(columns=LEFT)).rows.X) == PLAIN


@pytest.mark.parametrize("has_service", [True, False])
def test_they_are_found_without_hire_dates_too(has_service, prepare):
    table = with_frozen_columns(roster(3000))[[ID, "Team", "Courses", HIRED, LEFT]]
    snapshots = pd.concat(
        table[(table[HIRED] <= day) & ~(table[LEFT] <= day)].assign(Snapshot=day)
        for day in pd.date_range("2019-06-30", END, freq="2QE")
    )
    if has_service:
        snapshots["Tenure"] = ((snapshots.Snapshot - snapshots[HIRED]).dt.days / 365.25).round(1)
    features = set(prepare(snapshots.drop(columns=[HIRED, LEFT])).rows.X)
    assert features == {"Team", "Tenure" if has_service else "years since first appearance"}


def test_a_log_of_hires_and_terminations_gives_the_roster_s_exits(staff, prepare):
    events = pd.concat(
        staff[[ID, "Team"]].assign(Date=staff[column], Action=action).dropna()
        for column, action in ((HIRED, "Hire"), (LEFT, "Termination"))
    )
    lasted = staff[LEFT] > staff[HIRED]
    spells = prepare(events).history.spells
    assert np.count_nonzero(spells.kind) == lasted.sum()
    assert spells.current.sum() == staff[LEFT].isna().sum()


def test_today_s_staff_keep_the_past_that_their_side_tables_give(staff, pay, prepare):
    data = prepare(staff, {"pay.csv": pay})
    today = staff[staff[LEFT].isna()].drop(columns=LEFT)
    new = read_new_export(data.layout, today, sides=(SideTable("pay.csv", pay),))
    theirs = np.isin(data.rows.person, data.rows.person[data.current])
    pd.testing.assert_frame_equal(new.rows.X, data.rows.X[theirs].reset_index(drop=True))


def durations(staff):
    service = (staff[LEFT].fillna(END) - staff[HIRED]).dt.days / 365.25
    return staff.drop(columns=[HIRED, LEFT]).assign(Tenure=service, Left=staff[LEFT].notna() * 1)


def test_what_grew_with_a_duration_is_left_out_and_its_causes_are_kept(staff, prepare):
    table, rng = durations(staff), np.random.default_rng(3)
    table["Courses"] = rng.poisson(table.Tenure)
    table["Years In Role"] = (table.Tenure * rng.random(len(table))).round()
    table["Promoted"] = np.where(rng.poisson(table.Tenure / 5) > 0, "Yes", "No")
    assert list(prepare(table).rows.X) == ["Team", "Overtime", "Commute"]
    assert "Courses" in prepare(table, keep=["Courses"]).rows.X


def test_an_age_at_the_end_of_a_duration_becomes_the_age_at_hire(staff, prepare):
    table, at_hire = durations(staff), np.random.default_rng(4).integers(20, 45, len(staff))
    table["Age"] = (at_hire + table.Tenure).round()
    data = prepare(table, keep=["Age"])
    assert (data.rows.X["Age at hire"] == at_hire).mean() > 0.99
    pd.testing.assert_frame_equal(read_new_export(data.layout, table).rows.X, data.rows.X)
    assert "Age" in prepare(table.assign(Age=at_hire), keep=["Age"]).rows.X


def test_an_age_at_hire_stays_so_though_the_young_leave_sooner(prepare):
    staff = roster(3000, effect=1)
    table = durations(staff).drop(columns="Commute").assign(Age=(70 - 1.5 * staff.Commute).round())
    assert prepare(table, keep=["Age"]).rows.X.Age.tolist() == table.Age.tolist()


def test_a_side_table_of_a_group_that_leaves_more_is_kept(prepare):
    staff = roster(3000, effect=1)
    tested = staff[staff.Overtime.eq("Yes") | staff.Team.isin(["E", "F"])]
    scores = tested[[ID]].assign(Date=tested[HIRED], Score=tested.index % 7)
    assert "Score" in prepare(staff, {"intake.csv": scores}).rows.X


@pytest.mark.parametrize("seed", range(3))
def test_true_causes_are_kept_in_a_side_table_that_starts_late(seed, prepare):
    staff, causes = roster(5000, seed, effect=1.5), ["Team", "Overtime", "Commute"]
    yearly = pd.concat(
        staff[(staff[HIRED] < day) & ~(staff[LEFT] < day)].assign(Date=day)
        for day in pd.date_range("2021-01-01", END, freq="YS")
    )
    data = prepare(staff.drop(columns=causes), {"census.csv": yearly[[ID, "Date", *causes]]})
    assert set(data.rows.X) == PLAIN


def test_a_state_that_everyone_reaches_does_not_mark_the_latest_row(staff, prepare):
    rows = pd.concat(
        staff.assign(Date=staff[HIRED] + years(after), Contract=state)
        for after, state in ((0.0, "Probation"), (0.5, "Permanent"))
    )
    rows = rows.loc[rows.Date < rows[LEFT].fillna(END), [ID, "Date", "Contract"]]
    assert "Contract" in prepare(staff, {"contracts.csv": rows}).rows.X


def test_a_side_table_is_not_dated_by_the_next_review(staff, pay, prepare):
    table = pay.assign(**{"Next Review": pay[FROM] + years(1.0)})
    data, clean = (prepare(staff, {"pay.csv": rows}) for rows in (table, pay))
    pd.testing.assert_series_equal(data.rows.X.Salary, clean.rows.X.Salary)
