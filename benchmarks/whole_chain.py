"""From transcripts to admission: `python -m benchmarks.whole_chain --data FOLDER`.

School A's pupils sat the exam in 2020 and 2021, and the cut-offs begin in 2021, too late to give
them a chance. So both cohorts are moved to later years: transcripts stay as they are, and every
real exam score keeps its national percentile. The earlier cohort trains the forest, and the later
one's chances are held against real cut-offs.
"""

import argparse
import csv
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import harness
from benchmarks.calibration import NEAR, Pairings, print_figures, print_heading, print_table
from benchmarks.cutoff_backtest import YEARS
from benchmarks.cutoff_history import HISTORY, history_with
from predictions.admissions.advice import simulation
from predictions.admissions.chances.assessment import Assessment, assess
from predictions.admissions.chances.candidate import ExamCandidate
from predictions.admissions.chances.chance import Chance
from predictions.admissions.chances.fitting import real_cutoffs
from predictions.admissions.chances.offers import offers_in
from predictions.catalogue.snapshot import Catalogue
from predictions.demo.invented import TERMS
from predictions.scores.forest.national import built_in
from predictions.scores.forest.outlook import Outlook
from predictions.situation.rules import built_in_rules
from students import curriculum

TESTED_COHORT = 2021
WISHES = 5


class WishList(NamedTuple):
    simulated: float  # the chance of missing them all
    independent: float  # the same, were the wishes independent
    missed: bool


def exam_in(year: int, pupil: dict[str, str]) -> dict[str, float]:
    """From 2025 a pupil keeps Toán, Văn and the first two subjects of their block."""
    dropped = ("foreign_language", "biology", "civics") if year >= curriculum.NEW_EXAM_YEAR else ()
    national = built_in()
    scores = {}
    for paper, score in marks_in(pupil, "_exam").items():
        if paper not in dropped:
            standing = national.known(paper, int(pupil["exam_year"])).standing(score)
            scores[paper] = round(national.known(paper, year).score(standing), 2)
    return scores


def marks_in(pupil: dict[str, str], ending: str) -> dict[str, float]:
    """By subject, from the columns whose names end so, such as `math_10_term1`."""
    return {
        name.removesuffix(ending): float(mark)
        for name, mark in pupil.items()
        if name.endswith(ending) and mark
    }


def forecast(year: int, pupils: list[dict[str, str]]) -> list[tuple[Outlook, dict[str, float]]]:
    """Each tested pupil's forecast, and the scores that were kept from it."""
    from predictions.scores.apps import RETRAIN
    from predictions.situation.situations import situations_of
    from students.core.jobs import runner
    from students.models import Marks, School, Student

    school = School.objects.create(name=f"A in {year}")
    marks, kept = [], {}
    for pupil in pupils:
        cohort = year + int(pupil["exam_year"]) - TESTED_COHORT
        exam = exam_in(cohort, pupil)
        electives = [paper for paper in curriculum.elective_papers(cohort) if paper in exam]
        student = Student.objects.create(
            school=school, exam_year=cohort, full_name=pupil["full_name"], electives=electives
        )
        periods = {(grade, term): marks_in(pupil, f"_{grade}_{term}") for grade, term, _ in TERMS}
        if cohort == year:
            kept[student] = exam
        else:
            periods[12, "exam"] = exam
        for (grade, period), scores in periods.items():
            marks.append(
                Marks(school=school, student=student, grade=grade, period=period, scores=scores)
            )
    Marks.objects.bulk_create(marks)
    runner.run_here(school, RETRAIN)
    outlooks = {situation.student.pk: situation.outlook for situation in situations_of(kept)}
    return [(outlooks[student.pk], exam) for student, exam in kept.items() if len(exam) >= 4]


def totals(assessment: Assessment) -> np.ndarray:
    """For each offer, in the best combination; NaN where there is none."""
    scoring = assessment.scoring
    scores = scoring.scores[scoring.best][assessment.offers.menu]
    return np.where(assessment.offers.by_exam & (scores >= 0), scores + 1e-9, np.nan)


def backtest(
    year: int, pupils: list[dict[str, str]], catalogue_before: Callable[[int], Catalogue]
) -> tuple[Pairings, list[WishList]]:
    catalogue = catalogue_before(year)
    rules = built_in_rules(year)
    random = np.random.default_rng(year)
    offers = offers_in(catalogue, ())
    real = real_cutoffs(offers, catalogue_before(year + 1), year)
    parts, lists = [], []
    for outlook, exam in forecast(year, pupils):
        before = assess(ExamCandidate(outlook), catalogue, rules)
        after = assess(ExamCandidate(Outlook(year, {}).with_results(exam)), catalogue, rules)
        expected, scored = totals(before), totals(after)
        rows = np.flatnonzero(
            (offers.year == year - 1)
            & ~np.isnan(real + scored)
            & (abs(expected - offers.last) <= NEAR)
        )
        chances, admitted = before.chances(rows), scored[rows] >= real[rows]
        parts.append(Pairings(chances, admitted, expected[rows] >= offers.last[rows]))
        if len(rows) >= WISHES:
            picks = random.choice(len(rows), WISHES, replace=False)
            clears = simulation.cleared(
                before, [Chance(before, rows[pick], chances[pick]) for pick in picks]
            )
            wish_list = WishList(
                simulated=simulation.landings(clears)[1],
                independent=float(np.prod(1 - chances[picks])),
                missed=not admitted[picks].any(),
            )
            lists.append(wish_list)
    return Pairings.joined(parts), lists


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help=f"the folder with {HISTORY} and school_a"
    )
    data = parser.parse_args().data.resolve()
    table = (data / "school_a" / "students.csv").read_text(encoding="utf-8")
    pupils = list(csv.DictReader(table.splitlines()))
    harness.start_django()
    catalogue_before = history_with([data / HISTORY])[0]

    results = [backtest(year, pupils, catalogue_before) for year in YEARS]
    print(
        f"{sum(pupil['exam_year'] == str(TESTED_COHORT) for pupil in pupils)} pupils, "
        f"in each of {len(YEARS)} years"
    )
    print_heading()
    lists = []
    for year, (choices, wish_lists) in zip(YEARS, results, strict=True):
        lists += wish_lists
        print_figures(str(year), len(choices.chance), choices.figures())
    together = Pairings.joined([choices for choices, _ in results])
    print_figures("together", len(together.chance), together.figures())
    print_table(together)
    simulated, independent, missed = np.mean(lists, axis=0)
    print(f"\n{len(lists)} lists of {WISHES} random wishes: {missed:.1%} missed them all")
    print(f"simulated {simulated:.1%}; taking the wishes as independent, {independent:.1%}")


if __name__ == "__main__":
    main()
