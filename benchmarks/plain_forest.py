"""The published method, as a yardstick: a default random forest for each exam paper, on year marks.

python -m benchmarks.plain_forest STUDENTS.csv EXAM_YEAR prints its MAE, averaged over papers. The
file has a row for each student, with `exam_year` and columns such as `math_10_term1` and
`math_exam`.
"""

import sys
from statistics import fmean

import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import mean_absolute_error

from students.curriculum import GRADES


def plain_forest_mae(table: pd.DataFrame, year: int) -> float:
    papers = [name.removesuffix("_exam") for name in table.columns if name.endswith("_exam")]
    year_marks = []
    for paper in papers:
        year_marks += [_year_mark(table, paper, grade) for grade in GRADES]
    inputs = pd.concat(year_marks, axis=1)
    errors = []
    for paper in papers:
        errors.append(_mae(inputs, table[f"{paper}_exam"].dropna(), table["exam_year"], year))
    return fmean(errors)


def _year_mark(table: pd.DataFrame, subject: str, grade: int) -> pd.Series:
    first, second = (table[f"{subject}_{grade}_{term}"] for term in ("term1", "term2"))
    return ((first + 2 * second) / 3).round(1)


def _mae(inputs: pd.DataFrame, results: pd.Series, years: pd.Series, year: int) -> float:
    past, new = results[years < year], results[years == year]
    forest = RandomForestRegressor(n_jobs=-1, random_state=0).fit(inputs.loc[past.index], past)
    return mean_absolute_error(new, forest.predict(inputs.loc[new.index]))


if __name__ == "__main__":
    print(f"{plain_forest_mae(pd.read_csv(sys.argv[1]), int(sys.argv[2])):.4f}")
