from importlib import import_module

from django.apps import apps

from students.core import audit
from students.core.messages import Message
from students.models import AuditEvent
from tests.conftest import signed_in


def log_of(admin, language):
    return signed_in(admin, language).get("/settings/audit/").text


def test_an_entry_reads_in_both_languages_after_its_sentence_has_left_the_catalogue(
    world, monkeypatch
):
    audit.record(
        world.school,
        world.admin,
        audit.Action.ACCOUNT,
        Message("From %(address)s", {"address": "here"}),
    )
    monkeypatch.setattr("django.utils.translation.gettext", str)
    assert "From here" in log_of(world.admin, "en")
    assert "Từ địa chỉ here" in log_of(world.admin, "vi")


def test_an_entry_stored_by_0_2_0_is_worded_with_its_nested_sentences(world):
    old = Message("Hid forecasts from %(whom)s", {"whom": Message("one student")}).to_json()
    AuditEvent.objects.create(school=world.school, action="release", detail=old)
    import_module("students.migrations.0006_audit_in_words").store_words(apps, None)
    assert "Hid forecasts from one student" in log_of(world.admin, "en")
    assert "một học sinh" in log_of(world.admin, "vi")
