"""The retraining job: choose each waiting cohort's model, forecast, and publish everything at once."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import F, Q
from django.utils import timezone

from predictions.scores import track_record
from predictions.scores.cohorts import Enrolled, read_cohorts
from predictions.scores.forest.forecasting import Forecaster
from predictions.scores.forest.national import National
from predictions.scores.models import CohortScale, Forecast, Run, StoredModel
from predictions.scores.outlooks import national_for, pack
from predictions.scores.signals import forecasts_published
from predictions.scores.training import Trained, past_of, reopen, run_for
from students import curriculum
from students.jobs.runner import Work
from students.messages import gettext_noop
from students.models import School
from students.periods import coming_exam_year
from students.queries import batches
from students.signals import taking_turns

NEVER_SAT = 0.1  # an old cohort with no more than this share missing has all the results it will get
VISIBLE_CHANGE = 0.05  # points
RUNS_KEPT = 30
MODELS_KEPT = 6


def retrain(work: Work) -> None:
    school = work.job.school
    work.report(2, gettext_noop("Reading marks"))
    national, cohorts = national_for(school), read_cohorts(school)
    this_year = coming_exam_year()
    waiting = [each for each in cohorts if _is_waiting(each, min(this_year, cohorts[-1].cohort.year))]
    choice = _Choice(work, cohorts, national)
    # This year always gets a model, for the quick forecast and the report card.
    chosen = {year: choice.for_year(year) for year in sorted({this_year, *(each.cohort.year for each in waiting)})}
    work.report(85, gettext_noop("Forecasting"))
    forecasters = [Forecaster.for_cohort(chosen[each.cohort.year].model, national, each.cohort) for each in waiting]
    contents = {pk: c for pair in zip(waiting, forecasters, strict=True) for pk, c in _contents(*pair)}
    changed = list(_changed(school, waiting, contents))
    with work.publishing(), taking_turns(school):
        _store_runs(school, choice, list(chosen.values()))
        CohortScale.objects.filter(school=school).delete()
        CohortScale.objects.bulk_create(
            CohortScale(school=school, exam_year=f.year, run=chosen[f.year].run, scale=f.to_json()) for f in forecasters
        )
        _store_forecasts(school, changed, gone=[pk for each in waiting for pk in each.ids if pk not in contents])
        track_record.rebuild(school, cohorts)
        _tidy(school)
        work.result = {"students": len(contents), "changed": len(changed), "trained": choice.trained_anew}
        work.result["runs"] = [trained.run.pk for trained in choice.trained.values()]
    forecasts_published.send_robust(School, school=school)


def _is_waiting(each: Enrolled, first_current_year: int) -> bool:
    return each.cohort.share_waiting() > (0 if each.cohort.year >= first_current_year else NEVER_SAT)


class _Choice:
    """Which run serves which year. Years with the same past share one."""

    def __init__(self, work: Work, cohorts: Sequence[Enrolled], national: National) -> None:
        self.work, self.national = work, national
        self.past = past_of(cohorts, curriculum.EXAM_YEARS.stop)
        self.present = {pk for each in cohorts for pk in each.ids}
        self.trained: dict[int, Trained] = {}
        self.kept_pin = False

    @property
    def trained_anew(self) -> bool:
        return any(trained.unsaved for trained in self.trained.values())

    def for_year(self, year: int) -> Trained:
        """An admin's return to an earlier run holds until the past changes. A rejected run gives way to the last."""
        latest = self._trained([each for each in self.past if each.cohort.year < year])
        if not latest.unsaved and (pinned := self._earlier(year, pinned=True)):
            self.kept_pin = True
            return pinned
        return (self._earlier(year) or self._trained([])) if latest.run.rejection else latest

    def _trained(self, past: list[Enrolled]) -> Trained:
        if len(past) not in self.trained:
            self.trained[len(past)] = run_for(past, self.national, self.work)
        return self.trained[len(past)]

    def _earlier(self, year: int, **conditions: bool) -> Trained | None:
        runs = self.work.job.school.runs.filter(through__lt=year, rejection__isnull=True, **conditions)
        for stored in StoredModel.objects.filter(run__in=runs).defer("content").order_by("-run"):
            if self.present.issuperset(stored.student_ids) and (trained := reopen(stored.run)):
                return trained
        return None


def _contents(each: Enrolled, forecaster: Forecaster) -> Iterator[tuple[int, dict[str, Any]]]:
    for pk, outlook in zip(each.ids, forecaster.outlooks(each.cohort, each.electives), strict=True):
        if outlook.papers:
            yield pk, pack(outlook)


def _changed(school: School, waiting: list[Enrolled], contents: dict[int, dict[str, Any]]) -> Iterator[Forecast]:
    year_of = {pk: each.cohort.year for each in waiting for pk in each.ids}
    stored = {f.pk: f for f in school.forecasts.filter(exam_year__in=set(year_of.values())).defer("seen")}
    for pk, content in contents.items():
        forecast, old = Forecast(student_id=pk, school=school, exam_year=year_of[pk], content=content), stored.get(pk)
        if old and old.exam_year == forecast.exam_year:
            if old.content == content:
                continue
            outdated = old.content | {"made_on": timezone.localdate(old.made_at).isoformat()}
            forecast.previous = outdated if _differs_visibly(old.content, content) else old.previous
        yield forecast


def _differs_visibly(old: dict[str, Any], new: dict[str, Any]) -> bool:
    shared = old["papers"].keys() & new["papers"].keys()
    return any(abs(old["papers"][paper][0] - new["papers"][paper][0]) >= VISIBLE_CHANGE for paper in shared)


def _store_runs(school: School, choice: _Choice, chosen: list[Trained]) -> None:
    for trained in choice.trained.values():
        if trained.unsaved:
            trained.run.save()
            trained.unsaved.save(force_insert=True)
    used = Q(pk__in=[trained.run.pk for trained in chosen])
    school.runs.update(in_use=used)
    if choice.trained_anew and not choice.kept_pin:
        school.runs.update(pinned=False)


def _store_forecasts(school: School, changed: list[Forecast], gone: list[int]) -> None:
    """A student may have been erased, or have opted out, while the job ran."""
    present = set(school.students.filter(opted_out=False).values_list("pk", flat=True))
    school.forecasts.filter(Q(student__opted_out=True) | ~Q(exam_year=F("student__exam_year"))).delete()
    unmarked = set(gone).intersection(school.forecasts.values_list("pk", flat=True))
    for batch in batches(unmarked):
        Forecast.objects.filter(pk__in=batch).delete()
    Forecast.objects.bulk_create(
        [forecast for forecast in changed if forecast.pk in present],
        batch_size=500,
        update_conflicts=True,
        unique_fields=["student"],
        update_fields=["content", "previous", "made_at"],
    )


def _tidy(school: School) -> None:
    """Bound the history, and drop every unused model that learned from someone who has since left it."""
    present = set(school.students.filter(opted_out=False).values_list("pk", flat=True))
    unused = list(school.runs.filter(in_use=False).order_by("-pk").values_list("pk", flat=True))
    Run.objects.filter(pk__in=unused[RUNS_KEPT:]).delete()
    stored = StoredModel.objects.filter(run__in=unused).order_by("-run").values_list("run", "student_ids")
    kept = [run for run, student_ids in stored if present.issuperset(student_ids)][:MODELS_KEPT]
    StoredModel.objects.filter(run__in=unused).exclude(run__in=kept).delete()
