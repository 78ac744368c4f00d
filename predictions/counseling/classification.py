"""Everything that the desk says about a student, worked out from today's records."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from predictions.admissions.advice.wishlist import WishStatus
from predictions.admissions.advisee import Advisee
from predictions.admissions.passing import Prospects, prospects
from predictions.admissions.rulebook import rules_for
from predictions.admissions.rules import Rules
from predictions.admissions.status import wish_statuses
from predictions.admissions.transcripts import record_of
from predictions.counseling import school_record
from predictions.counseling.models import Override, Target
from predictions.counseling.rules import levels
from predictions.counseling.rules.leaning import Leaning, leaning_of
from predictions.scores.forest.outlook import Estimate, Outlook
from predictions.scores.outlooks import outlook_for, outlooks_for
from students.models import Marks, Student
from students.queries import batches, by_student
from students.records.transcript import Transcript

AT_RISK = 0.05  # the chance of not passing
REVISE_BELOW_PERCENTILE = 25
REVISE_SHORT_OF_TARGET = 1.0
IN_MEMORY = 500  # students at a time


class Aim(NamedTuple):
    paper: str
    target: float
    estimate: Estimate | None

    @property
    def chance(self) -> float | None:
        return self.estimate.chance_of(self.target) if self.estimate else None


@dataclass
class Classification:
    """`level`, `leaning`, `at_risk` and `outlook` follow a counselor's overrides; their `computed_` twins do not."""

    student: Student
    transcript: Transcript
    rules: Rules
    computed_outlook: Outlook | None  # None without a forecast or result, and for a student who opted out
    wishes: WishStatus | None
    targets: Mapping[str, float]
    overrides: Mapping[str, Override]

    def without_forecast(self) -> "Classification":
        """What a reader who may not see the forecast is shown."""
        return replace(self, computed_outlook=None, wishes=None)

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
        return self._override("level") or self.computed_level

    @property
    def level_differs(self) -> bool:
        """An override settles the question."""
        return "level" not in self.overrides and any(level.differs for level in self.levels)

    @cached_property
    def drop(self) -> school_record.Drop | None:
        return school_record.latest_drop(self.transcript)

    @cached_property
    def outlook(self) -> Outlook | None:
        if not (outlook := self.computed_outlook):
            return None
        for paper in outlook.papers.keys() & self.overrides.keys():
            outlook = outlook.with_score(paper, float(self._override(paper)))
        return outlook

    @property
    def has_sat(self) -> bool:
        return bool(self.outlook and self.outlook.has_sat)

    @cached_property
    def computed_leaning(self) -> Leaning | None:
        blocks = self.outlook.blocks() if self.outlook else []
        return leaning_of({block.code: block.estimate.percentile for block in blocks})

    @property
    def leaning(self) -> str:
        return (self._override("leaning") or self.computed_leaning.code) if self.computed_leaning else ""

    @cached_property
    def graduation(self) -> Prospects | None:
        return prospects(self.rules, self.outlook, record_of(self.student, self.transcript)) if self.outlook else None

    @property
    def computed_at_risk(self) -> bool:
        return self.graduation is not None and self.graduation.fail_chance >= AT_RISK

    @property
    def at_risk(self) -> bool:
        if self.graduation and not self.graduation.real and "risk" in self.overrides:
            return self._override("risk") == "yes"
        return self.computed_at_risk

    @cached_property
    def to_come(self) -> dict[str, Estimate]:
        """The papers that the student has yet to sit, or may yet choose."""
        if not self.outlook or self.outlook.has_sat:
            return {}
        exempt = {"foreign_language"} if self.student.language_exempt else set()
        papers = self.outlook.papers
        return {p: papers[p] for p in self.outlook.sitting if p not in exempt and not papers[p].real}

    @cached_property
    def revise(self) -> list[str]:
        """The papers to revise first, the lowest forecast first. A student at risk always has one."""
        ordered = sorted(self.to_come, key=lambda paper: self.to_come[paper].score)
        return [paper for paper in ordered if self._needs_revision(paper)] or (ordered[:1] if self.at_risk else [])

    @property
    def aims(self) -> list[Aim]:
        papers = self.outlook.papers if self.outlook else {}
        return [Aim(paper, target, papers.get(paper)) for paper, target in self.targets.items()]

    def _needs_revision(self, paper: str) -> bool:
        estimate = self.to_come[paper]
        short = self.targets.get(paper, 0) - estimate.score
        return estimate.percentile < REVISE_BELOW_PERCENTILE or short >= REVISE_SHORT_OF_TARGET

    def _override(self, what: str) -> str:
        return self.overrides[what].value if what in self.overrides else ""


def classify_one(student: Student) -> Classification:
    return classify_advisee(Advisee(student, outlook_for(student)))


def classify_advisee(advisee: Advisee, with_wishes: bool = False) -> Classification:
    """For a page that also suggests majors, so that both share one reading of the rules, catalogue and chances."""
    student, outlook = advisee.student, advisee.outlook if advisee.outlook.papers else None
    return Classification(
        student=student,
        transcript=advisee.transcript,
        rules=advisee.rules,
        computed_outlook=outlook,
        wishes=advisee.checked_wishes() if with_wishes and outlook else None,
        targets=dict(student.targets.order_by("pk").values_list("paper", "score")),
        overrides={override.what: override for override in student.overrides.select_related("author")},
    )


def classify(students: Iterable[Student]) -> Iterator[Classification]:
    """Students of one school, in their order, with a fixed number of queries for each batch of them."""
    for batch in batches(students, IN_MEMORY):
        yield from _classify_batch(batch)


def _classify_batch(students: list[Student]) -> Iterator[Classification]:
    school = students[0].school
    rules = {year: rules_for(school.pk, year) for year in {student.exam_year for student in students}}
    outlooks = outlooks_for(students)
    wishes = wish_statuses(school, students, outlooks)
    marks = by_student(students, Marks.objects.all())
    targets = by_student(students, Target.objects.order_by("pk"))
    overrides = by_student(students, Override.objects.select_related("author"))
    for student in students:
        yield Classification(
            student=student,
            transcript=Transcript(marks[student.pk]),
            rules=rules[student.exam_year],
            computed_outlook=outlooks.get(student.pk),
            wishes=wishes[student.pk] if student.pk in outlooks else None,
            targets={target.paper: target.score for target in targets[student.pk]},
            overrides={override.what: override for override in overrides[student.pk]},
        )
