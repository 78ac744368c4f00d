"""An admin's changes to a year's rules."""

import pytest
from django.urls import reverse

from predictions.situation.rulebook import rules_for
from tests.conftest import signed_in


def rules_form(user, year):
    """The page's form, as a browser would send it back."""
    form = signed_in(user).get(reverse("admissions:rules"), {"year": year}).context["form"]
    shown = {field.name: "" if field.value() is None else field.value() for field in form}
    return shown | {f"initial-{name}": value for name, value in shown.items()}


def save_rules(user, year, data):
    return signed_in(user).post(f"{reverse('admissions:rules')}?year={year}", data)


def test_an_admin_changes_and_confirms_a_year_for_their_own_school(world):
    changes = {"max_wishes": "10", "minimum_total": "16,5", "law_floor": "", "confirmed": "on"}
    assert save_rules(world.admin, 2027, rules_form(world.admin, 2027) | changes).status_code == 302
    found = [rules_for(world.school.pk, year) for year in (2026, 2027, 2028)] + [
        rules_for(world.other_school.pk, 2027)
    ]
    assert [(r.max_wishes, r.minimum_total, r.law_floor, r.assumed_from) for r in found] == [
        (15, 15, 20, None),
        (10, 16.5, None, None),
        (10, 16.5, None, 2027),
        (15, 15, 20, 2026),
    ]
    save_rules(world.admin, 2027, {"reset": ""})
    assert rules_for(world.school.pk, 2027) == found[-1]


def test_two_admins_keep_each_others_rule_changes(world):
    stale = rules_form(world.admin, 2027)
    save_rules(world.admin, 2027, stale | {"max_wishes": "10"})
    save_rules(world.admin, 2027, stale | {"kv1_points": "1"})
    rules = rules_for(world.school.pk, 2027)
    assert (rules.max_wishes, rules.kv1_points, rules.assumed_from) == (10, 1, 2026)


@pytest.mark.parametrize(
    "bad", [{"taper_from": "30"}, {"pass_score": ""}, {"exam_percent": "0"}, {"max_wishes": "x"}]
)
def test_an_impossible_rule_is_refused(world, bad):
    assert (
        "Nothing was saved"
        in save_rules(world.admin, 2027, rules_form(world.admin, 2027) | bad).text
    )
