from django.urls import reverse

from predictions.admissions.models import Wish
from predictions.scores.models import Forecast
from predictions.scores.stored_forecasts import pack
from tests.admissions.outlooks import forecast
from tests.conftest import signed_in


def give_forecast(student, score=7.5):
    outlook = forecast(
        **dict.fromkeys(["math", "literature", "physics", "chemistry", "foreign_language"], score)
    )
    Forecast.objects.update_or_create(
        {"content": pack(outlook)}, student=student, school=student.school, exam_year=2027
    )


def url(name, student):
    return reverse(f"admissions:{name}", args=[student.pk])


def page(user, name, student, **query):
    response = signed_in(user).get(url(name, student), query)
    assert response.status_code == 200
    return response.text


def wish_for(student, programmes):
    rows = (
        Wish(school=student.school, student=student, rank=n, **Wish.to(p))
        for n, p in enumerate(programmes, 1)
    )
    return [wish.pk for wish in Wish.objects.bulk_create(rows)]
