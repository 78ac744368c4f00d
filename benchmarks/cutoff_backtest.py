"""Chances for known scores, against the cut-offs that followed.

    python -m benchmarks.cutoff_backtest --data FOLDER

It asks what the `chances` command asks, with the shipped parameters. The model was chosen on the
years before TEST_YEAR; to work on it without seeing that year, add --earlier-years.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.calibration import NEAR, Pairings, print_figures, print_heading, print_table
from benchmarks.cutoff_history import HISTORY, history_with
from predictions.admissions.chances.assessment import assess
from predictions.admissions.chances.candidate import ExamCandidate
from predictions.admissions.chances.fitting import real_cutoffs
from predictions.admissions.chances.offers import offers_in
from predictions.admissions.chances.transcript import TranscriptMarks
from predictions.admissions.chances.ways import METHODS
from predictions.catalogue.methods import TEST_SCALES
from predictions.catalogue.snapshot import Catalogue
from predictions.scores.forest.outlook import Outlook
from predictions.situation.rules import Rules, built_in_rules
from predictions.situation.university_rules import UniversityRule
from students import curriculum

YEARS = (2023, 2024, 2025)
TEST_YEAR = 2026
OTHER_METHODS = ("transcript", *TEST_SCALES)
# Out of 10 in everything, so totals run from 9 to 30 in steps of 0.15.
SCORES = np.arange(300, 1001, 5) / 100


def by_exam(year: int, score: float) -> ExamCandidate:
    return ExamCandidate(
        Outlook(year, {}).with_results(dict.fromkeys(curriculum.papers(year), score))
    )


def by_other_methods(year: int, score: float) -> ExamCandidate:
    """With an exam and a level that meet every condition, so that only the cut-off decides."""
    subjects = dict.fromkeys(curriculum.transcript_subjects(year), score)
    tests = {test: score * scale / 10 for test, scale in TEST_SCALES.items()}
    return replace(
        by_exam(year, 9),
        marks=TranscriptMarks(subjects, subjects, stated_level="Tốt"),
        credentials=tests,
    )


def choices_in(
    catalogue_before: Callable[[int], Catalogue],
    rules: Rules,
    methods: tuple[str, ...] = ("exam",),
    age: int = 1,
) -> tuple[Pairings, int]:
    """The choices, and how many pairs of cut-offs they come from."""
    year = rules.exam_year
    before = catalogue_before(year + 1 - age)
    offers = offers_in(before, rules.universities)
    real = real_cutoffs(offers, catalogue_before(year + 1), year)
    is_asked = np.isin(offers.method, [METHODS.index(method) for method in methods])
    pairs = np.flatnonzero(is_asked & (offers.year == year - age) & ~np.isnan(real))
    candidate = by_exam if methods == ("exam",) else by_other_methods
    parts = []
    for score in SCORES.tolist():
        total = round(3 * score, 2) + 1e-9
        rows = pairs[abs(total - offers.last[pairs]) <= NEAR]
        chances = assess(candidate(year, score), before, rules).chances(rows)
        rows = rows[chances >= 0]
        parts.append(
            Pairings(chances[chances >= 0], total >= real[rows], total >= offers.last[rows])
        )
    return Pairings.joined(parts), len(pairs)


def with_transcripts_confirmed(rules: Rules, catalogue: Catalogue) -> Rules:
    """As if an admin had read every university's notice, which comes out before the exam."""
    in_force = offers_in(catalogue, ()).university_rules
    confirmed = []
    for code in catalogue.universities:
        confirmed.append(
            (code, in_force.get(code, UniversityRule())._replace(takes_transcripts=True))
        )
    return replace(rules, universities=tuple(confirmed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help=f"the folder with {HISTORY}")
    parser.add_argument("--earlier-years", action="store_true", help=f"leave out {TEST_YEAR}")
    arguments = parser.parse_args()
    catalogue_before = history_with([arguments.data / HISTORY])[0]

    def report(
        name: str, rules: Rules, methods: tuple[str, ...] = ("exam",), age: int = 1
    ) -> Pairings:
        choices, pairs = choices_in(catalogue_before, rules, methods, age)
        print_figures(name, pairs, choices.figures())
        return choices

    print_heading("cut-offs")
    earlier = [report(str(year), built_in_rules(year)) for year in YEARS]
    print_figures(
        "mean of the three", 0, tuple(np.mean([year.figures() for year in earlier], axis=0))
    )
    report("2025 from cut-offs of 2023", built_in_rules(2025), age=2)
    tables = {f"{YEARS[0]}-{YEARS[-1]}": Pairings.joined(earlier)}
    if not arguments.earlier_years:
        rules = built_in_rules(TEST_YEAR)
        tables[f"{TEST_YEAR}, exam"] = report(f"{TEST_YEAR}, exam", rules)
        print(f"{'  target':45}{'<= 0.600':>10}{'<= 5%':>13}")
        tables[f"{TEST_YEAR}, other methods"] = report(
            f"{TEST_YEAR}, other methods", rules, OTHER_METHODS
        )
        print(f"{'  target':45}{'<= 0.750':>10}{'<= 5%':>13}")
        together = Pairings.joined(list(tables.values())[1:])
        for method in OTHER_METHODS:
            report(f"  {method}", rules, (method,))
        confirmed = with_transcripts_confirmed(rules, catalogue_before(TEST_YEAR))
        report("  all, transcripts confirmed", confirmed, OTHER_METHODS)
        print_figures(f"{TEST_YEAR}, every method", 0, together.figures())
    for name, choices in tables.items():
        print(f"\n{name}", end="")
        print_table(choices)


if __name__ == "__main__":
    main()
