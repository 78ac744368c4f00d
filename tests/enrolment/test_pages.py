import json

import pytest
from django.urls import reverse

from predictions.demo.admitted import add_sample
from predictions.enrolment import export, storage, tasks
from predictions.enrolment.forecasting import forecast as forecasting
from predictions.enrolment.models import AdmittedList, Candidate, Forecast
from students.tables.grids import read_grids
from tests.conftest import run_jobs, signed_in
from tests.enrolment.samples import admitted, csv, history, waiting
from tests.situation.helpers import words
from tests.uploads.helpers import answer, commit, page_of, send, undo

PAGES = ("index", "offers", "candidates", "patterns", "methods", "lists")


@pytest.fixture(autouse=True)
def _quick_methods(monkeypatch):
    monkeypatch.setattr(forecasting, "METHODS", forecasting.METHODS[:2])


def store(user, **tables):
    upload = commit(
        user, send(user, "admitted", {f"{name}.csv": csv(table) for name, table in tables.items()})
    )
    run_jobs()
    return upload


def get(user, page, language="en", **query):
    return signed_in(user, language).get(reverse(f"enrolment:{page}"), query)


def years(school):
    return sorted(storage.lists_of(school).values_list("year", "size", "enrolled"))


@pytest.fixture
def officer(world):
    store(world.admissions, past=history(), new=waiting())
    return world.admissions


def test_the_first_page_asks_for_what_is_missing_and_then_answers(world):
    assert get(world.admissions, "index").text.count("Still needed") == 2
    store(world.admissions, past=history())
    assert get(world.admissions, "index").text.count("Still needed") == 1
    store(world.admissions, new=waiting())
    summary, page = Forecast.objects.get().summary, get(world.admissions, "index").text
    assert f"between {summary['low']} and {summary['high']}" in page
    assert "Mỹ thuật" in page
    assert "It names or numbers the candidates." in page


def test_the_preview_guesses_the_columns_names_the_leaks_and_stores_nothing(world):
    past = history().assign(paid=lambda t: t.enrolled * 500)
    upload = send(world.admissions, "admitted", {"past.csv": csv(past), "new.csv": csv(waiting())})
    assert upload.preview["detail"]["parts"] == {
        "outcome": "enrolled",
        "year": "year",
        "score": "score",
        "group": "programme",
    }
    assert "paid It gives the outcome away" in words(page_of(world.admissions, upload))
    assert not AdmittedList.objects.exists()


def test_a_wrong_guess_is_shown_beside_the_questions_and_can_be_corrected(world):
    past = history().rename(columns={"enrolled": "z"}).assign(enrolment="K12")
    upload = send(world.admissions, "admitted", {"past.csv": csv(past)})
    assert not upload.digest
    assert "does not say whether" in page_of(world.admissions, upload)
    commit(world.admissions, answer(world.admissions, upload, {"outcome": "z", "year": "year"}))
    assert sum(enrolled for _, _, enrolled in years(world.school)) == past.z.sum()


def test_a_tiny_history_is_explained_in_the_preview_and_on_the_page(world):
    files = {"past.csv": csv(admitted(12)), "new.csv": csv(waiting())}
    upload = send(world.admissions, "admitted", files)
    assert "The history is too small" in page_of(world.admissions, upload)
    commit(world.admissions, upload)
    run_jobs()
    assert "The history is too small" in get(world.counselor, "index").text


def test_past_names_and_personal_details_are_never_stored(world):
    store(world.admissions, past=history().assign(CCCD="001099887766", ethnicity="Kinh"))
    kept = json.dumps(list(AdmittedList.objects.values()), ensure_ascii=False)
    assert "Luật" in kept
    assert not any(secret in kept for secret in ("Người", "099887766", "Kinh"))


def test_the_same_people_again_replace_their_list_and_undo_brings_it_back(world, officer):
    before = years(world.school)
    upload = store(officer, done=admitted(year=2025), copy=admitted(year=2025))
    assert years(world.school) == [*before[:2], (2025, 200, admitted(year=2025).enrolled.sum())]
    assert not Forecast.objects.exists()
    undo(officer, upload)
    run_jobs()
    assert years(world.school) == before
    assert Forecast.objects.exists()


def test_another_programmes_list_of_the_same_year_is_added(officer):
    store(
        officer,
        more=admitted(50, 2025, seed=1)
        .drop(columns="enrolled")
        .rename(columns={"programme": "Ngành"}),
    )
    assert (
        Forecast.objects.get().summary["admitted"],
        Forecast.objects.get().summary["groups"],
    ) == (250, 2)


