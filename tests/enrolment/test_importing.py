"""Lists that are uploaded again, whole or in part."""

from random import Random

import pandas as pd
import pytest

from predictions.enrolment import storage
from predictions.enrolment.models import AdmittedList
from tests.enrolment.samples import admitted, csv, history, waiting
from tests.uploads.helpers import answer, commit, counts_of, page_of, send, undo

WAYS_TO_NAME = {
    "names": lambda table: table,
    "numbers": lambda table: table.assign(SBD=table.index + 1001).drop(columns="name"),
    "both": lambda table: table.assign(SBD=table.index + 1001),
    "neither": lambda table: table.drop(columns="name"),
}


def draft(world, table):
    return send(world.admissions, "admitted", {"list.csv": csv(table)})


def store(world, table):
    return commit(world.admissions, draft(world, table))


def scores(school):
    lists = storage.load(storage.lists_of(school))
    return sorted(float(score) for each in lists for score in each.columns["score"])


def with_one_score_changed(table, score=29.999):
    changed = table.copy()
    changed.loc[table.index[0], "score"] = score
    return changed


@pytest.mark.parametrize("way", WAYS_TO_NAME)
def test_a_list_with_one_score_changed_replaces_the_earlier_one(world, way):
    table = WAYS_TO_NAME[way](waiting(60))
    store(world, table)
    store(world, corrected := with_one_score_changed(table))
    assert scores(world.school) == sorted(corrected.score)


@pytest.mark.parametrize("way", WAYS_TO_NAME)
@pytest.mark.parametrize("programme", ["Luật", "Mỹ thuật"])
def test_one_programmes_list_replaces_that_programme_alone(world, way, programme):
    table = WAYS_TO_NAME[way](waiting(60))
    store(world, table)
    corrected = with_one_score_changed(table[table.programme == programme])
    upload = store(world, corrected)
    assert scores(world.school) == sorted(
        [*corrected.score, *table[table.programme != programme].score]
    )
    assert counts_of(upload)["Stored candidates replaced"] == len(corrected)


def test_a_few_corrected_candidates_replace_only_themselves(world):
    store(world, table := waiting(60))
    store(world, with_one_score_changed(table[:3]))
    assert scores(world.school) == sorted(with_one_score_changed(table).score)


def test_programmes_that_each_number_from_one_are_different_people(world):
    for seed, programme in enumerate(["Luật", "Mỹ thuật"]):
        table = admitted(30, seed=seed).assign(programme=programme)
        store(world, WAYS_TO_NAME["numbers"](table))
    assert len(scores(world.school)) == 60


def test_a_sheet_for_one_programme_beside_the_whole_list_is_passed_over(world):
    table = waiting(60)
    files = {"law.csv": csv(table[table.programme == "Luật"]), "all.csv": csv(table)}
    commit(world.admissions, send(world.admissions, "admitted", files))
    assert scores(world.school) == sorted(table.score)


def test_deleting_a_correction_also_deletes_the_candidates_that_it_replaced(world):
    store(world, table := waiting(60))
    store(world, with_one_score_changed(table[table.programme == "Luật"]))
    storage.delete(storage.lists_of(world.school).last(), world.admin)
    assert scores(world.school) == sorted(table[table.programme != "Luật"].score)
    assert "Luật" not in str(list(AdmittedList.objects.values()))


@pytest.mark.parametrize("others", ["", "chưa"])
def test_this_years_list_with_early_confirmations_is_still_forecast(world, others):
    store(world, history(60))
    upload = draft(world, waiting(60).assign(enrolled=["x"] * 9 + [others] * 51))
    assert "9 of 60 have confirmed so far" in page_of(world.admissions, upload)
    commit(world.admissions, upload)
    assert storage.has_past_and_new_lists(world.school)


def test_a_person_can_say_that_a_poor_years_outcomes_are_final(world):
    upload = draft(world, waiting(60).assign(enrolled=[1] * 9 + [0] * 51))
    answers = upload.preview["detail"]["parts"] | {"newest_outcomes": "final"}
    commit(world.admissions, answer(world.admissions, upload, answers))
    assert storage.lists_of(world.school).get().enrolled == 9


@pytest.mark.parametrize("seed", range(2))
def test_previews_repeats_and_undos_are_exact_in_any_sequence(world, seed):
    def expected():
        latest = pd.concat([whole[:0], *standing.values()]).drop_duplicates("name", keep="last")
        return sorted(latest.score)

    rng, whole, standing = Random(seed), waiting(40), {}
    for step in range(8):
        if standing and rng.random() < 0.4:
            upload = rng.choice(list(standing))
            undo(world.admissions, upload)
            del standing[upload]
        else:
            part = whole[whole.programme.isin(rng.sample(["Luật", "Mỹ thuật"], rng.randint(1, 2)))]
            table, before = with_one_score_changed(part, 10 + step), len(scores(world.school))
            counts = counts_of(upload := draft(world, table))
            standing[commit(world.admissions, upload)] = table
            added = counts["Candidates to forecast"] - counts["Stored candidates replaced"]
            assert len(scores(world.school)) == before + added
            assert "already stored" in page_of(world.admissions, draft(world, table))
        assert scores(world.school) == expected()
    for upload in standing:
        undo(world.admissions, upload)
    assert storage.choices_of(world.school).score == ""
