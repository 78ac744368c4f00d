"""Why a student's forecast is what it is, and how it last changed."""

from datetime import date

from django.utils.translation import gettext as _

from predictions.scores.forest.outlook import Outlook
from predictions.scores.models import Forecast
from predictions.situation.situations import Situation
from predictions.situation.views.forecast_page import Context, forecast_page
from students.access import Request
from students.curriculum import round_half_up
from students.models import Student


@forecast_page("situation/why.html")
def why(request: Request, situation: Situation) -> Context:
    from predictions.scores import cohorts, live_forecasts
    from predictions.scores.forest.explaining import explain

    student, outlook = situation.student, situation.outlook
    if not (forecaster := live_forecasts.forecaster_for(request.school, student.exam_year)):
        return None
    explanations = explain(forecaster, cohorts.read_student(student))
    papers = []
    for paper, estimate in outlook.papers.items():
        if not estimate.real:
            adjustment = estimate.score - situation.unadjusted.papers[paper].score
            papers.append((paper, estimate, explanations[paper], adjustment))
    return {"papers": papers, "change": last_change(student, situation.unadjusted)}


def last_change(student: Student, outlook: Outlook) -> Context:
    before = Forecast.objects.filter(student=student).values_list("previous", flat=True).first()
    if not before:
        return None
    moves = []
    for paper, now in outlook.papers.items():
        if now.real or paper not in before["papers"]:
            continue
        old = before["papers"][paper]["score"]
        if change := round(now.score - round_half_up(old, 1), 1):
            moves.append((paper, old, now.score, change))
    causes = {
        _("New term marks came in."): outlook.stage != before["stage"],
        _("A mock exam came in."): outlook.mocks > before["mocks"],
        _("The model learned from other past results."): outlook.history != before["history"],
    }
    otherwise = _("Some marks, or the national figures, were added or corrected.")
    return {
        "since": date.fromisoformat(before["made_on"]),
        "causes": [cause for cause, applies in causes.items() if applies] or [otherwise],
        "moves": moves,
    }
