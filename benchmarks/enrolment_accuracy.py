"""Enrolment forecasts against real outcomes.

python -m benchmarks.enrolment_accuracy --data FOLDER

Each year from 2020 to 2023 is forecast from the years since 2019 by the `forecast_enrolment`
command.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import harness
from predictions.enrolment.forecasting.files import prepare_files
from predictions.enrolment.forecasting.methods import Regression
from students.names import tidy
from students.tables.grids import File

FIRST_YEAR = 2019  # 2018 was coded differently
TEST_YEARS = range(2020, 2024)
LARGE = 30  # admitted candidates
SAMPLED_SHARE = 0.38  # what the regression keeps of the past in `benchmarks.enrolment_memory`
SAMPLES = 10


class SampledRegression(Regression):
    """This history is too short to be sampled unless forced."""

    def _most_rows(self, table: pd.DataFrame) -> int:
        return round(SAMPLED_SHARE * len(table))


def lists_for(rows: pd.DataFrame, year: int) -> tuple[File, File]:
    past = rows[rows.year.between(FIRST_YEAR, year - 1)]
    new = rows[rows.year == year].drop(columns="enrolled")
    return (
        File("past.csv", past.to_csv(index=False).encode()),
        File("new.csv", new.to_csv(index=False).encode()),
    )


def forecast_year(rows: pd.DataFrame, year: int) -> pd.DataFrame:
    """A row for each institution, and one named "" for the total."""
    folder = harness.scratch_folder()
    new, last = rows[rows.year == year], rows[rows.year == year - 1]
    for file in lists_for(rows, year):
        (folder / file.name).write_bytes(file.content)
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


def cost_of_sampling(rows: pd.DataFrame) -> None:
    """The regression alone, on the whole past and on several random samples of it."""
    results = []
    for year in TEST_YEARS:
        lists = prepare_files(*lists_for(rows, year), "enrolled", "year", "institution")
        enrolled = rows.enrolled[rows.year == year].to_numpy()
        models = {"all rows": Regression(lists.past)}
        for seed in range(SAMPLES):
            shuffled = lists.past.rows(np.random.default_rng(seed).permutation(len(lists.past)))
            models[f"sample {seed}"] = SampledRegression(shuffled)
        for name, model in models.items():
            misses = pd.Series(model.predict(lists.new) - enrolled)
            by_institution = misses.groupby(lists.new["institution"].to_numpy()).sum()
            results.append(
                {
                    "learned from": name,
                    "per institution %": 100 * by_institution.abs().sum() / enrolled.sum(),
                    "total %": 100 * abs(misses.sum()) / enrolled.sum(),
                    "Brier": (misses**2).mean(),
                }
            )
    means = pd.DataFrame(results).groupby("learned from").mean()
    samples = means.drop("all rows").agg(["mean", "min", "max"])
    print(f"The regression on all rows, and on {SAMPLES} samples of {SAMPLED_SHARE:.0%}:")
    print(pd.concat([means.loc[["all rows"]], samples]).round(3))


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
    cost_of_sampling(rows)
    raise SystemExit(0 if all(met) else "A target was missed.")


if __name__ == "__main__":
    main()
