"""Why a student's forecast is what it is, and how it last changed."""

from datetime import date

from django.utils.translation import gettext as _

from predictions.scores.forest.outlook import Outlook
from predictions.scores.models import Forecast
from predictions.scores.pages.student import Context, forecast_page, shown_change
from students.access import Request
from students.models import Student


@forecast_page("scores/why.html")
def why(request: Request, student: Student, outlook: Outlook) -> Context:
    from predictions.scores import cohorts, live
    from predictions.scores.forest.explaining import explain

    if not (forecaster := live.forecaster_for(request.school, student.exam_year)):
        return None
    explanations = explain(forecaster, cohorts.read_student(student))
    papers = [(p, estimate, explanations[p]) for p, estimate in outlook.papers.items() if not estimate.real]
    return {"papers": papers, "change": _change(student, outlook)} if papers else None


def _change(student: Student, outlook: Outlook) -> Context:
    before = Forecast.objects.filter(student=student).values_list("previous", flat=True).first()
    if not before:
        return None
    moves = [(p, before["papers"][p][0], now.score) for p, now in outlook.papers.items() if p in before["papers"]]
    causes = {
        _("New term marks came in."): outlook.stage != before["stage"],
        _("A mock exam came in."): outlook.mocks > before["mocks"],
        _("The model learned from other past results."): outlook.history != before["history"],
    }
    otherwise = _("Some marks, or the national figures, were added or corrected.")
    return {
        "since": date.fromisoformat(before["made_on"]),
        "causes": [cause for cause, applies in causes.items() if applies] or [otherwise],
        "moves": [
            (paper, old, new, change)
            for paper, old, new in moves
            if (change := shown_change(old, new)) and not outlook.papers[paper].real
        ],
    }
