"""Invented students for the demo, the tests and the benchmarks. They prove nothing about accuracy.

Each has a general ability, a leaning toward the sciences or the humanities, and a knack for each
subject. Marks and exam scores are noisy views of these, tuned to look like real transcripts and
national results.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cache
from random import Random
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from predictions.facts import read_facts
from students import curriculum

FAMILY_NAMES = (
    "Nguyễn " * 5 + "Trần Trần Lê Lê Phạm Hoàng Huỳnh Phan Vũ Võ Đặng Bùi Đỗ Hồ Ngô Dương Lý Đinh"
).split()
MIDDLE_NAMES = (
    "Minh Ngọc Thanh Gia Bảo Hoài Hải Khánh Xuân Nhật Phương Hồng Quỳnh Thiên Tuệ Kim Đức Anh"
).split()
GIVEN_NAMES = (
    "An Anh Ân Bình Châu Chi Dũng Duy Dương Đạt Giang Hà Hân Hiền Hiếu Hòa Huy Hương Khang Khoa "
    "Khuê Lâm Linh Long Mai Minh My Nam Ngân Nghi Nguyên Nhi Phong Phúc Quân Quyên Sơn Tâm Thảo "
    "Thư Thủy Trang Trí Tú Uyên Vinh Vy Yến"
).split()


class Marking(NamedTuple):
    """How the marks of one subject come about."""

    mean: float  # in grade 10
    spread: float
    on_general: float  # the weight of general ability
    on_leaning: float  # the weight of the leaning toward the sciences


SUBJECTS = {
    "math": Marking(6.7, 1.25, 0.82, 0.35),
    "literature": Marking(6.8, 0.8, 0.62, -0.42),
    "foreign_language": Marking(6.6, 1.2, 0.68, -0.05),
    "physics": Marking(6.9, 1.1, 0.78, 0.42),
    "chemistry": Marking(6.8, 1.15, 0.78, 0.38),
    "biology": Marking(7.1, 0.95, 0.74, 0.15),
    "history": Marking(7.2, 0.95, 0.68, -0.4),
    "geography": Marking(7.3, 0.8, 0.68, -0.35),
    "civics": Marking(7.8, 0.75, 0.6, -0.3),
    "economics_law": Marking(7.6, 0.8, 0.62, -0.3),
    "informatics": Marking(7.6, 0.85, 0.62, 0.3),
    "technology": Marking(7.8, 0.7, 0.55, 0.1),
    "defence": Marking(8.0, 0.6, 0.4, 0.0),
}
GRADE_LIFT = {10: 0.0, 11: 0.2, 12: 0.65}  # marks grow more generous toward graduation
CORE = ("math", "literature", "foreign_language", "history", "defence")

Period = tuple[int, str, int]  # grade, period, sitting
TERMS: list[Period] = [
    (10, "term1", 0),
    (10, "term2", 0),
    (11, "term1", 0),
    (11, "term2", 0),
    (12, "term1", 0),
    (12, "term2", 0),
]
# What each sitting adds to a student's standing: mock exams go worse than the real one.
EASE: dict[Period, float] = {(12, "mock", 1): -0.35, (12, "mock", 2): -0.1, (12, "exam", 0): 0.0}


@dataclass(frozen=True)
class Classes:
    """How a school divides a cohort.

    Half of its classes take the science streams in turn, and half the social ones.
    """

    size: int = 40
    science: Sequence[Sequence[str]] = (
        ("physics", "chemistry", "biology", "informatics"),
        ("physics", "chemistry", "geography", "technology"),
    )
    social: Sequence[Sequence[str]] = (
        ("geography", "economics_law", "physics", "informatics"),
        ("geography", "economics_law", "biology", "technology"),
    )


USUAL_CLASSES = Classes()


@dataclass
class Pupil:
    code: str
    full_name: str
    birth_date: date
    exam_year: int
    room: str  # "A1": the class is 10A1, then 11A1, then 12A1
    electives: list[str] = field(default_factory=list)
    marks: dict[Period, dict[str, float]] = field(default_factory=dict)


def invent_cohort(
    exam_year: int, size: int, seed: int = 0, classes: Classes = USUAL_CLASSES
) -> list[Pupil]:
    """Whole school careers: six terms, two mock exams and the exam.

    Callers drop what has not happened yet.
    """
    rng = Random(f"{exam_year}/{seed}")
    drift = {subject: rng.gauss(0, 0.15) for subject in SUBJECTS}
    leanings = [rng.gauss(0, 1) for _ in range(size)]
    # The science classes come first, and most of those who lean that way are in them.
    leanings.sort(key=lambda leaning: rng.gauss(0, 0.8) - leaning)
    pupils = []
    for number, leaning in enumerate(leanings):
        pupils.append(_invent_pupil(rng, exam_year, number, size, leaning, drift, classes))
    return pupils


def latest_national_year() -> int:
    return max(year for year, _ in _national_quantiles())


def _invent_pupil(
    rng: Random,
    year: int,
    number: int,
    size: int,
    leaning: float,
    drift: dict[str, float],
    classes: Classes,
) -> Pupil:
    room = number // classes.size
    name = [
        rng.choice(FAMILY_NAMES),
        *rng.sample(MIDDLE_NAMES, rng.choice((1, 1, 2))),
        rng.choice(GIVEN_NAMES),
    ]
    born = date(year - 18, 1, 1) + timedelta(days=rng.randrange(365))
    pupil = Pupil(f"00{year % 100:02}{number + 1:06}", " ".join(name), born, year, f"A{room + 1}")
    in_science_class = room * classes.size < size * 0.5
    streams = classes.science if in_science_class else classes.social
    studied = _studied(year, streams[room % len(streams)])
    general = rng.gauss(0, 1)
    trend = rng.gauss(0, 0.22)
    ability = {subject: _ability(rng, subject, general, leaning) for subject in studied}
    pupil.marks = _transcript(rng, ability, trend, drift)
    pupil.electives = _choose_electives(rng, year, ability, in_science_class)
    pupil.marks |= _exams(rng, year, ability, pupil.electives)
    return pupil


def _transcript(
    rng: Random, ability: dict[str, float], trend: float, drift: dict[str, float]
) -> dict[Period, dict[str, float]]:
    """`trend` is the student's gain in a year, and `drift` the cohort's marking by subject."""
    transcript = {}
    first_grade = 11 if rng.random() < 0.03 else 10  # transfers arrive without their earlier marks
    for grade in range(first_grade, 13):
        form = {}
        for subject in ability:
            form[subject] = ability[subject] + trend * (grade - 12) + rng.gauss(0, 0.3)
        for period in ("term1", "term2"):
            slump = 1.5 * (rng.random() < 0.015)  # illness, or trouble at home
            marks = {}
            for subject in ability:
                marks[subject] = _mark(rng, subject, grade, form[subject] - slump, drift[subject])
            transcript[grade, period, 0] = marks
    return transcript


def _exams(
    rng: Random, year: int, ability: dict[str, float], electives: list[str]
) -> dict[Period, dict[str, float]]:
    readiness = rng.gauss(0, 0.3)
    skills = {}
    for paper in curriculum.papers(year):
        if paper in electives or paper not in curriculum.elective_papers(year):
            in_class = ability[curriculum.subject_of(paper)]
            skills[paper] = 0.2 + 0.7 * in_class + readiness + rng.gauss(0, 0.25)
    exams = {}
    for sitting, ease in EASE.items():
        scores = {}
        for paper, skill in skills.items():
            scores[paper] = _exam_score(year, paper, skill + ease + rng.gauss(0, 0.42))
        exams[sitting] = scores
    return exams


def _studied(year: int, stream: Sequence[str]) -> tuple[str, ...]:
    if year < curriculum.NEW_EXAM_YEAR:
        return curriculum.transcript_subjects(year)
    return (*CORE, *stream)


def _ability(rng: Random, subject: str, general: float, leaning: float) -> float:
    marking = SUBJECTS[subject]
    knack = (1 - marking.on_general**2 - marking.on_leaning**2) ** 0.5
    return marking.on_general * general + marking.on_leaning * leaning + rng.gauss(0, knack)


def _mark(rng: Random, subject: str, grade: int, form: float, drift: float) -> float:
    marking = SUBJECTS[subject]
    usual = marking.mean + GRADE_LIFT[grade] + drift
    mark = usual + marking.spread * (0.85 * form + rng.gauss(0, 0.42))
    if mark > 9:  # teachers are slow to give the last point
        mark = 9 + (mark - 9) / (mark - 8)
    return round(max(mark, 2.0), 1)


def _choose_electives(
    rng: Random, year: int, ability: dict[str, float], prefers_science: bool
) -> list[str]:
    block = curriculum.blocks(year)["natural" if prefers_science else "social"]
    if year < curriculum.NEW_EXAM_YEAR:
        return list(block)
    appeal = {}
    for paper in curriculum.elective_papers(year):
        subject = curriculum.subject_of(paper)
        if subject not in ability:
            continue
        appeal[paper] = ability[subject] + rng.gauss(0, 0.5)
        if paper in block:
            appeal[paper] += 1
        if subject in ("informatics", "technology"):  # few sit these
            appeal[paper] -= 1.3
    appeal["foreign_language"] += 0.7
    appeal.pop("agricultural_technology" if prefers_science else "industrial_technology", None)
    return sorted(appeal, key=appeal.__getitem__)[-2:]


def _exam_score(year: int, paper: str, standing: float) -> float:
    quantiles = _national_quantiles()
    nearest = min((key for key in quantiles if key[1] == paper), key=lambda key: abs(key[0] - year))
    score = float(np.interp(100 * NormalDist().cdf(standing), *quantiles[nearest]))
    return round(score * 4) / 4


@cache
def _national_quantiles() -> dict[tuple[int, str], tuple[list[float], list[float]]]:
    rows = [row for row in read_facts("national_scores.csv") if row["kind"] == "subject"]
    columns = [name for name in rows[0] if name.startswith("p")]
    percents = [float(name[1:]) for name in columns]
    quantiles = {}
    for row in rows:
        scores = [float(row[name]) for name in columns]
        quantiles[int(row["year"]), row["code"]] = percents, scores
    return quantiles
