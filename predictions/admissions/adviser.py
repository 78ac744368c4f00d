"""What to suggest to one applicant. Each thing is worked out when a page first asks for it."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from predictions.admissions.advice import colleges, electives, wishlist
from predictions.admissions.advice.colleges import College
from predictions.admissions.advice.electives import ElectiveChange, Pair
from predictions.admissions.advice.preferences import Preferences
from predictions.admissions.advice.suggestions import BANDS, Suggester, Suggestion
from predictions.admissions.advice.table import table_of
from predictions.admissions.applicants import Applicant
from predictions.admissions.chances.assessment import Assessment
from predictions.admissions.chances.chance import MATCH, REACH, SAFE
from predictions.catalogue.study_fields import fields, majors
from students.core.messages import Message, gettext_noop
from students.models import School

EDUCATION, TEACHER_TRAINING = "714", "71402"
MOST_OUT_OF_REACH = 3

LIST_IS_FULL = gettext_noop("The list is full. Remove a wish to make room for a safe one.")
NOT_SAFE_BEFORE_A_PASS = gettext_noop(
    "No wish is safe until graduation is, so passing the exam comes first."
)
NONE_SAFE_IN_FILTERS = gettext_noop("No safe programme was found within your filters.")
NONE_SAFE = gettext_noop("No programme in the catalogue is a safe choice on these scores.")


class MajorOutOfReach(NamedTuple):
    """A major that the student asked for, in which nothing is even a reach."""

    name: str
    nearest: Suggestion | None


class Adviser:
    def __init__(self, applicant: Applicant, defaults: Mapping[str, Any] | None = None) -> None:
        """For many students of a school, read `school_defaults` once and pass them."""
        self.applicant = applicant
        self._defaults = defaults

    @cached_property
    def defaults(self) -> Mapping[str, Any]:
        if self._defaults is None:
            return school_defaults(self.applicant.student.school_id)
        return self._defaults

    @cached_property
    def preferences(self) -> Preferences:
        """Each filter is the student's own if they set it, and else the school's."""
        profile = self.applicant.profile
        return Preferences(profile.answers, **{**self.defaults, **profile.filters})

    @cached_property
    def suggester(self) -> Suggester | None:
        """It leaves no wish out, so that the list holds still while a student picks from it."""
        assessment = self.applicant.assessment
        return Suggester(assessment, self.preferences) if assessment else None

    def few_suggestions(self, count: int = 3) -> list[Suggestion]:
        """The top of each band, the likelier bands served first. The hardest comes first."""
        if not self.suggester:
            return []
        bands = self.suggester.suggest(math.ceil(count / len(BANDS)))
        if sum(map(len, bands.values())) < count:
            bands = self.suggester.suggest(count)
        picks = []
        for turn in range(count):
            for band in ("match", "safe", "reach"):
                picks += bands[band][turn : turn + 1]
        if self.needs_other_paths:  # a list of slim chances would mislead
            picks = [pick for pick in picks if pick.chance.probability >= MATCH]
        return sorted(picks[:count], key=lambda pick: pick.chance.probability)

    @cached_property
    def out_of_reach(self) -> list[MajorOutOfReach]:
        if not (suggester := self.suggester) or self.applicant.bar:
            return []
        # Whoever ticks education most likely means to teach, and its other majors are much easier.
        codes = [TEACHER_TRAINING if c == EDUCATION else c for c in self.preferences.fields]
        chances = suggester.assessment.by_programme
        found = []
        for code in dict.fromkeys(codes):
            offered = np.flatnonzero(suggester.allowed & suggester.table.of_majors([code]))
            offered = offered[chances[offered] >= 0]
            if (chances[offered] >= REACH).any():
                continue
            # Long shots tie at the lowest chance, and the lowest cut-off then decides.
            order = np.lexsort((suggester.table.cutoff[offered], -chances[offered]))
            nearest = suggester.explain(offered[order[:1]].tolist())
            found.append(MajorOutOfReach(name_of_major(code), nearest[0] if nearest else None))
            if len(found) == MOST_OUT_OF_REACH:
                break
        return found

    @cached_property
    def needs_other_paths(self) -> bool:
        """Whether colleges come before universities, by the student's choice or scores."""
        applicant = self.applicant
        if applicant.bar or applicant.minimum_in_doubt or self.wants_no_degree:
            return True
        if not self.suggester:
            return False
        chances = self.suggester.assessment.by_programme[self.suggester.table.degree]
        return bool(0 <= chances.max(initial=-1) < MATCH)

    @property
    def wants_no_degree(self) -> bool:
        return not self.applicant.profile.wants_wishes

    @property
    def pass_in_doubt(self) -> bool:
        return self.applicant.assessment is not None and self.applicant.candidate.pass_chance < SAFE

    @cached_property
    def all_colleges(self) -> list[College]:
        return colleges.colleges_near(self.applicant.catalogue, self.preferences)

    def colleges(self, count: int = 4) -> list[College]:
        return colleges.short_list(self.all_colleges, self.preferences, count)

    def safe_additions(self, count: int) -> list[Suggestion]:
        """For a list with no safe choice: programmes like those on it, which count at its end."""
        status = self.applicant.checked_wishes
        if not (
            status.no_safe_choice and status.assessment and self._would_count(is_teaching=False)
        ):
            return []
        teaching_counts = self._would_count(is_teaching=True)
        suggester = Suggester(
            status.assessment, self.preferences, self.applicant.wished, teaching_counts
        )
        return suggester.suggest(count, ["safe"])["safe"]

    @property
    def why_no_additions(self) -> Message:
        if not self.pass_in_doubt and not self._would_count(is_teaching=False):
            return Message(LIST_IS_FULL)
        return self.why_none_safe

    @property
    def why_none_safe(self) -> Message:
        if self.pass_in_doubt:
            return Message(NOT_SAFE_BEFORE_A_PASS)
        return Message(NONE_SAFE_IN_FILTERS if self.preferences.narrows else NONE_SAFE)

    def wished_positions(self, assessment: Assessment) -> np.ndarray:
        """In `offers.programmes`. Two old wishes for what is now one programme count once."""
        return np.unique(table_of(assessment.offers).positions_of(self.applicant.wished))

    def allowed_positions(self, assessment: Assessment) -> np.ndarray:
        return np.flatnonzero(table_of(assessment.offers).allowed(self.preferences))

    @cached_property
    def elective_pairs(self) -> list[Pair]:
        assessment = self.applicant.over_all_electives
        return electives.pairs_of(assessment, self.applicant.situation.record) if assessment else []

    @cached_property
    def best_elective_change(self) -> ElectiveChange | None:
        outlook, assessment = self.applicant.outlook, self.applicant.over_all_electives
        if not assessment or outlook.has_begun or not outlook.electives_known:
            return None
        return electives.best_change(
            self.elective_pairs,
            self.allowed_positions(assessment),
            self.wished_positions(assessment),
        )

    def _would_count(self, is_teaching: bool) -> bool:
        rank = len(self.applicant.wishes) + 1
        return not wishlist.order_problem(rank, is_teaching, self.applicant.rules)


def school_defaults(school_id: int) -> dict[str, Any]:
    """The filters of a student who has set none, as fields of `Preferences`."""
    school = School.objects.values_list("province", "advice_settings__filters")
    province, filters = school.get(pk=school_id)
    return {"home": province, **(filters or {})}


def name_of_major(code: str) -> str:
    """Of a field, a group or one major."""
    named = fields().get(code) or majors().get(code)
    return named.name if named else code
