"""A plan's class lists, of the students whom the reader may see."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

from django.db.models import Count, F, FilteredRelation, Q, QuerySet
from django.db.models.functions import Abs, Coalesce
from django.utils.translation import gettext as _

from predictions.counseling.cohorts import VisibleCohort
from predictions.counseling.mocks.sittings import sittings_in
from predictions.counseling.models import Placement, RevisionClass, RevisionPlan
from predictions.counseling.revision.takers import forecast_below, with_forecasts
from predictions.counseling.rules.revision import LEFT_OUT, MARGIN, ClassRanges
from predictions.situation.models import is_held
from students import curriculum
from students.core.queries import batches
from students.models import Marks, Student
from students.periods import Period
from students.search import has_words
from students.tables.writing import excel_bytes


class Member(NamedTuple):
    pk: int
    full_name: str
    class_name: str  # the homeroom
    code: str
    number: int  # of the revision class, or LEFT_OUT
    forecast: float | None
    decided_at: float | None  # the forecast when staff last decided on this student
    sits: bool
    is_held: bool
    mock: float | None


@dataclass
class ClassLists:
    plan: RevisionPlan
    cohort: VisibleCohort

    @cached_property
    def classes(self) -> dict[int, RevisionClass]:
        return {each.number: each for each in self.plan.classes.all()}

    @cached_property
    def names(self) -> dict[int, str]:
        names = {number: self.plan.class_name(number) for number in self.classes}
        return names | {LEFT_OUT: _("In no class")}

    @cached_property
    def sizes(self) -> dict[int, int]:
        placed = self.cohort.students.filter(placements__plan=self.plan)
        counts = dict(placed.values_list("placements__number").annotate(Count("pk")))
        return {number: counts.get(number, 0) for number in self.classes}

    @cached_property
    def latest_mock(self) -> Period | None:
        sittings = sittings_in(self.cohort.mock_tallies.filter(paper=self.plan.paper))
        return sittings[-1] if sittings else None

    @cached_property
    def score_name(self) -> str:
        """A result takes the place of its forecast."""
        has_results = self.cohort.tallies.filter(code=self.plan.paper, results__gt=0).exists()
        return _("Forecast or result") if has_results else _("Forecast")

    def members(self, numbers: Collection[int]) -> list[Member]:
        placed = self.plan.placements.filter(number__in=numbers).values("student")
        students = self._students.filter(pk__in=placed)
        return self._described(students.order_by("number", "sort_key", "pk"))

    def roll(self, numbers: Collection[int]) -> dict[int, list[tuple[str, str]]]:
        """Only names and homerooms, for a list that students will read."""
        placed = self.cohort.students.filter(
            placements__plan=self.plan, placements__number__in=numbers
        )
        rows = placed.order_by("sort_key", "pk")
        rolls: dict[int, list[tuple[str, str]]] = {number: [] for number in numbers}
        for number, name, class_name in rows.values_list(
            "placements__number", "full_name", "class_name"
        ):
            rolls[number].append((name, class_name))
        return rolls

    def held_in(self, numbers: Collection[int]) -> list[str]:
        """The names of those whom their class's level would tell what is being held back."""
        placed = self.plan.placements.filter(number__in=numbers).values("student")
        held = self.cohort.students.filter(is_held(), pk__in=placed).order_by("sort_key", "pk")
        return list(held.values_list("full_name", flat=True))

    def search(self, text: str, most: int) -> list[Member]:
        """Among all who sit the paper, so that staff can add a student."""
        found = self._students.filter(has_words(text), Q(sits=True) | Q(number__gt=LEFT_OUT))
        return self._described(found.order_by("sort_key", "pk")[:most])

    def with_ids(self, ids: Iterable[int]) -> dict[int, Member]:
        students = self._students.filter(pk__in=ids).order_by("sort_key", "pk")
        return {member.pk: member for member in self._described(students)}

    def moves_due(self) -> dict[int, int]:
        """Student's id -> the class that now fits them, in the order of their present classes."""
        plan = self.plan
        highs = [each.high for each in self.classes.values()]
        levels = ClassRanges(highs, inf if plan.threshold is None else plan.threshold)
        # Most students have nothing new, and the database rules them out quickly.
        students = self._students.alias(change=Abs(F("score") - F("decided_at")))
        changed = Q(change__gt=MARGIN - 1e-6, summary__has_sat=False)
        is_new = Q(decided_at=None) & (Q(number__gt=LEFT_OUT) | forecast_below(plan.threshold))
        has_dropped_paper = Q(number__gt=LEFT_OUT, sits=False)
        worth_a_look = students.filter(Q(sits=True) & (changed | is_new) | has_dropped_paper)
        rows = worth_a_look.order_by("number", "sort_key", "pk")
        due = {}
        for pk, sits, score, number, decided_at in rows.values_list(
            "pk", "sits", "score", "number", "decided_at"
        ):
            wanted = number if sits else LEFT_OUT
            if sits and score is not None:
                wanted = levels.class_due(score, number, decided_at)
            if wanted != number:
                due[pk] = wanted
        return due

    def workbook(self) -> bytes:
        mock = self.latest_mock.label if self.latest_mock else _("Mock exam")
        headers = [
            _("Revision class"),
            _("Student code"),
            _("Full name"),
            _("Class"),
            self.score_name,
            mock,
            _("Should move to"),
            _("Held back"),
            _("Teacher, room and time"),
        ]
        due = self.moves_due()
        members = self.members(self.classes)
        should_join = due.keys() - {member.pk for member in members}
        rows = []
        for member in [*members, *self.with_ids(should_join).values()]:
            revision_class = self.classes.get(member.number)
            rows.append(
                [
                    self.names[member.number],
                    member.code,
                    member.full_name,
                    member.class_name,
                    member.forecast,
                    member.mock,
                    self.names[due[member.pk]] if member.pk in due else "",
                    "x" if member.is_held else "",
                    revision_class.details if revision_class else "",
                ]
            )
        return excel_bytes({_("Revision classes"): (headers, rows)})

    @cached_property
    def _students(self) -> QuerySet[Any]:
        return with_forecasts(self.cohort, self.plan.paper).annotate(
            placement=FilteredRelation("placements", condition=Q(placements__plan=self.plan)),
            number=Coalesce("placement__number", LEFT_OUT),
            decided_at=F("placement__forecast"),
        )

    def _described(self, students: QuerySet[Any]) -> list[Member]:
        rows = list(
            students.annotate(held=is_held()).values_list(
                *("pk", "full_name", "class_name", "school_code", "ministry_code"),
                *("number", "score", "decided_at", "sits", "held"),
            )
        )
        mocks = self._mock_scores([row[0] for row in rows])
        members = []
        for pk, name, class_name, school_code, ministry_code, *rest in rows:
            code = school_code or ministry_code
            members.append(Member._make([pk, name, class_name, code, *rest, mocks.get(pk)]))
        return members

    def _mock_scores(self, student_ids: list[int]) -> dict[int, float | None]:
        if not self.latest_mock:
            return {}
        paper, subject = self.plan.paper, curriculum.subject_of(self.plan.paper)
        sat = Marks.objects.filter(**self.latest_mock._asdict())
        found = {}
        for ids in batches(student_ids):
            for pk, scores in sat.filter(student__in=ids).values_list("student", "scores"):
                found[pk] = scores.get(paper, scores.get(subject))
        return found


def placements_of(student: Student) -> QuerySet[Placement]:
    placements = student.placements.filter(plan__exam_year=student.exam_year, number__gt=LEFT_OUT)
    return placements.select_related("plan").order_by("plan")
