"""Snapshots as real systems export them, against the counts of the synthetic history behind them."""

import numpy as np
import pandas as pd
import pytest

from hrml.config.roles import Roles
from hrml.datasets.careers import DAY, HIRED, ID, LEFT, REASON, as_roster
from hrml.datasets.dataset import Dataset
from hrml.errors import HrmlError
from hrml.prepare.histories import is_history

END, ONE = pd.Timestamp("2025-12-31"), pd.Timedelta(days=1)


def said(data):
    return " ".join(finding.message for finding in data.findings)


def exits(data):
    return np.count_nonzero(data.history.spells.kind)


def staff(data):
    return set(data.typed[ID].iloc[data.current])


def outcomes(data):
    """For each origin, its staff and how many of them left within the horizon."""
    y = data.rows.y
    left = (y["event"] > 0) & (y["time"] <= data.horizon.years)
    return {split.origin: (len(split.test), left[split.test].sum()) for split in data.splits}


def test_the_rows_are_the_staff_of_each_day_and_what_became_of_them(monthly, whole):
    spells = as_roster(monthly)["roster"]
    assert len(whole.splits) == 3
    for origin, found in outcomes(whole).items():
        employed = spells[(spells[HIRED] <= origin) & ~(spells[LEFT] <= origin)]
        assert found == (len(employed), (employed[LEFT] <= origin + pd.DateOffset(years=1)).sum())
    assert staff(whole) == set(spells.loc[spells[LEFT].isna(), ID])
    assert exits(whole) == spells[LEFT].count()
    assert whole.kinds == ["dismissed", "resigned", "retired"]
    source = monthly.iloc[whole.rows.source]
    assert (source[DAY].to_numpy() == whole.rows.day).all()
    assert (source["Salary"].to_numpy() == whole.rows.X["Salary"]).all()
    service = (source[DAY] - source[HIRED]).dt.days.to_numpy() / 365.25
    assert np.allclose(whole.rows.X[whole.tenure], service)


def test_age_is_there_for_retirement_alone(monthly, whole, prepare):
    assert (whole.age, whole.kinds[whole.retirement - 1]) == ("years since Birth Date", "retired")
    assert "Gender" not in whole.rows.X
    assert set(whole.protected["Birth Date"]) >= {"under 30", "50 and over"}
    kept = prepare(monthly, keep=["Birth Date"])
    assert kept.age is None
    assert whole.age in kept.rows.X
    assert whole.age not in prepare(monthly.drop(columns=REASON)).rows.X


def with_status(table, here="Active", gone="Terminated"):
    status = np.where(table[LEFT].isna(), here, gone)
    return table.drop(columns=[LEFT, REASON]).assign(Status=status)


def leavers_stay_listed(table):
    leavers = table[table[LEFT].notna()].drop(columns=DAY).assign(since=table[DAY])
    later = leavers.merge(table[[DAY]].drop_duplicates(), how="cross").query(f"`{DAY}` > since")
    listed = pd.concat([table, later.drop(columns="since")])
    return listed.drop_duplicates([ID, DAY])


def back_filled(table, blank=pd.NaT):
    last = table.groupby([ID, HIRED], observed=True)
    return table.assign(
        **{LEFT: last[LEFT].transform("last").fillna(blank), REASON: last[REASON].transform("last")}
    )


def dated_the_first(table):
    return table.assign(**{DAY: table[DAY].dt.to_period("M").dt.start_time})


def in_two_columns(table):
    return table.drop(columns=DAY).assign(Year=table[DAY].dt.year, Month=table[DAY].dt.month)


def exits_on_their_own_dates(table):
    return table.assign(**{DAY: table[LEFT].fillna(table[DAY])})


EXPORTS = {
    "no exit columns": lambda t: t[t[LEFT].isna()].drop(columns=[LEFT, REASON]),
    "a status": with_status,
    "a status in codes": lambda t: with_status(t, "P1", "X9").rename(columns={"Status": "zz"}),
    "a status copied back": lambda t: with_status(back_filled(t)[t[LEFT].isna()]),
    "leavers stay listed": leavers_stay_listed,
    "leavers stay listed, by status": lambda t: with_status(leavers_stay_listed(t)),
    "exits copied back": back_filled,
    "1900 for no exit": lambda t: back_filled(t, pd.Timestamp("1900-01-01")),
    "exits copied back, no last row": lambda t: back_filled(t)[t[LEFT].isna()],
    "exits on their own dates": exits_on_their_own_dates,
    "dated the 1st": dated_the_first,
    "month labels": lambda t: t.assign(**{DAY: t[DAY].dt.strftime("%b-%y")}),
    "month numbers": lambda t: t.assign(**{DAY: t[DAY].dt.year * 100 + t[DAY].dt.month}),
    "year and month columns": in_two_columns,
    "last Fridays": lambda t: with_status(t).assign(**{DAY: t[DAY] - (t[DAY].dt.day_of_week - 4) % 7 * ONE}),
    "shuffled, with repeats": lambda t: pd.concat([t, t.iloc[::7]]).sample(frac=1, random_state=0),
    "months missing": lambda t: t[~t[DAY].dt.month.isin([2, 7, 8])],
    "no known language": lambda t: t.rename(columns={DAY: "a", HIRED: "b", LEFT: "c", REASON: "d"}),
}  # fmt: skip