def test_deleting_a_list_takes_its_candidates_and_earlier_copies_with_it(world, officer):
    store(officer, corrected=waiting()[:190])
    signed_in(officer).post(
        reverse("enrolment:delete_list", args=[storage.lists_of(world.school).get(year=2025).pk])
    )
    assert not Candidate.objects.exists()
    assert not AdmittedList.objects.filter(year=2025).exists()
    assert world.school.audit_events.filter(action="erase").exists()


def test_a_list_deleted_during_training_is_not_published(world, monkeypatch):
    def delete_meanwhile(evidence):
        storage.delete(storage.lists_of(world.school).get(year=2025), world.admin)

    monkeypatch.setattr(tasks.PastEvidence, "to_json", delete_meanwhile)
    store(world.admissions, past=history(), new=waiting())
    assert world.school.jobs.get(kind=storage.JOB).state == "done"
    assert not Forecast.objects.exists()


def test_changing_the_columns_forecasts_again_with_progress(world, officer):
    signed_in(world.admin).post(
        reverse("enrolment:lists"), {"score": "score", "group": "", "ignored": ["programme"]}
    )
    assert "<progress" in get(world.admin, "index").text
    assert "will appear here in a moment" in get(officer, "index").text
    run_jobs()
    assert Forecast.objects.get().summary["columns"] == ["score"]


def test_a_quota_gives_the_offers_and_the_cutoff_of_a_group(officer):
    response = get(officer, "offers", quota=30, part=1)
    best, new = response.context["plan"].closest, waiting()
    assert (
        best.count
        == ((new.programme == response.context["part"].name) & (new.score >= best.cutoff)).sum()
    )
    assert f"<b>{best.cutoff:g} or more</b>" in response.text
    assert "The risk either way" in response.text
    assert "more candidates like these are needed" in get(officer, "offers", quota=500).text
    for query in ({"quota": "many"}, {"quota": 0}, {"quota": 5, "part": 99}):
        assert "errorlist" in get(officer, "offers", **query).text


def test_candidates_are_searched_without_accents_and_sorted(officer):
    found = get(officer, "candidates", q="my thuat", order="unlikely").context["page"]
    assert {each.group for each in found} == {"Mỹ thuật"}
    assert [each.chance for each in found] == sorted(each.chance for each in found)


def test_the_export_holds_the_answer_and_users_text_stays_text(world):
    hostile = {"programme": lambda t: t.programme.replace("Luật", "=1+<i>%(x)s")}
    store(world.admissions, past=history().assign(**hostile), new=waiting().assign(**hostile))
    sheets = {
        grid.name: grid.rows
        for grid in read_grids(get(world.admissions, "download", quota=50).content)
    }
    assert list(sheets) == ["Forecast", "Offers", "Candidates", "Methods", "Rules", "Notes"]
    assert "=1+<i>%(x)s" in [row[0] for row in sheets["Forecast"]]
    assert sum(row[1] for row in sheets["Candidates"][1:]) == pytest.approx(
        sheets["Forecast"][1][2], abs=0.2
    )
    assert world.school.audit_events.filter(action="export").exists()
    for page in PAGES:
        assert "1+<i>" not in get(world.admissions, page).text


def test_a_long_lists_workbook_is_made_by_a_job_for_whoever_ordered_it(world, officer, monkeypatch):
    monkeypatch.setattr(export, "MOST_WITHOUT_A_JOB", 100)
    client, address = signed_in(officer, "en"), reverse("enrolment:download")
    for quota in (30, 57):
        page = client.get(f"{address}?quota={quota}&part=1").url
    assert "<progress" in client.get(page).text
    run_jobs()
    assert "Ready to download" in client.get(page).text
    content = client.get(f"{page}download/").content
    sheets = {grid.name: grid.rows for grid in read_grids(content)}
    assert sheets["Offers"][0][0].startswith("Places to fill: 57")
    assert len(sheets["Candidates"]) == 1 + 200
    assert officer.exports.count() == 1

    storage.refresh(world.school, officer)
    assert "no longer kept" in client.get(f"{page}download/", follow=True).text


def test_another_school_sees_none_of_it(world, officer):
    for page in PAGES:
        assert "Luật" not in get(world.other_admin, page).text


def test_every_page_opens_when_no_column_can_be_used(world):
    store(world.admissions, past=history()[["name", "enrolled"]], new=waiting()[["name"]])
    for page in (*PAGES, "download"):
        assert get(world.admissions, page, quota=20).status_code == 200
    assert "cannot see changes between years" in get(world.admissions, "index").text


def test_the_demo_sample_comes_forecast_and_labelled(world):
    add_sample(world.school, size=150)
    assert "minh họa" in get(world.admissions, "lists").text
    assert "Ngày nộp học phí" in get(world.admissions, "index", "vi").text
    assert 'class="tree"' in get(world.admissions, "patterns", "vi").text
