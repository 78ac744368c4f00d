"""A student as the admission system sees them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from predictions.admissions.chances.transcript import TranscriptMarks
from predictions.scores.forest.outlook import Outlook
from predictions.situation.draws import Array
from predictions.situation.rules import FULL_SCALE, Rules
from students import curriculum


@dataclass(frozen=True)
class ExamCandidate:
    outlook: Outlook
    region: str = ""
    group: str = ""
    bonus: float = 0.0
    pass_chance: float = 1.0  # of graduating, without which nobody is admitted
    marks: TranscriptMarks | None = None
    credentials: Mapping[str, float] = field(default_factory=dict)  # test or certificate -> score
    graduation: tuple[float, float] = (0, 0)  # the graduation score and its standard deviation

    def with_priority(self, total: Array, rules: Rules) -> Array:
        """From a total on 30 points, any bonus included.

        On another scale every part of it grows alike.
        """
        total = np.minimum(total, FULL_SCALE)
        priority = rules.admission_priority(self.region, self.group)
        if not priority:
            return total
        if rules.taper_from is None:
            return np.minimum(total + priority, FULL_SCALE)
        share = np.minimum((FULL_SCALE - total) / (FULL_SCALE - rules.taper_from), 1)
        return np.minimum(total + priority * share, FULL_SCALE)

    def taking(self, electives: tuple[str, ...]) -> "ExamCandidate":
        others = set(curriculum.elective_papers(self.outlook.exam_year)).difference(electives)
        papers = {
            paper: estimate
            for paper, estimate in self.outlook.papers.items()
            if paper not in others
        }
        return replace(self, outlook=replace(self.outlook, papers=papers, electives=electives))

    def improved(self, paper: str, points: float) -> "ExamCandidate":
        score = min(self.outlook.papers[paper].score + points, 10)
        return replace(self, outlook=self.outlook.with_score(paper, score))
