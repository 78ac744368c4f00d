import pytest

from benchmarks import lived_in, visits
from predictions.catalogue import export


@pytest.fixture(autouse=True)
def fresh_clients(db):
    yield
    visits.client_of.cache_clear()


def test_every_view_that_answers_get_has_a_visit_that_reaches_it(settings, tmp_path, monkeypatch):
    # The draft of cut-offs has one programme in fifty, which is enough to reach its pages.
    whole = export.workbook
    monkeypatch.setattr(
        export, "workbook", lambda programmes, bands: whole(list(programmes)[::50], bands)
    )
    settings.BACKUP_DIR = tmp_path
    lived_in.build(size=60, seed=7)
    planned, views = visits.Visits(), visits.views_that_answer_get()
    assert {"counseling:export", "accounts:login"} <= set(views)
    assert "uploads:commit" not in views
    assert {*visits.QUERIES, *visits.POSTED, *planned.arguments} <= set(views)
    for view, pattern in views.items():
        asked = list(planned.to(view, pattern))
        assert asked, view
        assert asked[-1].send().resolver_match.view_name in (view, "exports:download")
    assert {
        name: student.wishes.count() for name, student in planned.students.items()
    } == lived_in.WISHES


def test_a_redirect_does_not_pass_for_the_page():
    with pytest.raises(SystemExit, match="answered 302"):
        visits.Visit("counseling:roster", visits.VISITOR, "/students/").send()
