"""Recording where one student went."""

import pytest

from predictions.admissions.models import Outcome
from tests.admissions.helpers import url, wish_for
from tests.conftest import signed_in


def test_an_outcome_is_recorded_and_leads_on_to_the_next_classmate(world, student, programmes):
    wish_for(student, programmes[:2])
    data = {"admitted": programmes[1].key, "status": "enrolled", "onward": ""}
    assert signed_in(world.teacher).post(url("outcome", student), data).url == url(
        "outcome", world.classmate
    )
    assert Outcome.objects.get().destination == programmes[1].university.name
    student.wishes.all().delete()
    signed_in(world.teacher).post(
        url("outcome", student), data | {"status": "abroad", "place": "Nhật Bản"}
    )
    assert list(Outcome.objects.values_list("programme_key", "place")) == [
        (programmes[1].key, "Nhật Bản")
    ]
    signed_in(world.teacher).post(url("outcome", student), {"erase": ""})
    assert not Outcome.objects.exists()


@pytest.mark.parametrize("admitted", ["nowhere", "elsewhere", ""])
def test_enrolling_where_no_admission_is_named_is_refused(world, student, admitted):
    response = signed_in(world.teacher).post(
        url("outcome", student), {"admitted": admitted, "status": "enrolled"}
    )
    assert response.context["form"].errors
    assert not Outcome.objects.exists()
