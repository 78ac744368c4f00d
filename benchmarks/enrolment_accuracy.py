"""Enrolment forecasts against real outcomes.

python -m benchmarks.enrolment_accuracy --data FOLDER

Each year from 2020 to 2023 is forecast from the years since 2019 by the `forecast_enrolment`
command.
"""

import argparse
import json
from pathlib import Path

import pandas as pd

from benchmarks import harness
from students.names import tidy

FIRST_YEAR = 2019  # 2018 was coded differently
TEST_YEARS = range(2020, 2024)
LARGE = 30  # admitted candidates


def forecast_year(rows: pd.DataFrame, year: int) -> pd.DataFrame:
    """A row for each institution, and one named "" for the total."""
    folder = harness.scratch_folder()
    new, last = rows[rows.year == year], rows[rows.year == year - 1]
    rows[rows.year.between(FIRST_YEAR, year - 1)].to_csv(folder / "past.csv", index=False)
    new.drop(columns="enrolled").to_csv(folder / "new.csv", index=False)
    options = ("--outcome", "enrolled", "--year", "year", "--by", "institution")
    run = harness.manage(
        "forecast_enrolment",
        folder / "past.csv",
        folder / "new.csv",
        *options,
        SITU_DATA_DIR=str(folder),
    )
    answer = json.loads(run.output)
    table = pd.DataFrame([*answer["groups"], answer | {"name": ""}]).set_index("name")[
        ["admitted", "expected", "low", "high"]
    ]
    table["enrolled"] = new.enrolled.groupby(new.institution.map(tidy)).sum()
    table.loc["", "enrolled"] = new.enrolled.sum()
    if table.enrolled.isna().any():
        raise SystemExit("The command named an institution that the file does not have.")
    rates = (
        last.enrolled.groupby(last.institution.map(tidy))
        .mean()
        .reindex(table.index)
        .fillna(last.enrolled.mean())
    )
    print(
        f"{year}: {answer['expected']:.0f} ({answer['low']}-{answer['high']}) by "
        f"{answer['method']}; "
        f"{new.enrolled.sum()} of {len(new)} enrolled; {run.seconds:.1f} s, {run.peak_mib:.0f} MiB"
    )
    return table.assign(year=year, last_rate=rates * table.admitted)


def error(table: pd.DataFrame, forecast: str, of: str) -> float:
    """The misses as a percentage of the column `of`, averaged over the years."""
    misses = (table[forecast] - table.enrolled).abs()
    return float(100 * (misses.groupby(table.year).sum() / table.groupby("year")[of].sum()).mean())


def held(table: pd.DataFrame) -> str:
    inside = table.enrolled.between(table.low, table.high)
    return f"{inside.sum()} of {len(table)} ({inside.mean():.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help="the folder of admitted_2018_2023.csv"
    )
    rows = pd.read_csv(parser.parse_args().data / "admitted_2018_2023.csv")
    table = pd.concat(forecast_year(rows, year) for year in TEST_YEARS).reset_index()
    totals, groups = table[table.name == ""], table[table.name != ""]
    met = []
    for of in ("enrolled", "admitted"):
        ours, theirs = error(groups, "expected", of), error(groups, "last_rate", of)
        gain = 1 - ours / theirs
        print(
            f"Per institution, % of the {of}: {ours:.1f} against {theirs:.1f}, "
            f"{gain:.1%} lower (target 15%)"
        )
        met.append(ours <= 0.85 * theirs)
        ours, theirs = error(totals, "expected", of), error(totals, "last_rate", of)
        print(f"Total, % of the {of}: {ours:.1f} against {theirs:.1f} (target: at most 0.5 more)")
        met.append(ours <= theirs + 0.5)
    print(f"80% ranges that held: totals {held(totals)}; institutions {held(groups)}")
    print(f"Institutions with {LARGE} or more admitted: {held(groups[groups.admitted >= LARGE])}")
    raise SystemExit(0 if all(met) else "A target was missed.")


if __name__ == "__main__":
    main()
