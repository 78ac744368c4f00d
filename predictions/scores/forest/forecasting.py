"""From marks to national standings, and from standings to points."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from predictions.scores.forest import mocks
from predictions.scores.forest.cohort import COLUMN, SUBJECTS, Array, Cohort, points_at, present
from predictions.scores.forest.estimates import Z80, Estimate
from predictions.scores.forest.features import gaps, stages
from predictions.scores.forest.mocks import Ruler
from predictions.scores.forest.model import Model, exam_of, model_rows
from predictions.scores.forest.national import NORMAL, Distribution, National
from predictions.scores.forest.outlook import Outlook, technology_papers
from predictions.scores.forest.scale import SMALL_COHORT, Scale
from students import curriculum

GAP_VARIANCE = 0.15  # added, as a share, for a subject whose earlier terms are all missing
UNMARKED_SD = 0.85  # for a subject known only from a mock exam
UNKNOWN_MARKERS_SD = 0.25  # for a student with no classmates to be compared with
MOST_FROM_MOCKS = 0.85  # of the way from what marks suggest to what mock exams do
FARTHEST = 2.8  # no transcript can promise more than this standing


class Standings(NamedTuple):
    """By student and subject."""

    middle: Array
    noise_sd: Array
    level_sd: Array


@dataclass(frozen=True)
class Forecaster:
    """A model, set to one cohort's marking.

    It forecasts any of that cohort's students alone or all together.
    """

    model: Model
    national: National
    year: int
    scale: Scale
    rulers: dict[tuple[int, int], Ruler]

    @classmethod
    def for_cohort(cls, model: Model, national: National, cohort: Cohort) -> "Forecaster":
        forecaster = cls(model, national, cohort.year, Scale.of(cohort, model.school), {})
        if not cohort.mocks:
            return forecaster
        # For a subject with no paper that year.
        mean, sd = np.full(len(SUBJECTS), 6.0), np.full(len(SUBJECTS), 1.5)
        # So that the first of the two technology papers counts.
        for paper in reversed(cohort.papers):
            usual = national.expected(paper, cohort.year)
            mean[COLUMN[paper]], sd[COLUMN[paper]] = usual.mean, usual.sd
        middle, noise_sd, _ = forecaster.from_marks(cohort)
        rulers = {
            sitting: Ruler.of(points, middle, noise_sd, mean, sd)
            for sitting, points in cohort.mocks.items()
        }
        return replace(forecaster, rulers=rulers)

    def from_marks(self, cohort: Cohort) -> Standings:
        exam = exam_of(self.year)
        rows = model_rows(self.scale.standardise(cohort.marks), self.year)
        own_stage = stages(cohort.marks)
        # A subject with no marks takes the model for the student's latest term in any subject.
        latest = np.maximum(own_stage.max(axis=1, keepdims=True), 0)
        stage_of = np.where(own_stage < 0, latest, own_stage)
        middle, noise_sd, level_sd = np.empty((3, *own_stage.shape))
        for number in np.unique(stage_of):
            stage, cells = self.model.stages[number], np.nonzero(stage_of == number)
            middle[cells] = stage.predict(rows[cells], cells[1])
            noise_sd[cells], level_sd[cells] = stage.noise_sd[cells[1]], stage.level_sd[cells[1]]
        noise_sd *= exam.sd * np.sqrt(1 + GAP_VARIANCE * gaps(cohort.marks))
        noise_sd = np.where(own_stage < 0, np.maximum(noise_sd, UNMARKED_SD), noise_sd)
        alone = SMALL_COHORT / (SMALL_COHORT + self.scale.count.max(axis=0))
        return Standings(
            middle + exam.level, noise_sd, np.hypot(level_sd, UNKNOWN_MARKERS_SD * alone)
        )

    def standings(self, cohort: Cohort) -> Standings:
        middle, noise_sd, level_sd = self.from_marks(cohort)
        shown, pull = mocks.evidence(cohort, self.rulers)
        pull = np.minimum(pull * self.model.mock_trust, MOST_FROM_MOCKS)
        middle = np.clip(middle + pull * (shown - middle), -FARTHEST, FARTHEST)
        return Standings(middle, noise_sd * np.sqrt(1 - mocks.FORESEEABLE * pull), level_sd)

    def estimates(self, cohort: Cohort) -> dict[str, Estimate]:
        """By paper, with an array over students in each field.

        A student who has no marks in the subject gets NaN.
        """
        middle, noise_sd, level_sd = self.standings(cohort)
        middle, own_sd = np.where(cohort.studied(), middle, np.nan), np.hypot(noise_sd, level_sd)
        return {
            paper: _in_points(
                middle[:, COLUMN[paper]],
                own_sd[:, COLUMN[paper]],
                self.national.shock(paper, self.year),
                self.national.expected(paper, self.year),
            )
            for paper in cohort.papers
        }

    def outlooks(self, cohort: Cohort, electives: Sequence[Sequence[str]]) -> Iterator[Outlook]:
        table = {
            paper: np.round(e[:6], 3).T.tolist() for paper, e in self.estimates(cohort).items()
        }
        latest = np.maximum(stages(cohort.marks).max(axis=1), 0).tolist()
        sat_mocks = sum(
            (present(points, axis=1) for points in cohort.mocks.values()), np.zeros(len(cohort))
        )
        for n, chosen in enumerate(electives):
            papers = {}
            for paper, rows in table.items():
                estimate = Estimate(*rows[n])
                if not math.isnan(estimate.score) and _offered(paper, chosen):
                    papers[paper] = estimate
            yield Outlook(
                self.year,
                papers,
                tuple(chosen),
                stage=latest[n],
                history=self.model.history,
                kinship=self.model.kinship,
                national=self.national,
                mocks=int(sat_mocks[n]),
            )

    def to_json(self) -> dict[str, Any]:
        rulers = [[*sitting, *np.array(ruler).tolist()] for sitting, ruler in self.rulers.items()]
        return {"scale": self.scale.to_json(), "rulers": rulers}

    @classmethod
    def from_json(
        cls, model: Model, national: National, year: int, data: dict[str, Any]
    ) -> "Forecaster":
        rulers = {
            (grade, n): Ruler(np.array(zero), np.array(step))
            for grade, n, zero, step in data["rulers"]
        }
        return cls(model, national, year, Scale.from_json(data["scale"]), rulers)


def _in_points(middle: Array, own_sd: Array, shock: float, scale: Distribution) -> Estimate:
    sd = np.hypot(own_sd, shock)
    low, score, high = (points_at(middle + side * Z80 * sd, scale) for side in (-1, 0, 1))
    slope = (high - low) / (2 * Z80 * sd)
    percentile = np.interp(middle, _GRID, _PERCENTILES)
    return Estimate(score, low, high, percentile, own_sd * slope, shock * slope)  # type: ignore[arg-type]


def _offered(paper: str, electives: Sequence[str]) -> bool:
    return paper not in curriculum.TECHNOLOGY_PAPERS or paper in technology_papers(electives)


_GRID = np.linspace(-FARTHEST, FARTHEST, 561)
_PERCENTILES = [100 * NORMAL.cdf(standing) for standing in _GRID]
