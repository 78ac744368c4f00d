"""Making and changing plans.

A move names the class that its page showed, so a stale tab never undoes a colleague's work and a
request that arrives twice does no harm.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from predictions.counseling.cohorts import VisibleCohort
from predictions.counseling.models import Placement, RevisionClass, RevisionPlan
from predictions.counseling.revision.takers import forecast_below, with_forecasts
from predictions.counseling.rules.revision import LEFT_OUT, split_evenly
from students import curriculum
from students.core import audit
from students.core.messages import InputError, Message, gettext_noop
from students.models import User
from students.signals import taking_turns


class Taker(NamedTuple):
    forecast: float
    student_id: int


class ClassMove(NamedTuple):
    student_id: int
    shown: int  # the class's number, or LEFT_OUT
    wanted: int


@dataclass
class Proposal:
    classes: list[Sequence[Taker]]  # the lowest forecasts first
    undecided: int  # below the threshold too, but with electives still to choose

    @property
    def students(self) -> int:
        return sum(map(len, self.classes))


def propose(cohort: VisibleCohort, plan: RevisionPlan) -> Proposal:
    below = with_forecasts(cohort, plan.paper).filter(forecast_below(plan.threshold))
    candidates, undecided = [], 0
    for pk, sits, score in below.values_list("pk", "sits", "score"):
        if sits:
            candidates.append(Taker(score, pk))
        else:
            undecided += 1
    return Proposal(split_evenly(sorted(candidates), plan.class_size), undecided)


def keep(cohort: VisibleCohort, plan: RevisionPlan) -> RevisionPlan:
    """Gives the plan that the cohort already has for this paper, if there is one."""
    with taking_turns(plan.school):
        plans = RevisionPlan.objects.filter(school=plan.school, exam_year=plan.exam_year)
        if existing := plans.filter(paper=plan.paper).first():
            return existing
        proposal = propose(cohort, plan)
        if not proposal.classes:
            raise InputError(gettext_noop("Nobody who sits this paper has such a forecast."))
        plan.save()
        classes, placements = [], []
        for number, members in enumerate(proposal.classes, 1):
            low, high = members[0].forecast, members[-1].forecast
            classes.append(RevisionClass(plan=plan, number=number, low=low, high=high))
            for forecast, pk in members:
                placements.append(
                    Placement(plan=plan, student_id=pk, number=number, forecast=forecast)
                )
        RevisionClass.objects.bulk_create(classes)
        Placement.objects.bulk_create(placements, batch_size=500)
        _record(plan, cohort.user, gettext_noop("Made revision classes: %(plan)s"))
    return plan


def move(cohort: VisibleCohort, plan: RevisionPlan, moves: Sequence[ClassMove]) -> int:
    """Gives the number refused, because the student or their class has changed meanwhile.

    A move to the class shown confirms the student there, at today's forecast.
    """
    ids = [each.student_id for each in moves]
    with taking_turns(plan.school):
        numbers = set(plan.classes.values_list("number", flat=True))
        if not numbers:  # the plan was deleted a moment ago
            return len(moves)
        students = with_forecasts(cohort, plan.paper).in_bulk(ids)
        placed = dict(plan.placements.filter(student__in=ids).values_list("student", "number"))
        placements = {}
        for pk, shown, wanted in moves:
            if pk not in students or placed.get(pk, LEFT_OUT) not in (shown, wanted):
                continue
            if wanted == LEFT_OUT or (wanted in numbers and students[pk].sits):
                forecast = students[pk].score
                placements[pk] = Placement(
                    plan=plan, student_id=pk, number=wanted, forecast=forecast
                )
        Placement.objects.bulk_create(
            placements.values(),
            update_conflicts=True,
            unique_fields=["student", "plan"],
            update_fields=["number", "forecast"],
        )
        if placements:
            _record(plan, cohort.user, gettext_noop("Changed revision classes: %(plan)s"))
    return len(set(ids)) - len(placements)


def delete(plan: RevisionPlan, user: User) -> None:
    with taking_turns(plan.school):
        _record(plan, user, gettext_noop("Deleted revision classes: %(plan)s"))
        plan.delete()


def named(plan: RevisionPlan) -> Message:
    values = {"subject": Message(curriculum.SUBJECT_NAMES[plan.paper]), "year": plan.exam_year}
    return Message(gettext_noop("%(subject)s, cohort %(year)s"), values)


def _record(plan: RevisionPlan, user: User, template: str) -> None:
    audit.record(plan.school, user, audit.Action.EDIT, Message(template, {"plan": named(plan)}))
