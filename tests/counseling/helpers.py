"""Students with forecasts that a test chooses, so that every expected figure can be worked out by
hand.
"""

from io import BytesIO

from django.urls import reverse
from openpyxl import load_workbook

from predictions.counseling.classification import classify_one
from predictions.scores import stored_forecasts
from predictions.scores.forest.estimates import Estimate
from predictions.scores.forest.national import built_in
from predictions.scores.forest.outlook import Outlook
from predictions.scores.models import Forecast
from predictions.situation.situations import situation_of
from students.models import Student
from tests.conftest import signed_in

SUBJECTS = (
    "math",
    "literature",
    "foreign_language",
    "physics",
    "chemistry",
    "biology",
    "history",
    "geography",
)
PAPERS = ("math", "literature", "physics", "history")


def add_student(world, name, class_name="12A1", exam_year=2027, **fields):
    return Student.objects.create(
        school=world.school, exam_year=exam_year, class_name=class_name, full_name=name, **fields
    )


def give_marks(student, mark, grade=12, period="term1", stated=None, **exceptions):
    scores = dict.fromkeys(SUBJECTS, mark) | exceptions
    return student.marks.create(
        school=student.school, grade=grade, period=period, scores=scores, **stated or {}
    )


def give_results(student, **scores):
    student.marks.create(school=student.school, grade=12, period="exam", scores=scores)


def give_mock(student, sitting, **scores):
    student.marks.create(
        school=student.school, grade=12, period="mock", sitting=sitting, scores=scores
    )


def give_forecast(student, score, **exceptions):
    """In four papers, each give or take a point."""
    year = student.exam_year
    papers = {
        paper: Estimate(
            s,
            max(s - 1, 0),
            min(s + 1, 10),
            built_in().expected(paper, year).percentile(s),
            0.6,
            0.5,
        )
        for paper, s in (dict.fromkeys(PAPERS, score) | exceptions).items()
    }
    content = stored_forecasts.pack(Outlook(year, papers, stage=4))
    Forecast.objects.update_or_create(
        student=student, school=student.school, exam_year=year, defaults={"content": content}
    )
    student.electives = student.electives or ["physics", "history"]
    student.save()


def doing_well(student):
    give_marks(student, 8.5)
    give_forecast(student, 8.0)
    return student


def struggling(student):
    give_marks(student, 5.0)
    give_forecast(student, 4.5, math=3.0)
    return student


def classified(student):
    return classify_one(situation_of(student))


def get(user, name, *args, **query):
    response = signed_in(user).get(reverse(f"counseling:{name}", args=args), query)
    assert response.status_code == 200
    return response


def post(user, name, *args, data=None, query=""):
    return signed_in(user).post(
        reverse(f"counseling:{name}", args=args) + query, data or {}, follow=True
    )


def listed(user, **query):
    return [line.student.full_name for line in get(user, "roster", **query).context["lines"]]


def sheet_of(response):
    return load_workbook(BytesIO(response.content)).active


def rows_in(response, title):
    """A sheet's rows under its headers."""
    sheet = load_workbook(BytesIO(response.content))[title]
    return [list(row) for row in sheet.iter_rows(min_row=2, values_only=True)]
