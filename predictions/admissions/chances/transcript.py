"""A transcript as admission counts it. Until grade 12 is over, part of it is still to be earned."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, islice
from statistics import fmean

import numpy as np

from predictions.situation import levels
from predictions.situation.draws import Array, normals
from students import curriculum

ALL_TERMS = 6
# How far a subject's final mark strayed from its marks so far, by the number of terms on record.
# Root mean squares over 782 real transcripts. Marks mostly rose, but no rise is counted on.
MEAN_SD = (0.9, 0.9, 0.55, 0.5, 0.3, 0.25, 0)
GRADE_12_SD = (1.0, 0.75, 0)
SHARED = 0.4  # the part of that straying which a student's subjects have in common
LEVEL_DRAWS = 64
SUBJECT_ROWS = {subject: row for row, subject in enumerate(curriculum.SUBJECT_NAMES)}


@dataclass(frozen=True, eq=False)
class TranscriptMarks:
    means: Mapping[str, float]  # each subject's, over the three years
    grade12: Mapping[str, float]
    terms: int = ALL_TERMS  # how many are on record
    grade12_terms: int = 2
    stated_level: str = ""  # of grade 12 as a whole, where the school gave one

    @property
    def is_finished(self) -> bool:
        return self.terms == ALL_TERMS

    def drawn(self, count: int) -> tuple[dict[str, Array], dict[str, Array]]:
        """The means and the grade-12 marks, as they may end up in each of `count` draws."""
        noise = normals(len(SUBJECT_ROWS) + 1, count, seed=2)
        own = noise[[SUBJECT_ROWS[subject] for subject in self.means]]
        luck = SHARED**0.5 * noise[-1] + (1 - SHARED) ** 0.5 * own

        def strayed(marks: Mapping[str, float], sd: float) -> dict[str, Array]:
            now = np.array([marks[subject] for subject in self.means])
            return dict(zip(self.means, np.minimum(now[:, None] + sd * luck, 10), strict=True))

        return strayed(self.means, MEAN_SD[self.terms]), strayed(
            self.grade12, GRADE_12_SD[self.grade12_terms]
        )

    def chance_of_level(self, level: str) -> float:
        """Of ending grade 12 at this level of Thông tư 22 or a better one."""
        enough = levels.TT22[: levels.TT22.index(level) + 1]
        return sum(map(self.possible_levels.count, enough)) / len(self.possible_levels)

    @cached_property
    def possible_levels(self) -> list[str]:
        if self.stated_level in levels.TT22:
            return [self.stated_level]
        draws = np.round(list(self.drawn(LEVEL_DRAWS)[1].values()), 1).T
        # A level takes six subjects. Where fewer are known, the rest are taken to be like them.
        subjects = max(len(self.grade12), levels.FEWEST_MARKS)
        reached = []
        for marks in draws.tolist():
            padded = list(islice(cycle(marks), subjects))
            reached.append(levels.TT22[levels.tt22_rank(padded)])
        return reached


def marks_of(
    years: Mapping[int, Mapping[str, float]], terms: Mapping[int, int], level: str = ""
) -> TranscriptMarks | None:
    """From each grade's latest marks, and how many of its terms they cover.

    None with no marks at all.

    A year with no mark in a subject takes the subject's latest. A subject that the student has
    dropped is left out.
    """
    current: dict[str, float] = {}
    for grade in sorted(years):
        is_whole_list = len(years[grade]) >= levels.FEWEST_MARKS
        current = dict(years[grade]) if is_whole_list else current | dict(years[grade])
    if not current:
        return None
    means = {}
    for subject, latest in current.items():
        mean = fmean(years.get(grade, {}).get(subject, latest) for grade in curriculum.GRADES)
        means[subject] = curriculum.round_half_up(round(mean, 9), 2)
    return TranscriptMarks(means, current, sum(terms.values()), terms.get(12, 0), level)
