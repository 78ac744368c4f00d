"""A student's classification as one stored row, for lists to filter, sort and count by."""

from typing import TYPE_CHECKING, Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from predictions.admissions.july.checklist import lacking
from predictions.admissions.models import Profile, Tick, Wish
from predictions.counseling.concerns import urgency
from predictions.counseling.graduation_rate import fail_chances_by_year
from predictions.counseling.models import STILL_TO_DO, MockResult, Placement, Summary, place_of
from students.models import School, Student

if TYPE_CHECKING:  # it brings NumPy, which most commands never need
    from predictions.counseling.classification import Classification

_WITHOUT_A_FORECAST = (
    "student",
    "school",
    "exam_year",
    "class_name",
    "level",
    "level_differs",
    "sharp_drop",
    *STILL_TO_DO,
)


def summarise(found: "Classification") -> Summary:
    situation, outlook = found.situation, found.outlook
    summary = Summary(
        student_id=found.student.pk,
        **place_of(found.student),
        level=found.level,
        level_differs=found.level_differs,
        sharp_drop=found.has_sharp_drop,
        has_sat=outlook.has_sat,
        leaning=found.leaning,
        graduation_score=situation.graduation.score if situation.graduation else None,
        fail_chance=situation.fail_chance,
        at_risk=situation.at_risk,
        paper_without_marks=bool(outlook.unforecast),
        revise={paper: place for place, paper in enumerate(found.revise)},
        overridden=bool(found.overrides_in_force),
        scores={measure.code: round(measure.estimate.score, 2) for measure in found.measures},
    )
    summary.fail_chance_hard_year, summary.fail_chance_easy_year = fail_chances_by_year(situation)
    if options := outlook.combinations():
        summary.best_combination = options[0].combination.code
        summary.best_total = options[0].estimate.score
    if found.wishes:
        summary.electives_misfit = found.wishes.electives_misfit
        summary.no_safe_wish = found.lacks_safe_wish
    summary.urgency = urgency(summary)
    return summary


def mark_what_is_still_to_do(students: QuerySet[Student]) -> None:
    has_wishes = Exists(Wish.objects.filter(student=OuterRef("pk")))
    wants_wishes = ~Q(advice_profile__intention__in=Profile.WITHOUT_WISHES)
    conditions = {
        "no_wishes": Q(~has_wishes) & wants_wishes,
        "not_registered": lacking(Tick.Step.REGISTERED),
        "not_paid": lacking(Tick.Step.PAID),
        "not_confirmed": lacking(Tick.Step.CONFIRMED),
    }
    theirs = Student.objects.filter(pk=OuterRef("student"))
    columns = {name: Exists(theirs.filter(condition)) for name, condition in conditions.items()}
    Summary.objects.filter(student__in=students).update(**columns)


def forget_forecasts_of_those_opted_out(
    school: School, student_ids: list[int] | None, marks: bool, **_: Any
) -> None:
    """At once, rather than when the job next runs."""
    if not marks:
        return
    opted_out = school.students.filter(opted_out=True)
    if student_ids is not None:
        opted_out = opted_out.filter(pk__in=student_ids)
    fields = [field for field in Summary._meta.fields if field.name not in _WITHOUT_A_FORECAST]
    blanks = {field.name: field.get_default() for field in fields}
    Summary.objects.filter(student__in=opted_out, has_sat=False).update(**blanks)
    MockResult.objects.filter(student__in=opted_out).delete()
    Placement.objects.filter(student__in=opted_out).update(forecast=None)
