"""Everything that the pages ask about one student, each thing worked out when it is first needed."""

from functools import cached_property

import numpy as np

from predictions.admissions.advice.routes import Routes
from predictions.admissions.advice.suggestions import Preferences, Suggester, Suggestion, fitting_fields, shelf_of
from predictions.admissions.advice.wishlist import MINIMUM_IN_DOUBT, WishStatus, check, review
from predictions.admissions.catalogue.core.fields import fields
from predictions.admissions.catalogue.core.types import Field, Programme
from predictions.admissions.catalogue.store import catalogue_for
from predictions.admissions.chances.assessment import MATCH, Assessment
from predictions.admissions.models import Profile, Wish
from predictions.admissions.rulebook import rules_for
from predictions.admissions.status import assessment_of, candidate_of
from predictions.admissions.transcripts import subject_averages
from predictions.scores.forest.outlook import Outlook
from predictions.scores.outlooks import outlook_for
from students.access import Request, sees_forecast
from students.models import Student
from students.records.transcript import Transcript

# Fields that colleges and vocational schools commonly teach.
PRACTICAL_FIELDS = ("721", "722", "734", "748", "751", "754", "758", "762", "764", "772", "776", "781", "784")


class Advisee:
    def __init__(self, student: Student, outlook: Outlook | None) -> None:
        self.student, self.candidate = student, candidate_of(student, outlook)
        self.outlook = self.candidate.outlook
        self.catalogue = catalogue_for(student.school_id, student.exam_year)
        self.rules = rules_for(student.school_id, student.exam_year)

    @classmethod
    def as_seen(cls, request: Request, student: Student) -> "Advisee":
        """With no outlook, and so no chances, for a reader who may not see the forecast."""
        return cls(student, outlook_for(student) if sees_forecast(request, student) else None)

    @cached_property
    def assessment(self) -> Assessment | None:
        return assessment_of(self.candidate, self.catalogue, self.rules)

    @cached_property
    def profile(self) -> Profile:
        return Profile.objects.filter(student=self.student).first() or Profile()

    @cached_property
    def preferences(self) -> Preferences:
        return Preferences(self.profile.answers, **self.profile.filters)

    @cached_property
    def wishes(self) -> list[Wish]:
        return list(Wish.objects.filter(student=self.student))

    @cached_property
    def wished(self) -> list[Programme]:
        return [wish.programme_in(self.catalogue) for wish in self.wishes]

    @cached_property
    def status(self) -> WishStatus:
        return review(self.wished, self.rules, self.outlook, self.assessment)

    def checked_wishes(self) -> WishStatus:
        """As `status`, without the slower chances of the list as a whole."""
        return check(self.wished, self.rules, self.outlook, self.assessment)

    @cached_property
    def transcript(self) -> Transcript:
        return Transcript(self.student.marks.all())

    @cached_property
    def routes(self) -> Routes:
        averages = subject_averages(self.transcript)
        return Routes(self.catalogue, self.rules, self.candidate, averages, self.profile.credentials)

    def suggester(self, assessment: Assessment) -> Suggester:
        """It takes no notice of the wishes, so that the list holds still while a student picks from it."""
        return Suggester(assessment, self.preferences)

    def safe_additions(self, count: int) -> list[Suggestion]:
        """For a list with no safe choice: safe programmes like the ones on it."""
        if not (self.status.no_safe_choice and self.status.assessment):
            return []
        return Suggester(self.status.assessment, self.preferences, self.wished).suggest(count, ["safe"])["safe"]

    def wanted(self, assessment: Assessment) -> tuple[np.ndarray, bool]:
        """Positions of the wishes that can have a chance, or else of all that the filters allow; and which it is."""
        shelf = shelf_of(assessment.offers)
        wished = [shelf.position[programme] for programme in self.wished if programme in shelf.position]
        return (np.array(wished), True) if wished else (np.flatnonzero(shelf.allowed(self.preferences)), False)

    @cached_property
    def needs_other_paths(self) -> bool:
        """Whether the university floor is in doubt, or no university in the catalogue is an even chance."""
        if not (assessment := self.assessment):
            return False
        chances = assessment.by_programme[assessment.offers.degree[assessment.offers.starts]]
        return assessment.minimum_chance < MINIMUM_IN_DOUBT or bool(0 <= chances.max(initial=-1) < MATCH)

    @cached_property
    def practical_fields(self) -> list[Field]:
        return fitting_fields((fields()[code] for code in PRACTICAL_FIELDS), self.outlook, self.profile.answers, 4)

    def colleges(self, count: int = 8) -> list[Programme]:
        """Those in the fields that fit come first."""
        fitting = {field.code for field in self.practical_fields}
        found = [p for p in self.catalogue.programmes if p.level != "university" and self.preferences.allows(p)]
        return sorted(found, key=lambda programme: programme.field.code not in fitting)[:count]
