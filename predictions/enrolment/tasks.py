"""The background job that turns a school's lists into its stored forecast."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from predictions.enrolment import storage
from predictions.enrolment.forecasting.evidence import Json, PastEvidence
from predictions.enrolment.forecasting.forecast import EnrolmentForecast
from predictions.enrolment.forecasting.preparing import Prepared
from predictions.enrolment.lists.admitted import Admitted
from predictions.enrolment.lists.choices import Choices
from predictions.enrolment.models import Candidate, Forecast, Part
from students.core.jobs.runner import Work
from students.core.messages import gettext_noop
from students.models import School
from students.names import fold
from students.signals import taking_turns


class Inputs(NamedTuple):
    """What a forecast is made from, to notice a change while the job runs."""

    sizes: dict[int, int]  # by the list's id
    choices: Choices


def train(work: Work) -> None:
    school = work.job.school
    inputs = _inputs(school)
    if not storage.has_past_and_new_lists(school):
        return
    work.report(5, gettext_noop("Reading the lists"))
    prepared = prepare(storage.load(storage.lists_of(school)), inputs.choices)
    forecast = EnrolmentForecast(prepared, work.report)
    work.report(85, gettext_noop("Drawing the tree and finding rules"))
    evidence = None if prepared.new.columns.empty else PastEvidence(prepared.past).to_json()
    with taking_turns(school), work.publishing():
        if _inputs(school) == inputs:  # otherwise the change has queued a job of its own
            _store(school, forecast, evidence)


def prepare(lists: Sequence[Admitted], choices: Choices) -> Prepared:
    """Of the lists that await their outcomes, only the latest year's are forecast."""
    past = [each for each in lists if each.enrolled is not None]
    waiting = [each for each in lists if each.enrolled is None]
    latest = max(each.year or 0 for each in waiting)
    new = [each for each in waiting if each.year in (latest, None)]
    return Prepared(past, new, choices)


def _inputs(school: School) -> Inputs:
    sizes = dict(storage.lists_of(school).values_list("pk", "size"))
    return Inputs(sizes, storage.choices_of(school))


def _store(school: School, result: EnrolmentForecast, evidence: Json | None) -> None:
    lists = result.lists
    summary = result.to_json() | {
        "year": lists.year,
        "group": lists.group,
        "score": lists.score,
        "groups": len(result.groups),  # each is stored as a Part
        "notes": [note.to_json() for note in result.notes],
    }
    Forecast.objects.filter(school=school).delete()
    forecast = Forecast.objects.create(school=school, summary=summary, evidence=evidence)
    Part.objects.bulk_create(_parts(forecast, result))
    Candidate.objects.bulk_create(_candidates(forecast, result), batch_size=2000)


def _parts(forecast: Forecast, result: EnrolmentForecast) -> Iterator[Part]:
    for number, part in enumerate([result.whole, *result.groups]):
        yield Part(
            forecast=forecast,
            number=number,
            name=part.name or "",
            shocks=part.shocks,
            chances=result.chances[part.positions].tobytes(),
            scores=result.lists.scores[part.positions].tobytes(),
            **part.to_json(),
        )


def _candidates(forecast: Forecast, result: EnrolmentForecast) -> Iterator[Candidate]:
    lists = result.lists
    groups = lists.new[lists.group] if lists.group else [""] * len(lists.labels)
    for label, group, score, chance in zip(
        lists.labels, groups, lists.scores, result.chances, strict=True
    ):
        yield Candidate(
            forecast=forecast,
            label=label,
            group=group,
            score=None if math.isnan(score) else score,
            chance=chance,
            search_text=fold(f"{label} {group}"),
        )
