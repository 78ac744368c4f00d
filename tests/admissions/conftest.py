import pytest

from predictions.catalogue import store
from students.models import Marks, Student
from tests.admissions.helpers import give_forecast


@pytest.fixture
def student(world):
    Student.objects.filter(pk=world.student.pk).update(released=True)
    Marks.objects.create(
        school=world.school, student=world.student, grade=11, period="year", scores={"math": 8}
    )
    give_forecast(world.student)
    return world.student


@pytest.fixture
def programmes(world):
    """From the built-in catalogue, the hardest first."""
    listed = store.catalogue_for(world.school.pk, 2027).programmes
    found = [
        p
        for p in listed
        if "A00" in [option.combination for option in p.options] and not p.teaching
    ]
    return sorted(found, key=lambda programme: -programme.options[0].cutoff.on_30)
