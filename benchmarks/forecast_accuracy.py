"""Accuracy and coverage on real schools, through `import_sheets`, `retrain` and `export_forecasts`.

python -m benchmarks.forecast_accuracy --data FOLDER

Each school_* folder holds workbooks named like 2021_12_term1.xlsx and 2021_exam.xlsx, and the same
data as students.csv. Every cohort is forecast from its own marks and the cohorts before it.
"""

import argparse
from io import StringIO
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import pandas as pd

from benchmarks import harness
from benchmarks.plain_forest import plain_forest_mae
from predictions.scores.forest.combinations import all_combinations
from predictions.scores.forest.national import built_in

# For each stage, the end of the name of the last file that is known by then.
STAGES = {"grade 10": "10_year", "grade 11": "11_year", "term 1 of grade 12": "12_term1"}
WHOLE = "12_year"


class Errors(NamedTuple):
    mae: float
    floor: float  # had the year's national figures been known
    coverage: float
    combination_coverage: float
    unforecast: int

    def __str__(self) -> str:
        return (
            f"MAE {self.mae:.3f} (floor {self.floor:.3f}), "
            f"coverage {self.coverage:.1%} for subjects and "
            f"{self.combination_coverage:.1%} for combinations, "
            f"{self.unforecast} papers without a forecast"
        )


def main(data: Path) -> None:
    harness.start_django()
    newcomers = []
    for folder in sorted(data.glob("school_*")):
        table = pd.read_csv(folder / "students.csv", dtype={"student_code": str})
        first, *later = sorted(map(int, table["exam_year"].unique()))
        outcome = try_out(folder, table, first)
        print(f"{folder.name} {first}, no history: {outcome}")
        if not later:
            newcomers.append(outcome)
        for history, year in enumerate(later, 1):
            with_history(folder, table, year, history)
    if newcomers:
        means = Errors._make(fmean(values) for values in zip(*newcomers, strict=True))
        print(f"Mean of the schools with one cohort: {means}")
        print("  targets: MAE at most 0.95, coverage 72-92%")


def with_history(folder: Path, table: pd.DataFrame, year: int, history: int) -> None:
    outcome, plain = try_out(folder, table, year), plain_forest_mae(table, year)
    print(f"{folder.name} {year}, {history} past cohort(s): {outcome}")
    print(f"  plain forest: MAE {plain:.3f}; ours is {outcome.mae / plain - 1:+.1%}")
    limit = min(plain, 0.9) if history == 1 else 0.95 * plain
    print(f"  targets: MAE at most {limit:.3f}, coverage 75-87%, no paper without a forecast")
    print(f"  with the history left out: {try_out(folder, table, year, since=year)}")
    for stage, last in STAGES.items():
        print(f"  after {stage}: {try_out(folder, table, year, last=last)}")


def try_out(
    folder: Path, table: pd.DataFrame, year: int, since: int = 0, last: str = WHOLE
) -> Errors:
    school = ("--school", f"{folder.name} {year} {since} {last}")
    # The files' names sort by date, with a cohort's exam after its marks.
    known = [path for path in folder.glob("*.xlsx") if f"{since}" < path.stem <= f"{year}_{last}"]
    harness.manage("import_sheets", *school, *known)
    harness.manage("retrain", *school)
    exported = harness.manage("export_forecasts", *school, "--exam-year", year).output
    forecasts = pd.read_csv(StringIO(exported), dtype={"student_code": str})
    return judge(forecasts, table[table["exam_year"] == year].set_index("student_code"), year)


def judge(forecasts: pd.DataFrame, students: pd.DataFrame, year: int) -> Errors:
    results = students.filter(like="_exam").rename(columns=lambda name: name.removesuffix("_exam"))
    totals = {}
    for code, combination in all_combinations().items():
        if set(combination.papers) <= set(results):
            totals[code] = results[list(combination.papers)].sum(axis=1, skipna=False)
    subjects = _beside(forecasts, results)
    sums = _beside(forecasts, pd.DataFrame(totals))
    national = built_in()
    pairs = zip(subjects["code"], subjects["percentile"], strict=True)
    hindsight = pd.Series(
        [national.known(paper, year).score_at(rank) for paper, rank in pairs], subjects.index
    )
    return Errors(
        mae=_mean_error(subjects["score"], subjects),
        floor=_mean_error(hindsight, subjects),
        coverage=_coverage(subjects),
        combination_coverage=_coverage(sums),
        unforecast=int(results.count().sum()) - len(subjects),
    )


def _mean_error(scores: pd.Series, rows: pd.DataFrame) -> float:
    """Every paper counts alike, however many sat it."""
    errors = (scores - rows["actual"]).abs()
    return errors.groupby(rows["code"]).mean().mean()


def _coverage(rows: pd.DataFrame) -> float:
    return rows["actual"].between(rows["low"], rows["high"]).mean()


def _beside(forecasts: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    actual = (
        results.reset_index().melt("student_code", var_name="code", value_name="actual").dropna()
    )
    return forecasts.merge(actual, on=["student_code", "code"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, metavar="FOLDER")
    main(parser.parse_args().data.resolve())
