"""The retraining job: choose each waiting cohort's model, forecast, and publish all at once."""

from collections.abc import Sequence

from django.db.models import Q

from predictions.scores import track_record
from predictions.scores.cohorts import Enrolled, read_cohorts
from predictions.scores.forecast_updates import Renewal
from predictions.scores.forest.forecasting import Forecaster
from predictions.scores.forest.national import National
from predictions.scores.forest.unusual_marking import unusual_marking
from predictions.scores.models import CohortScale, Run, StoredModel
from predictions.scores.stored_forecasts import national_for
from predictions.scores.training import Trained, past_of, reopen, run_for
from students import curriculum
from students.core.jobs.runner import Work
from students.core.messages import gettext_noop
from students.models import School
from students.periods import coming_exam_year
from students.signals import announce_change, taking_turns

# An old cohort with no more than this share missing has all the results it will get.
NEVER_SAT = 0.1
RUNS_KEPT = 30
MODELS_KEPT = 6


def retrain(work: Work) -> None:
    school = work.job.school
    work.report(2, gettext_noop("Reading marks"))
    national, cohorts = national_for(school), read_cohorts(school)
    this_year = coming_exam_year()
    waiting = [
        each for each in cohorts if _is_waiting(each, min(this_year, cohorts[-1].cohort.year))
    ]
    chooser = _RunChooser(work, cohorts, national)
    # This year always gets a model, for the quick forecast and the report card.
    years = {each.cohort.year for each in waiting} | {this_year}
    chosen = {year: chooser.for_year(year) for year in sorted(years)}
    work.report(85, gettext_noop("Forecasting"))
    renewal = Renewal(school)
    scales = []
    for students in waiting:
        trained = chosen[students.cohort.year]
        forecaster = Forecaster.for_cohort(trained.model, national, students.cohort)
        renewal.add(students, forecaster)
        findings = unusual_marking(students.cohort, forecaster.scale)
        scales.append(
            CohortScale(
                school=school,
                exam_year=forecaster.year,
                run=trained.run,
                scale=forecaster.to_json(),
                unusual_marking=[finding._asdict() for finding in findings],
            )
        )
    with work.publishing(), taking_turns(school):
        _store_runs(school, chooser, list(chosen.values()))
        CohortScale.objects.filter(school=school).delete()
        CohortScale.objects.bulk_create(scales)
        renewal.store()
        track_record.rebuild(school, cohorts)
        _tidy(school)
        work.result = {
            "students": renewal.forecast_count,
            "changed": len(renewal.changed),
            "trained": chooser.trained_anew,
            "marks_version": school.marks_version,
            "runs": [trained.run.pk for trained in chooser.trained.values()],
        }
        announce_change(school, marks=False)


def _is_waiting(each: Enrolled, first_current_year: int) -> bool:
    is_current = each.cohort.year >= first_current_year
    return each.cohort.share_waiting() > (0 if is_current else NEVER_SAT)


class _RunChooser:
    """Which run serves which year. Years with the same past share one."""

    def __init__(self, work: Work, cohorts: Sequence[Enrolled], national: National) -> None:
        self.work, self.national = work, national
        self.past = past_of(cohorts, curriculum.EXAM_YEARS.stop)
        self.present: set[int] = set()
        for students in cohorts:
            self.present.update(students.ids)
        self.trained: dict[int, Trained] = {}
        self.kept_pin = False

    @property
    def trained_anew(self) -> bool:
        return any(trained.unsaved for trained in self.trained.values())

    def for_year(self, year: int) -> Trained:
        """An admin's return to an earlier run holds until the past changes.

        A rejected run gives way to the last.
        """
        latest = self._trained([each for each in self.past if each.cohort.year < year])
        if not latest.unsaved:
            pinned = self._earlier(year, pinned=True)
            if pinned:
                self.kept_pin = True
                return pinned
        if latest.run.rejection:
            return self._earlier(year) or self._trained([])
        return latest

    def _trained(self, past: list[Enrolled]) -> Trained:
        if len(past) not in self.trained:
            self.trained[len(past)] = run_for(past, self.national, self.work)
        return self.trained[len(past)]

    def _earlier(self, year: int, **conditions: bool) -> Trained | None:
        runs = self.work.job.school.runs.filter(
            through__lt=year, rejection__isnull=True, **conditions
        )
        for stored in StoredModel.objects.filter(run__in=runs).defer("content").order_by("-run"):
            if self.present.issuperset(stored.student_ids) and (trained := reopen(stored.run)):
                return trained
        return None


def _store_runs(school: School, chooser: _RunChooser, chosen: list[Trained]) -> None:
    for trained in chooser.trained.values():
        if trained.unsaved:
            trained.run.save()
            trained.unsaved.save(force_insert=True)
    used = Q(pk__in=[trained.run.pk for trained in chosen])
    school.runs.update(in_use=used)
    if chooser.trained_anew and not chooser.kept_pin:
        school.runs.update(pinned=False)


def _tidy(school: School) -> None:
    """Bound the history, and drop each unused model that learned from someone now gone from it."""
    present = set(school.students.filter(opted_out=False).values_list("pk", flat=True))
    unused = list(school.runs.filter(in_use=False).order_by("-pk").values_list("pk", flat=True))
    Run.objects.filter(pk__in=unused[RUNS_KEPT:]).delete()
    stored = (
        StoredModel.objects.filter(run__in=unused)
        .order_by("-run")
        .values_list("run", "student_ids")
    )
    kept = [run for run, student_ids in stored if present.issuperset(student_ids)][:MODELS_KEPT]
    StoredModel.objects.filter(run__in=unused).exclude(run__in=kept).delete()