@pytest.mark.parametrize("export", EXPORTS)
def test_any_way_of_writing_the_same_history_gives_the_same_staff_and_exits(
    export, monthly, whole, prepare
):
    data = prepare(EXPORTS[export](monthly))
    assert staff(data) == staff(whole)
    assert list(outcomes(data).values()) == list(outcomes(whole).values())
    assert data.rows.X.shape[1] in (whole.rows.X.shape[1], whole.rows.X.shape[1] - 1)


@pytest.mark.parametrize(
    "label",
    [
        lambda day: f"{day.year}-Q{day.quarter}",
        lambda day: f"Q{day.quarter} {day.year}",
        lambda day: f"FY{day:%y}" if day.month == 12 else None,
        lambda day: f"{day.year - 1}-{day:%y}" if day.month == 12 else None,
        lambda day: day.year if day.month == 12 else None,
    ],
)
def test_periods_may_be_labels(label, active, whole, prepare):
    table = active[active[DAY].dt.is_quarter_end]
    table = table.assign(**{DAY: table[DAY].map({day: label(day) for day in set(table[DAY])})})
    data = prepare(table.dropna(subset=DAY).rename(columns={DAY: "When"}))
    assert data.history.exported == END
    assert outcomes(data) == outcomes(whole)


def test_a_last_export_out_of_the_yearly_cycle_leaves_the_origins_on_it(active, prepare):
    table = active[active[DAY].dt.month.eq(12) & active[DAY].lt(END) | active[DAY].eq("2025-05-31")]
    data = prepare(table.replace({DAY: {pd.Timestamp("2025-05-31"): pd.Timestamp("2025-06-12")}}))
    assert [f"{split.origin:%y-%m-%d}" for split in data.splits] == ["22-12-31", "23-12-31"]
    assert data.history.exported == pd.Timestamp("2025-06-12")


def test_a_year_s_list_is_dated_by_its_hires(active, prepare):
    october = active[active[DAY].dt.month == 10]
    data = prepare(october.drop(columns=DAY).assign(Year=october[DAY].dt.year))
    assert data.history.exported == pd.Timestamp("2025-10-31")


def test_without_hire_dates_service_runs_from_the_first_appearance(active, whole, prepare):
    data = prepare(active.drop(columns=HIRED))
    assert staff(data) == staff(whole)
    service = data.rows.X[data.tenure]
    first = active.groupby(ID, observed=True)[DAY].min()[data.typed[ID]].to_numpy()
    assert (service.isna() == (first == active[DAY].min())).all()
    assert np.allclose(
        service.dropna(), ((data.rows.day - first) / pd.Timedelta(days=365.25))[service.notna()]
    )


def test_a_log_of_changes_is_no_list_of_staff(monthly, whole, prepare):
    watched = monthly.sort_values([ID, DAY]).drop(columns=DAY).astype(str).fillna("")
    log = monthly[(watched != watched.shift()).any(axis=1).sort_index()]
    data = prepare(exits_on_their_own_dates(log).rename(columns={DAY: "Effective Date"}))
    assert "log of changes" in said(data)
    assert staff(data) == staff(whole)
    assert outcomes(data) == outcomes(whole)


def test_a_short_absence_is_no_exit(active, prepare):
    stayers = active.groupby(ID, observed=True).size().nlargest(20).index
    away = active[ID].isin(stayers) & active[DAY].between("2023-11-01", "2024-03-01")
    before, after = prepare(active), prepare(active[~away])
    assert exits(after) == exits(before)
    origin = after.splits[1]
    assert len(origin.test) == len(before.splits[1].test) - 20
    # On that day nobody could know that they would be back.
    gone = [
        set(rows.person[rows.y["event"] > 0])
        for rows in (after.known_on(origin), before.known_on(before.splits[1]))
    ]
    assert len(gone[0] - gone[1]) == 20


