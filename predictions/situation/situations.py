"""One answer for each student and reader.

Every page, count, chance, report and export is drawn from it.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from predictions.scores.forest.estimates import Estimate
from predictions.scores.forest.outlook import LANGUAGE, Outlook, Paper
from predictions.scores.models import Forecast
from predictions.scores.stored_forecasts import national_for, unpack
from predictions.situation import graduation_risk
from predictions.situation.graduation import GraduationRecord
from predictions.situation.graduation_risk import Prospects
from predictions.situation.models import Override
from predictions.situation.rulebook import rules_for
from predictions.situation.rules import AT_RISK, Rules
from predictions.situation.transcripts import record_of
from students import curriculum
from students.access import Request, get_student, views_as_student
from students.core.messages import Message
from students.core.queries import batches, by_student, rows_of
from students.models import Marks, Student
from students.periods import EXAM, TERMS
from students.transcript import Transcript

IN_MEMORY = 500  # students at a time


@dataclass(frozen=True)
class Situation:
    student: Student
    for_student: bool  # the reader is the student, or staff previewing what the student sees
    is_hidden: bool  # from this reader, until staff release it; there are then no scores here
    rules: Rules
    transcript: Transcript
    unadjusted: Outlook  # real results over the model's own forecasts
    overrides: Mapping[str, Override]  # all that are stored, in force or not

    @cached_property
    def outlook(self) -> Outlook:
        """The scores that count.

        A result beats a counselor's value, and that beats the forecast.
        """
        outlook = self.unadjusted
        for paper in outlook.papers.keys() & self.overrides.keys():
            outlook = outlook.with_score(paper, float(self.judgement(paper)))
        return outlook

    @property
    def has_scores(self) -> bool:
        return bool(self.outlook.papers or self.outlook.absent)

    @property
    def gets_advice(self) -> bool:
        """A student who opted out keeps their real results, and nothing is inferred from them."""
        return self.has_scores and not self.student.opted_out

    @cached_property
    def record(self) -> GraduationRecord | None:
        return record_of(self.student, self.transcript)

    @cached_property
    def graduation(self) -> Prospects | None:
        if not self.has_scores:
            return None
        return graduation_risk.prospects(self.rules, self.outlook, self.record)

    @cached_property
    def failure(self) -> Message | None:
        """Why the real results bar graduation, if they do."""
        return graduation_risk.failure(self.rules, self.outlook, self.graduation)

    @property
    def fail_chance(self) -> float | None:
        if self.failure:
            return 1.0
        return self.graduation.fail_chance if self.graduation else None

    @property
    def risk_is_open(self) -> bool:
        """Whether passing is still a matter of judgement, which results have not settled."""
        return self.graduation is not None and not self.graduation.real and not self.failure

    @property
    def figures_show_risk(self) -> bool:
        return (self.fail_chance or 0) >= AT_RISK

    @property
    def at_risk(self) -> bool:
        """The flag for staff.

        A counselor's judgement moves it, and leaves the figures as they are.
        """
        if self.risk_is_open and "risk" in self.overrides:
            return self.judgement("risk") == "yes"
        return self.figures_show_risk

    @property
    def to_come(self) -> dict[str, Estimate]:
        """The forecasts of the papers that the student has yet to sit, or may yet choose."""
        papers = self.outlook.papers
        return {paper: papers[paper] for paper in self.outlook.sitting if not papers[paper].real}

    @property
    def to_prepare(self) -> dict[str, Estimate]:
        """Empty once the exam is held, when a paper with a forecast only awaits its result."""
        return {} if self.outlook.has_begun else self.to_come

    @property
    def has_next_term(self) -> bool:
        return self.outlook.stage != len(TERMS) - 1 and not self.outlook.has_begun

    @property
    def electives_are_open(self) -> bool:
        """A student who is exempt from the language has only one to choose."""
        outlook = self.outlook
        chosen = set(outlook.electives).difference(outlook.unsat)
        return not outlook.electives_known and not (chosen and outlook.exemption_counts)

    @property
    def lacks_marks(self) -> bool:
        """Whether graduation cannot be judged on the student's own marks in every paper."""
        if not self.graduation:
            return True
        return bool(self.outlook.unforecast or self.graduation.placeholders)

    def judgement(self, what: str) -> str:
        return self.overrides[what].value if what in self.overrides else ""

    def papers(self) -> list[Paper]:
        return self.outlook.listed_papers() if self.has_scores else []

    def exam_papers(self) -> list[Paper]:
        """Those that the student sits. Open electives are filled as in the graduation score."""
        outlook = self.outlook
        sat = {*curriculum.fixed_papers(outlook.exam_year), *outlook.absent, *outlook.unforecast}
        sat.update(graduation_risk.likely_electives(outlook))
        if outlook.exemption_counts:
            sat.add(LANGUAGE)
        return [paper for paper in self.papers() if paper.code in sat or paper.basis == "result"]


def get_situation(request: Request, pk: int) -> Situation:
    """As this reader may see it, or 404 for an outsider."""
    return situation_of(get_student(request, pk), views_as_student(request))


def situation_of(student: Student, for_student: bool = False) -> Situation:
    return next(situations_of([student], for_student))


def situations_of(students: Iterable[Student], for_student: bool = False) -> Iterator[Situation]:
    """Students of one school, in their order, with a fixed number of queries for each batch."""
    for batch in batches(students, IN_MEMORY):
        yield from read_batch(batch, for_student)


def read_batch(students: list[Student], for_student: bool) -> Iterator[Situation]:
    school_id = students[0].school_id
    national = national_for(school_id)
    years = {student.exam_year for student in students}
    rules = {year: rules_for(school_id, year) for year in years}
    marks = by_student(students, Marks.objects.all())
    overrides = by_student(students, Override.objects.all())
    stored = rows_of(students, Forecast.objects.values_list("student", "exam_year", "content"))
    forecasts = {(pk, year): content for pk, year, content in stored}

    for student in students:
        transcript = Transcript(marks[student.pk])
        is_hidden = for_student and not student.released
        forecast = None
        if not is_hidden and not student.opted_out:
            forecast = forecasts.get((student.pk, student.exam_year))
        outlook = unpack(forecast, student, national)
        exam = transcript.stored.get(EXAM)
        if exam and not is_hidden:
            outlook = outlook.with_results(exam.scores, exam.absent)
        else:
            outlook = outlook.with_results({})  # this still takes out an exempt language
        yield Situation(
            student=student,
            for_student=for_student,
            is_hidden=is_hidden,
            rules=rules[student.exam_year],
            transcript=transcript,
            unadjusted=outlook,
            overrides={override.what: override for override in overrides[student.pk]},
        )
