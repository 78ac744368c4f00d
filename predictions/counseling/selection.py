"""The students that a roster's address asks for.

The list, its export and bulk editing all read the same address.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Exists, F, FloatField, OuterRef, Q, QuerySet, Value
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast, Concat, StrIndex
from django.http import QueryDict
from django.utils.translation import gettext as _

from predictions.admissions.models import Outcome, Profile
from predictions.counseling import figures, notes
from predictions.counseling.cohorts import VisibleCohort
from predictions.counseling.concerns import CONCERNS
from predictions.counseling.rules.leaning import LEANING_NAMES
from predictions.situation import levels
from predictions.situation.models import is_held
from students import curriculum, rights
from students.core.formats import label
from students.core.messages import gettext_noop
from students.models import Marks, Student
from students.periods import EXAM, TERMS
from students.search import has_words

NO_CLASS = "-"
UNDECIDED = "unknown"
SORTS = {
    "name": gettext_noop("Given name"),
    "class": gettext_noop("Class"),
    "urgency": gettext_noop("Most urgent first"),
    "graduation": gettext_noop("Lowest graduation score first"),
    "total": gettext_noop("Highest total first"),
}
STATES = {
    **{
        concern.key: (concern.label, Q(**{f"summary__{concern.key}": True})) for concern in CONCERNS
    },
    "no_electives": (gettext_noop("Electives not chosen"), Q(electives=[])),
    "no_wishes": (gettext_noop("No wishes yet"), Q(summary__no_wishes=True)),
    "not_registered": (gettext_noop("Wishes not entered"), Q(summary__not_registered=True)),
    "not_paid": (gettext_noop("Fee not paid"), Q(summary__not_paid=True)),
    "not_confirmed": (gettext_noop("Place not confirmed"), Q(summary__not_confirmed=True)),
    "overridden": (gettext_noop("Adjusted by a counselor"), Q(summary__overridden=True)),
    "can_see": (gettext_noop("Can see their forecast"), figures.CAN_SEE),
    "unreleased": (gettext_noop("Forecast not released"), Q(released=False)),
    "held": (gettext_noop("Held back"), Q(is_held())),
    "unanswered": (gettext_noop("No consent recorded"), rights.unanswered()),
    "opted_out": (gettext_noop("Opted out of forecasts"), Q(opted_out=True)),
}
FOLLOW_UP = gettext_noop("Follow-up due")


class Menu(NamedTuple):
    name: str
    label: str
    options: Mapping[str, str]
    chosen: str
    where: Callable[[str], Q]


@dataclass
class Selection:
    cohort: VisibleCohort
    query: QueryDict

    @property
    def search(self) -> str:
        return self.query.get("q", "")[:200]

    @cached_property
    def menus(self) -> list[Menu]:
        """The first two are always in view."""
        year = self.cohort.year
        classes = {name or NO_CLASS: name or _("No class") for name in self.cohort.classes}
        states = {"follow_up": _(FOLLOW_UP)}
        for key, (name, _condition) in STATES.items():
            states[key] = _(name)
        intentions = {each.value: str(each.label) for each in Profile.Intention}
        intentions[UNDECIDED] = _("Not decided yet")
        level_names = {name: name for name in levels.scale(year)}
        leanings = {code: _(name) for code, name in LEANING_NAMES.items()}
        papers = {paper: label(paper) for paper in curriculum.papers(year)}
        scored = papers | {block: label(block) for block in curriculum.BLOCK_NAMES}
        periods = {f"{each.grade}-{each.period}": each.label for each in (*TERMS, EXAM)}
        destinations = {status.value: str(status.label) for status in Outcome.Status}
        return [
            self._menu("class_name", _("Class"), classes, _in_class),
            self._menu("show", _("Needs attention"), states, self._in_state),
            self._menu("intention", _("Plan after school"), intentions, _intending),
            self._menu("level", _("Academic level"), level_names, _where("summary__level")),
            self._menu("revise", _("Revision list"), papers, _where("summary__revise__has_key")),
            self._menu("sits", _("Has a score in"), scored, _where("summary__scores__has_key")),
            self._menu("leaning", _("Block leaning"), leanings, _where("summary__leaning")),
            self._menu("missing", _("Marks missing"), periods, _lacking),
            self._menu("went", _("Where they went"), destinations, _went),
        ]

    @property
    def is_narrowed(self) -> bool:
        return bool(self.search) or any(menu.chosen for menu in self.menus)

    @property
    def has_more_filters(self) -> bool:
        return any(menu.chosen for menu in self.menus[2:]) or self.sort != "name"

    @property
    def paper(self) -> str:
        """The paper whose revision list this is, if any."""
        paper = self.query.get("revise", "")
        return paper if paper in curriculum.papers(self.cohort.year) else ""

    @property
    def sort(self) -> str:
        asked = self.query.get("sort", "")
        return asked if asked in self.sorts else "name"

    @cached_property
    def sorts(self) -> dict[str, str]:
        by_paper = {"paper": _("Lowest forecast in this subject first")} if self.paper else {}
        return {key: _(name) for key, name in SORTS.items()} | by_paper

    @property
    def students(self) -> QuerySet[Student]:
        """A choice that is not on offer matches nobody, so a stale address widens no bulk edit."""
        students = self.cohort.students.filter(has_words(self.search))
        for menu in self.menus:
            if menu.chosen in menu.options:
                students = students.filter(menu.where(menu.chosen))
            elif menu.chosen:
                return students.none()
        return students.order_by(*self._order(), "sort_key", "pk")

    def _menu(
        self, name: str, label: str, options: Mapping[str, str], where: Callable[[str], Q]
    ) -> Menu:
        return Menu(name, label, options, self.query.get(name, ""), where)

    def _in_state(self, key: str) -> Q:
        return STATES[key][1] if key in STATES else notes.is_due(self.cohort.user)

    def _order(self) -> list[Any]:
        match self.sort:
            case "class":  # by place in the list of classes, where 12A2 comes before 12A10
                listed = "".join(f"|{name}|" for name in self.cohort.classes)
                return [StrIndex(Value(listed), Concat(Value("|"), "class_name", Value("|")))]
            case "urgency":
                return [F("summary__urgency").desc(nulls_last=True)]
            case "graduation":
                return [F("summary__graduation_score").asc(nulls_last=True)]
            case "total":
                return [F("summary__best_total").desc(nulls_last=True)]
            case "paper":
                return [Cast(KeyTextTransform(self.paper, "summary__scores"), FloatField())]
        return []


def _where(lookup: str) -> Callable[[str], Q]:
    return lambda value: Q(**{lookup: value})


def _in_class(name: str) -> Q:
    return Q(class_name="" if name == NO_CLASS else name)


def _intending(intention: str) -> Q:
    if intention == UNDECIDED:
        return Q(advice_profile=None) | Q(advice_profile__intention="")
    return Q(advice_profile__intention=intention)


def _went(status: str) -> Q:
    if status == Outcome.Status.UNDECIDED:
        return Q(outcome__status=status) | Q(outcome=None)
    return Q(outcome__status=status)


def _lacking(key: str) -> Q:
    """Students without marks for a period such as "11-term2"."""
    grade, period = key.split("-")
    periods = [period, "year"] if period == "term2" else [period]
    return ~Q(Exists(Marks.objects.filter(student=OuterRef("pk"), grade=grade, period__in=periods)))