def test_an_exit_after_an_absence_keeps_its_date(monthly, whole, prepare):
    leavers = monthly[(monthly[LEFT] - monthly[HIRED]).dt.days > 400].iloc[20::15]
    leaving = monthly[ID].map(leavers.set_index(ID)[LEFT].groupby(level=0, observed=True).first())
    away = (leaving.astype("datetime64[s]") - monthly[DAY]).dt.days.between(1, 150)
    data = prepare(monthly[~away | monthly[LEFT].notna()])
    assert away.sum() > 30
    pd.testing.assert_frame_equal(data.history.spells, whole.history.spells)


def test_a_flag_that_looks_ahead_does_not_end_the_row_s_own_period(active, prepare):
    yearly = active[active[DAY].dt.month == 12]
    is_last = ~yearly.duplicated([ID, HIRED], keep="last") & (yearly[DAY] < END)
    data = prepare(yearly.assign(Left=is_last * 1), target="Left")
    assert outcomes(data) == outcomes(prepare(yearly))


def test_exit_rows_after_the_last_snapshot_neither_make_a_snapshot_nor_stay_ranked(
    monthly, whole, prepare
):
    late = monthly[(monthly[DAY] == END) & monthly[LEFT].isna()].head(4)
    late = late.assign(
        **dict.fromkeys([DAY, LEFT], pd.Timestamp("2026-01-15")), Status="Terminated"
    )
    data = prepare(pd.concat([monthly.assign(Status=with_status(monthly).Status), late]))
    assert data.history.exported == END
    assert staff(data) == staff(whole) - set(late[ID])


@pytest.mark.parametrize("months", [1, 12])
@pytest.mark.parametrize(
    "lost", [lambda t: t.Department == "Finance", lambda t: t[ID].cat.codes % 2 == 0]
)
def test_a_change_of_coverage_censors(lost, months, active, prepare):
    active = active[active[DAY].dt.month % months == 0]
    before = prepare(active)
    data = prepare(active[~(lost(active) & (active[DAY] > "2024-01-31"))])
    assert "change in what the export covers" in said(data)
    for origin, (people, left) in outcomes(data).items():
        assert left / people < 1.3 * np.divide(*outcomes(before)[origin][::-1])
    rates = [
        exits(each) / (each.history.spells.end - each.history.spells.entry).dt.days.sum()
        for each in (data, before)
    ]
    assert rates[0] == pytest.approx(rates[1], rel=0.15)


def test_a_closure_with_exit_dates_is_still_exits(monthly, whole, prepare):
    closed = monthly.Department == "Finance"
    last = closed & (monthly[DAY] == "2024-06-30") & monthly[LEFT].isna()
    monthly.loc[last, LEFT] = pd.Timestamp("2024-06-15")
    data = prepare(monthly[~(closed & (monthly[DAY] > "2024-06-30"))])
    assert "export covers" not in said(data)
    assert exits(data) > exits(whole) + last.sum() / 2


def test_one_truncated_export_is_no_wave_of_exits(active, prepare):
    cut = (active[DAY] == "2024-05-31") & (active[ID].cat.codes % 5 < 2)
    assert exits(prepare(active[~cut])) == pytest.approx(exits(prepare(active)), abs=8)


@pytest.mark.parametrize("has_exit_dates", [False, True])
def test_a_partial_last_list_is_no_wave_of_exits(has_exit_dates, monthly, active, prepare):
    table = monthly if has_exit_dates else active
    cut = (table[DAY] == END) & (table[ID].cat.codes % 5 == 0)
    data, clean = prepare(table[~cut]), prepare(table)
    assert "taken to be partial" in said(data)
    assert "taken to be partial" not in said(clean)
    assert exits(clean) - 10 <= exits(data) <= exits(clean)
    assert staff(data) == staff(clean) - set(table.loc[cut, ID])


def test_today_s_staff_after_lists_of_everyone_paid_do_not_double_a_year_s_exits(prepare):
    rng, people = np.random.default_rng(0), 6000
    first = rng.integers(2005, 2025, people)
    last = first + rng.geometric(0.1, people) - 1
    year, person = (grid.ravel() for grid in np.mgrid[2018:2025, :people])
    paid = pd.DataFrame({ID: person, "Year": year, "Team": np.array(list("ABC"))[person % 3]})
    paid = paid[(first[person] <= year) & (year <= last[person])]
    gone_by_the_export = (paid.Year == 2024) & (last[paid[ID]] == 2024)
    data, clean = (prepare(t, covers="period") for t in (paid[~gone_by_the_export], paid))
    assert data.history.followed_until == pd.Timestamp("2022-12-31")
    assert outcomes(data).items() < outcomes(clean).items()
    assert len(data.current) == np.sum(last > 2024)


