"""A student's level, leaning, drops and what to revise, on top of their situation."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from predictions.admissions.advice.wishlist import WishStatus
from predictions.admissions.applicants import Applicant, applicants_of
from predictions.admissions.chances.chance import SAFE
from predictions.counseling import school_record
from predictions.counseling.models import Target
from predictions.counseling.rules.leaning import Leaning, leaning_of
from predictions.scores.forest.estimates import Estimate
from predictions.scores.forest.outlook import Block
from predictions.situation import levels
from predictions.situation.situations import IN_MEMORY, Situation
from students.core.queries import batches, by_student
from students.models import Student

REVISE_BELOW_PERCENTILE = 25
REVISE_SHORT_OF_TARGET = 1.0


class Aim(NamedTuple):
    paper: str
    target: float
    estimate: Estimate | None

    @property
    def chance(self) -> float | None:
        return self.estimate.chance_of(self.target) if self.estimate else None


class Classification:
    """`level` and `leaning` follow a counselor's overrides; their `computed_` twins do not."""

    def __init__(self, applicant: Applicant, targets: Iterable[Target]) -> None:
        self.applicant = applicant
        self.student = applicant.student
        self.situation = applicant.situation
        self.transcript = self.situation.transcript
        self.outlook = self.situation.outlook
        self.targets = {target.paper: target.score for target in targets}

    @property
    def at_risk(self) -> bool:
        return self.situation.at_risk

    @property
    def wishes(self) -> WishStatus | None:
        """None for a student who has no list, gets no advice, or has failed the exam."""
        if not self.applicant.wishes or not self.situation.gets_advice or self.situation.failure:
            return None
        return self.applicant.checked_wishes

    @property
    def lacks_safe_wish(self) -> bool:
        if not self.wishes or not self.wishes.no_safe_choice:
            return False
        # No wish is safer than the pass itself, so the flag would only repeat the risk to that.
        assessment = self.wishes.assessment
        if self.at_risk and assessment and assessment.pass_chance < SAFE:
            return False
        return self.applicant.profile.wants_wishes

    @property
    def has_sharp_drop(self) -> bool:
        """Once the exam is sat, a drop in marks no longer matters."""
        return bool(self.drop) and not self.outlook.has_sat

    @property
    def needs_attention(self) -> bool:
        """Whether any of `concerns.CONCERNS` holds."""
        if self.at_risk or self.has_sharp_drop or self.outlook.unforecast or self.level_differs:
            return True
        return self.wishes is not None and (self.wishes.electives_misfit or self.lacks_safe_wish)

    @cached_property
    def levels(self) -> list[school_record.Level]:
        return school_record.levels_of(self.transcript, self.student.exam_year)

    @property
    def circular(self) -> str:
        return levels.circular(self.student.exam_year)

    @property
    def computed_level(self) -> str:
        return self.levels[-1].name if self.levels else ""

    @property
    def level(self) -> str:
        return self.situation.judgement("level") or self.computed_level

    @property
    def level_differs(self) -> bool:
        """An override settles the question."""
        return "level" not in self.situation.overrides and any(
            level.differs for level in self.levels
        )

    @cached_property
    def drop(self) -> school_record.Drop | None:
        return school_record.latest_drop(self.transcript)

    @cached_property
    def blocks(self) -> list[Block]:
        return self.outlook.blocks()

    @cached_property
    def measures(self) -> list[Block]:
        """Each paper that the student sits, as a block of one, and then the two blocks."""
        return [
            *(Block(paper, (paper,), self.outlook.papers[paper]) for paper in self.outlook.sitting),
            *self.blocks,
        ]

    @cached_property
    def computed_leaning(self) -> Leaning | None:
        if not self.situation.gets_advice:
            return None
        return leaning_of(self.blocks)

    @property
    def leaning(self) -> str:
        if not self.computed_leaning:
            return ""
        return self.situation.judgement("leaning") or self.computed_leaning.code

    @cached_property
    def overrides_in_force(self) -> set[str]:
        """Results, an opt-out or a change of electives can make a stored override idle."""
        applies = {
            "level": True,
            "leaning": bool(self.computed_leaning),
            "risk": self.situation.risk_is_open,
        }
        return {
            what
            for what in self.situation.overrides
            if applies.get(what, what in self.outlook.adjusted)
        }

    @cached_property
    def revise(self) -> list[str]:
        """The papers to revise first, the lowest forecast first.

        Until the exam, a student at risk always has one.
        """
        forecasts = self.situation.to_prepare
        ordered = sorted(forecasts, key=lambda paper: forecasts[paper].score)
        weak = [paper for paper in ordered if self._needs_revision(paper, forecasts[paper])]
        return weak or (ordered[:1] if self.at_risk else [])

    @property
    def aims(self) -> list[Aim]:
        return [
            Aim(paper, target, self.outlook.papers.get(paper))
            for paper, target in self.targets.items()
        ]

    def _needs_revision(self, paper: str, estimate: Estimate) -> bool:
        short = round(self.targets.get(paper, 0) - estimate.score, 2)
        return estimate.percentile < REVISE_BELOW_PERCENTILE or short >= REVISE_SHORT_OF_TARGET


def classify_one(situation: Situation) -> Classification:
    return Classification(Applicant(situation), situation.student.targets.order_by("pk"))


def classify(students: Iterable[Student]) -> Iterator[Classification]:
    """Students of one school as staff see them, with a fixed number of queries for each batch."""
    for batch in batches(students, IN_MEMORY):
        targets = by_student(batch, Target.objects.order_by("pk"))
        for applicant in applicants_of(batch):
            yield Classification(applicant, targets[applicant.student.pk])
