"""A student's situation, met with the catalogue.

Each thing is worked out when a page first asks for it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from predictions.admissions.advice import routes, wishlist
from predictions.admissions.advice.wishlist import MINIMUM_IN_DOUBT, PAPERS_NOT_SAT, WishStatus
from predictions.admissions.chances.assessment import Assessment, assess
from predictions.admissions.chances.candidate import ExamCandidate
from predictions.admissions.chances.chance import Chance
from predictions.admissions.chances.transcript import TranscriptMarks, marks_of
from predictions.admissions.models import Profile, Wish
from predictions.catalogue.snapshot import Catalogue
from predictions.catalogue.store import catalogue_for
from predictions.catalogue.types import Cutoff, Programme
from predictions.scores.forest.estimates import Z80
from predictions.scores.forest.outlook import Outlook
from predictions.situation.situations import Situation, get_situation, situations_of
from students import curriculum
from students.access import Request
from students.core.messages import Message, gettext_noop
from students.core.queries import by_student
from students.models import Student
from students.periods import Period
from students.transcript import Transcript

PAPERS_IN_A_COMBINATION = 3

UNDER_MINIMUM = gettext_noop(
    "The best total of three papers is %(total)s, and universities ask for at least %(points)s, "
    "whatever the way in."
)
OTHER_ELECTIVES = gettext_noop("This chance holds only if your electives include %(papers)s.")
NO_SCORES = Message(gettext_noop("There are no scores to work out a chance from yet."))


class Bar(NamedTuple):
    """What real results rule out, by any way in."""

    reason: Message
    colleges_too: bool

    def rules_out(self, programme: Programme) -> bool:
        if programme.level == "college":
            return self.colleges_too
        return programme.level == "university"


class Applicant:
    def __init__(
        self,
        situation: Situation,
        catalogue: Catalogue | None = None,
        wishes: list[Wish] | None = None,
        profile: Profile | None = None,
    ) -> None:
        """What is not given is read when it is needed."""
        self.situation, self.student, self.rules = situation, situation.student, situation.rules
        self.catalogue = catalogue or catalogue_for(self.student.school_id, self.student.exam_year)
        self._wishes, self._profile = wishes, profile

    @cached_property
    def outlook(self) -> Outlook:
        """With no scores, and so no chances, for a student who opted out."""
        outlook = self.situation.outlook
        return outlook if self.situation.gets_advice else replace(outlook, papers={}, absent=())

    @cached_property
    def candidate(self) -> ExamCandidate:
        graduation = (0.0, 0.0)
        if prospects := self.situation.graduation:
            graduation = (prospects.score, (prospects.high - prospects.low) / 2 / Z80)
        return ExamCandidate(
            self.outlook,
            self.student.region,
            self.student.priority_group,
            self.student.admission_bonus,
            pass_chance=1 - (self.situation.fail_chance or 0),
            marks=marks_in(self.situation.transcript),
            credentials=self.profile.credentials,
            graduation=graduation,
        )

    @cached_property
    def over_all_electives(self) -> Assessment | None:
        """Each programme by whichever electives suit it.

        None until there are papers enough for a combination.
        """
        if len(self.outlook.sitting) < PAPERS_IN_A_COMBINATION:
            return None
        return assess(self.candidate, self.catalogue, self.rules)

    @property
    def assessment(self) -> Assessment | None:
        """By the chosen electives, or else by those that the wish list assumes."""
        if self.outlook.electives_known:
            return self.over_all_electives
        return self.checked_wishes.assessment

    @property
    def assumed_electives(self) -> tuple[str, ...]:
        return () if self.outlook.electives_known else self.checked_wishes.assumed_electives

    @cached_property
    def bar(self) -> Bar | None:
        if not self.situation.gets_advice:
            return None
        if self.situation.failure:
            return Bar(self.situation.failure, colleges_too=True)
        if self.outlook.has_sat and self.minimum_in_doubt:
            combinations, points = self.outlook.combinations(), self.rules.minimum_total or 0
            total = combinations[0].estimate.score if combinations else 0
            if total < points:
                reason = Message(UNDER_MINIMUM, {"total": total, "points": points})
                return Bar(reason, colleges_too=False)
        return None

    @property
    def minimum_in_doubt(self) -> bool:
        return self.assessment is not None and self.assessment.minimum_chance < MINIMUM_IN_DOUBT

    @cached_property
    def profile(self) -> Profile:
        return self._profile or Profile.objects.filter(student=self.student).first() or Profile()

    @cached_property
    def wishes(self) -> list[Wish]:
        if self._wishes is not None:
            return self._wishes
        return list(Wish.objects.filter(student=self.student))

    @cached_property
    def wished(self) -> list[Programme]:
        return [wish.programme_in(self.catalogue) for wish in self.wishes]

    @cached_property
    def checked_wishes(self) -> WishStatus:
        return wishlist.check(self.wished, self.rules, self.outlook, self.over_all_electives)

    @cached_property
    def status(self) -> WishStatus:
        return wishlist.simulated(self.checked_wishes)

    def why_uncounted(self, programme: Programme) -> Message | None:
        """For a programme that is on the list, in a place where it does not count."""
        if programme not in self.wished:
            return None
        rank = self.wished.index(programme) + 1
        return wishlist.order_problem(rank, programme.teaching, self.rules)

    def chances_of(self, programmes: Sequence[Programme]) -> list[Chance | None]:
        """Each by its best way in.

        One that the assumed electives do not open gets the chance that others would give, and says
        so.
        """
        if not self.assessment or not self.over_all_electives:
            return [None] * len(programmes)
        chances = self.assessment.of_each(programmes)
        if self.assumed_electives and not all(chances):
            for number, other in enumerate(self.over_all_electives.of_each(programmes)):
                if other and not chances[number]:
                    chances[number] = replace(other, proviso=self.electives_needed(other))
        return chances

    def why_no_chance(self, programme: Programme) -> Message:
        if not self.assessment:
            return programme.no_chance or NO_SCORES
        if programme.options:
            return Message(PAPERS_NOT_SAT)
        unrated = self.unrated_ways(programme)
        if unrated and unrated[0][0].method == "composite":
            return unrated[0][1]
        return programme.no_chance or NO_SCORES

    def unrated_ways(self, programme: Programme) -> list[tuple[Cutoff, Message]]:
        if not self.assessment or self.is_barred_from(programme):
            return []
        return routes.unrated_ways(self.assessment, programme)

    def is_barred_from(self, programme: Programme) -> bool:
        return self.bar is not None and self.bar.rules_out(programme)

    def electives_needed(self, chance: Chance) -> Message:
        electives = curriculum.elective_papers(self.student.exam_year)
        names = [curriculum.SUBJECT_NAMES[paper] for paper in chance.papers if paper in electives]
        return Message(OTHER_ELECTIVES, {"papers": Message.listing(names)})


def marks_in(transcript: Transcript) -> TranscriptMarks | None:
    years, terms = {}, {}
    for grade in curriculum.GRADES:
        if marks := transcript.latest(grade):
            years[grade] = marks
            # A few early year marks do not finish a year.
            finished = transcript.scores.get(Period(grade, "year"), {})
            terms[grade] = 2 if 2 * len(finished) > len(marks) else 1
    whole_year = transcript.stored.get(Period(12, "year"))
    return marks_of(years, terms, whole_year.level if whole_year else "")


def get_applicant(request: Request, pk: int) -> Applicant:
    """As this reader may see the student, or 404 for an outsider."""
    return Applicant(get_situation(request, pk))


def applicants_of(students: Sequence[Student]) -> Iterator[Applicant]:
    """Students of one school as staff see them, without a query for each."""
    wishes = by_student(students, Wish.objects.all())
    profiles = by_student(students, Profile.objects.all())
    years = {student.exam_year for student in students}
    catalogues = {year: catalogue_for(students[0].school_id, year) for year in years}
    for situation in situations_of(students):
        student = situation.student
        profile = profiles[student.pk][0] if profiles[student.pk] else Profile()
        yield Applicant(situation, catalogues[student.exam_year], wishes[student.pk], profile)