def test_a_list_of_everyone_paid_in_a_year_dates_the_exit_in_the_last_row(active, prepare):
    years = active.assign(Year=active[DAY].dt.year, Salary=active.Salary + 9 * active[DAY].dt.year)
    paid = years[years.Year > 2021].drop_duplicates([ID, "Year"], keep="last")
    part = paid[DAY].dt.month / 12
    data = prepare(paid.assign(Salary=paid.Salary * part).drop(columns=DAY))
    assert data.layout.covers == "period"
    assert not data.rows.y["time"][data.rows.day >= data.history.followed_until].any()
    assert data.history.followed_until == pd.Timestamp("2024-12-31")
    assert staff(data) == set(paid.loc[paid.Year == 2025, ID])
    past = np.concatenate([split.test for split in data.splits])
    assert (part.to_numpy()[data.rows.source[past]] == 1).mean() > 0.98
    year_ends = years[years[DAY].dt.month == 12].drop(columns=DAY)
    assert prepare(year_ends).layout.covers == "period_end"


def test_a_quarter_s_rating_is_known_only_at_the_quarter_s_end(monthly, prepare):
    quarter = monthly[DAY].dt.year * 4 + monthly[DAY].dt.quarter
    table = dated_the_first(monthly.assign(Rating=quarter + monthly[ID].cat.codes % 7 / 10))
    data = prepare(table, horizon="1 month")
    day = pd.DatetimeIndex(data.rows.day)
    known = data.rows.X.Rating.notna().to_numpy()
    behind = (day.year * 4 + day.month // 3 - data.rows.X.Rating // 1)[known]
    assert behind.min() == behind.quantile(0.99) == 0
    assert known.mean() > 0.9


@pytest.mark.parametrize(
    ("months", "horizon"), [(49, "12 months"), (24, "6 months"), (12, "3 months"), (5, "1 month")]
)
def test_the_horizon_is_shorter_where_the_history_is(months, horizon, monthly, prepare):
    assert (
        str(prepare(monthly[monthly[DAY] > END - pd.offsets.MonthEnd(months)]).horizon) == horizon
    )


def test_two_snapshots_describe_the_past_only(active, prepare):
    table = active[active[DAY].isin([END, END - pd.DateOffset(years=1)])]
    data = prepare(table)
    assert "describes the past only" in said(data)
    assert [split.origin for split in data.splits] == [None] * 5
    for train, test in data.splits:
        assert not set(data.rows.person[train]) & set(data.rows.person[test])
        assert (data.rows.day[test] < END).all()
    with pytest.raises(HrmlError, match="nobody can be seen to leave within 3 months"):
        prepare(table, horizon="3 months")


def test_as_of_is_the_last_origin(monthly, prepare):
    data = prepare(monthly, as_of="2024-06-30", horizon="6 months")
    assert [f"{split.origin:%y-%m-%d}" for split in data.splits][-2:] == ["23-12-31", "24-06-30"]
    assert (data.rows.day[data.current] == END).all()
    assert "the last origin is 2024-12-31 instead" in said(prepare(monthly, as_of="2025-06-30"))


def test_a_later_export_day_does_not_pass_for_a_time_without_exits(active, whole, prepare):
    data = prepare(active, exported="2026-06-30")
    assert outcomes(data) == outcomes(whole)
    assert data.rows.y["time"][data.rows.day == END].max() == 0


def test_kinds_map_reasons_and_positive_ranks_by_one(monthly, prepare):
    data = prepare(monthly, kinds={"chose": ["Resigned", "retired"]}, positive="chose")
    assert (data.kinds, data.positive, data.age) == (["chose", "dismissed"], 1, None)
    assert prepare(monthly, positive="Resignation").positive == 2
    with pytest.raises(HrmlError, match="'promoted' is not a kind of exit"):
        prepare(monthly, positive="promoted")
    with pytest.raises(HrmlError, match="no exit has any of the reasons listed for 'sacked'"):
        prepare(monthly, kinds={"sacked": ["dismisssed"]})


@pytest.mark.parametrize("target", ["Rating", "Overtime", "Salary"])
def test_a_dated_table_with_another_target_is_no_history_of_exits(target, monthly):
    assert not is_history(Dataset(monthly, Roles(target=target, time=DAY)))
