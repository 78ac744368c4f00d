"""The shipped catalogue."""

import pytest

from predictions.catalogue import built_in
from predictions.catalogue.identity import key_of
from predictions.catalogue.notes import NOTES
from predictions.catalogue.places import kilometres, regions
from predictions.catalogue.study_fields import about, fields
from predictions.catalogue.support import GENERAL_LOAN, STEM_LOAN, TEACHER_STIPEND, support_for


@pytest.fixture(scope="module")
def catalogue():
    return built_in.catalogue(2027)


def programme(catalogue, university, code):
    [found] = [p for p in catalogue.by_university[university] if p.code == code]
    return found


@pytest.mark.parametrize("code", ["NTH", "TCT", "SPH", "YHB"])
def test_the_best_known_universities_have_chances(catalogue, code):
    assert any(programme.options for programme in catalogue.by_university[code])


def test_only_institutions_with_a_chance_are_counted(catalogue):
    with_chance = {p.university.code for p in catalogue.programmes if p.options}
    assert 240 <= catalogue.coverage.universities <= len(with_chance) < len(catalogue.universities)


def test_each_institution_has_one_spelling(catalogue):
    for programme in catalogue.programmes:
        names = {row.university_name for row in programme.cutoffs}
        assert names == {catalogue.universities[programme.university.code].name}


def test_every_row_has_a_source_and_no_note_but_ours(catalogue):
    for programme in catalogue.programmes:
        for row in programme.cutoffs:
            assert row.source
            assert set(row.note.split("; ")) <= {"", *NOTES.values()}


def test_a_rows_key_finds_its_programme_so_that_it_can_be_edited(catalogue):
    for programme in catalogue.programmes:
        assert catalogue.get(key_of(programme.cutoffs[-1])) is programme


def test_an_earlier_exam_sees_nothing_of_its_own_year(catalogue):
    earlier = built_in.catalogue(2026)
    assert max(programme.cutoffs[-1].year for programme in earlier.programmes) == 2025
    assert all(catalogue.get(programme.key) for programme in earlier.programmes)


def test_a_programme_has_its_years_and_methods_linked(catalogue):
    computing = programme(catalogue, "BKA", "IT1")
    assert [year for year, _ in computing.options[0].history] == [2023, 2024, 2025, 2026]
    assert computing.latest("tsa")


def test_a_converted_cutoff_is_told_from_a_raw_one(catalogue):
    [row] = [r for r in programme(catalogue, "KHA", "7340120").cutoffs if r.method == "tsa"][:1]
    assert row.converted
    assert not programme(catalogue, "BKA", "IT1").latest("tsa")[0].converted


def test_composites_of_different_parts_are_all_kept(catalogue):
    rows = programme(catalogue, "QSX", "7220204").latest("composite")
    assert len({row.parts for row in rows}) == 3


def test_a_bonus_out_of_100_is_given_out_of_30(catalogue):
    assert catalogue.conversion("KSA", "ielts", 6.0).bonus == 1.5


def test_a_band_holds_only_where_its_source_says(catalogue):
    medicine, nursing = (
        programme(catalogue, "DHY", "7720101"),
        programme(catalogue, "DHY", "7720301"),
    )
    band = catalogue.conversion("DHY", "ielts", 6.0)
    assert band.holds_for(nursing, "exam")
    assert not band.holds_for(nursing, "transcript")
    assert not band.holds_for(medicine, "exam")
    assert catalogue.conversion("DHY", "ielts", 6.5).holds_for(medicine, "exam")


def test_colleges_come_nearest_first(catalogue):
    distances = [kilometres("Lai Châu", college) for college in catalogue.colleges("Lai Châu")]
    known = [distance for distance in distances if distance is not None]
    assert known == sorted(known)
    assert known[0] == 0


def test_distances_are_about_right_from_every_province(catalogue):
    assert 1100 < kilometres("Hà Nội", catalogue.universities["KSA"]) < 1200
    assert all(kilometres(home, catalogue.universities["TCT"]) < 1600 for home in regions())


def test_every_group_of_majors_has_a_line_in_both_languages():
    for group in fields().values():
        assert "" != about(group, "vi") != about(group, "en") != ""


def test_only_teacher_training_gets_the_stipend(catalogue):
    def support(group):
        return support_for(next(p for p in catalogue.search(field=group) if not p.armed_forces))

    assert support("71402") == [TEACHER_STIPEND, GENERAL_LOAN]
    assert support("71401") == [GENERAL_LOAN]
    assert support("752") == [STEM_LOAN, GENERAL_LOAN]


@pytest.mark.parametrize(
    ("code", "words"),
    [("NTH", "logistics"), ("NTS", "logistics"), ("NTS", "marketing"), ("NTH", "tiếng pháp")],
)
def test_a_programme_that_was_renumbered_and_reworded_is_listed_once(catalogue, code, words):
    listed = [p for p in catalogue.by_university[code] if not p.maybe_closed]
    assert sum(words in programme.name.lower() for programme in listed) == 1


def test_one_major_does_not_inherit_the_cutoffs_of_a_whole_group(catalogue):
    codes = {row.programme_code for row in programme(catalogue, "QHS", "QHS05").cutoffs}
    assert "GD1" not in codes
