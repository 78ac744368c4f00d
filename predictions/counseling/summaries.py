"""Keeping the stored summaries and tallies in step with the students. This is the desk's background job."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet

from predictions.counseling.classification import Classification, classify
from predictions.counseling.concerns import urgency
from predictions.counseling.models import Summary, Tally, place_of
from predictions.counseling.refreshing import forget_forecasts_of_those_opted_out, put_off_while_retraining
from predictions.counseling.rules.groups import AREAS, study_groups
from predictions.counseling.rules.leaning import standing
from predictions.counseling.tallies import Tallies, measures
from predictions.scores.forest.outlook import Outlook
from students.jobs.runner import Work
from students.messages import Report, gettext_noop, report_nothing
from students.models import School, Student
from students.signals import taking_turns


@dataclass
class Digest:
    summaries: list[Summary]
    tallies: list[Tally]


def run(work: Work) -> None:
    """The payload names a `student` or a `year`, or is empty for the whole school."""
    school, payload = work.job.school, work.job.payload
    if "student" in payload:
        one = school.students.filter(pk=payload["student"])
        summaries = _keeping_groups(one)
        with work.publishing():
            _store_summaries(school, one.all(), summaries)
        return
    if not payload and put_off_while_retraining(school):
        return
    digest = _digest(school, payload.get("year"), work.report)
    with work.publishing():
        _store(school, payload.get("year"), digest)


def refresh(school: School) -> None:
    """Rebuild the whole school now, in this process."""
    _store(school, None, _digest(school, None, report_nothing))


def summarise(found: Classification) -> Summary:
    summary = Summary(
        student_id=found.student.pk,
        **place_of(found.student),
        level=found.level,
        level_differs=found.level_differs,
        sharp_drop=bool(found.drop) and not found.has_sat,
        overridden=bool(found.overrides),
    )
    if found.outlook:
        _add_forecast(summary, found, found.outlook)
    summary.urgency = urgency(summary)
    return summary


def _add_forecast(summary: Summary, found: Classification, outlook: Outlook) -> None:
    summary.has_sat, summary.leaning, summary.at_risk = found.has_sat, found.leaning, found.at_risk
    summary.revise = "".join(f" {paper} " for paper in found.revise)
    summary.scores = {measure.code: round(measure.estimate.score, 2) for measure in measures(outlook)}
    if found.graduation:
        summary.graduation_score, summary.fail_chance = found.graduation.score, found.graduation.fail_chance
    if options := outlook.combinations():
        summary.best_combination, summary.best_total = options[0].combination.code, options[0].estimate.score
    if found.wishes:
        summary.electives_misfit, summary.no_safe_wish = found.wishes.electives_misfit, found.wishes.no_safe_choice


def _keeping_groups(students: QuerySet[Student]) -> list[Summary]:
    groups = dict(students.values_list("pk", "summary__study_group"))
    summaries = [summarise(found) for found in classify(students)]
    for summary in summaries:
        summary.study_group = groups.get(summary.student_id) or ""
    return summaries


def _digest(school: School, only_year: int | None, report: Report) -> Digest:
    digest = Digest([], [])
    years = [only_year] if only_year else sorted(school.students.values_list("exam_year", flat=True).distinct())
    for done, year in enumerate(years):
        report(100 * done / len(years), gettext_noop("Classifying cohort %(year)s"), year=year)
        _add_cohort(digest, school, year)
    return digest


def _add_cohort(digest: Digest, school: School, year: int) -> None:
    tallies, profiles = Tallies(), []
    for found in classify(school.students.filter(exam_year=year).order_by("pk")):
        digest.summaries.append(summary := summarise(found))
        tallies.add(found)
        if found.outlook and not found.has_sat:
            profiles.append((summary, _profile(found.outlook)))
    for (summary, _), group in zip(profiles, study_groups([profile for _, profile in profiles]), strict=True):
        summary.study_group = group
    digest.tallies.extend(tallies.rows.values())


def _profile(outlook: Outlook) -> dict[str, float]:
    estimates = {**outlook.papers, **{block.code: block.estimate for block in outlook.blocks()}}
    return {area: standing(estimates[area].percentile) for area in AREAS if area in estimates}


def _store(school: School, only_year: int | None, digest: Digest) -> None:
    scope = {"exam_year": only_year} if only_year else {}
    with taking_turns(school):
        _store_summaries(school, school.students.filter(**scope), digest.summaries)
        Tally.objects.filter(school=school, **scope).delete()
        Tally.objects.bulk_create(digest.tallies, batch_size=500)


def _store_summaries(school: School, students: QuerySet[Student], summaries: Iterable[Summary]) -> None:
    """A student may have been erased, or have opted out, while the job ran."""
    with taking_turns(school):
        still_here = set(students.values_list("pk", flat=True))
        Summary.objects.filter(student__in=students).delete()
        Summary.objects.bulk_create((each for each in summaries if each.student_id in still_here), batch_size=500)
        forget_forecasts_of_those_opted_out(school)
