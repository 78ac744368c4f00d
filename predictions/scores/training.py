"""Training runs: one for each state of a school's past cohorts."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import NamedTuple

from predictions.scores import storage
from predictions.scores.cohorts import Enrolled, read_cohorts
from predictions.scores.forest.model import SETTINGS, Model
from predictions.scores.forest.national import National
from predictions.scores.models import Run, StoredModel
from predictions.scores.stored_forecasts import national_for
from students.core.jobs.runner import Work
from students.core.messages import InputError, gettext_noop


class Trained(NamedTuple):
    run: Run
    model: Model
    unsaved: StoredModel | None = None  # for a run made just now


def past_of(cohorts: Sequence[Enrolled], year: int) -> list[Enrolled]:
    """What a forecast for that year may learn from."""
    return [each for each in cohorts if each.cohort.year < year and len(each.cohort.examples())]


def run_for(past: Sequence[Enrolled], national: National, work: Work) -> Trained:
    """The run that was trained on exactly these cohorts, or else a new one."""
    fingerprint = _fingerprint(past, national)
    runs = work.job.school.runs.filter(fingerprint=fingerprint)
    same = runs.defer("report").order_by("pk").last()
    reopened = reopen(same) if same else None
    return reopened or _train(past, national, fingerprint, work)


def reopen(run: Run) -> Trained | None:
    with suppress(storage.Unusable):
        return Trained(run, storage.load(run.school_id, run.pk))
    return None


def compare_methods(work: Work) -> None:
    from predictions.scores.forest.comparison import compare

    school = work.job.school
    national, runs = national_for(school), school.runs.filter(pk=work.job.payload["run"])
    through, fingerprint = runs.values_list("through", "fingerprint").first() or (0, "")
    past = past_of(read_cohorts(school), through + 1)
    if _fingerprint(past, national) != fingerprint:
        raise InputError(
            gettext_noop(
                "Past cohorts have changed since this run. Compare the latest run instead."
            )
        )
    step = gettext_noop("Trying other methods")
    maes = compare(
        [each.cohort for each in past], national, lambda share: work.report(5 + 90 * share, step)
    )
    with work.publishing():
        runs.update(comparison=list(maes.items()))


def _train(past: Sequence[Enrolled], national: National, fingerprint: str, work: Work) -> Trained:
    cohorts = [each.cohort for each in past]
    run = Run(
        school=work.job.school,
        user=work.job.user,
        fingerprint=fingerprint,
        through=cohorts[-1].year if cohorts else 0,
        cohorts={str(cohort.year): len(cohort.examples()) for cohort in cohorts},
        settings=asdict(SETTINGS),
        versions=storage.versions(),
    )
    model = _learn(run, past, national, work) if past else Model()
    student_ids = []
    for each in past:
        student_ids += each.ids
    return Trained(run, model, storage.seal(run, model, student_ids))


def _learn(run: Run, past: Sequence[Enrolled], national: National, work: Work) -> Model:
    # Imported here because a school with no past results never needs scikit-learn.
    from predictions.scores.forest import fitting, patterns, validation

    cohorts = [each.cohort for each in past]
    learning = gettext_noop("Learning from past cohorts")
    checking = gettext_noop("Checking against real results")
    model = fitting.fit(
        cohorts, national, on_progress=lambda share: work.report(15 + 35 * share, learning)
    )
    work.report(50, checking)
    run.report = validation.report_card(
        cohorts, national, model, lambda share: work.report(50 + 30 * share, checking)
    )
    run.mae = run.report["stages"][str(validation.STAGES[-1])]["floor"] if run.report else None
    reason = validation.rejection(run.report)
    run.rejection = reason.to_json() if reason else None
    run.rules = patterns.patterns(cohorts)
    return model


def _fingerprint(past: Sequence[Enrolled], national: National) -> str:
    through = past[-1].cohort.year if past else 0
    figures = sorted((key, figure) for key, figure in national.figures.items() if key[0] <= through)
    digest = hashlib.sha256(repr((SETTINGS, storage.versions(), figures)).encode())
    for cohort, ids, _ in past:
        digest.update(
            repr((cohort.year, ids, list(cohort.mocks), cohort.classes.tolist())).encode()
        )
        for table in (cohort.marks, cohort.stand_ins, cohort.results, *cohort.mocks.values()):
            digest.update(table.tobytes())
    return digest.hexdigest()
