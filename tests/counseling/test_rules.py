import pytest
from hypothesis import given, strategies as st

from predictions.counseling.rules.drops import Fall, sharp_falls
from predictions.counseling.rules.leaning import leaning_of
from predictions.scores.forest.estimates import Estimate
from predictions.scores.forest.outlook import Block
from predictions.situation import levels
from students import curriculum
from students.curriculum import blocks
from students.grades.sheets.values import rating


def level_of(marks, exam_year, grade=12):
    """The first three marks are mathematics, literature and the foreign language."""
    subjects = curriculum.transcript_subjects(exam_year)
    return levels.academic_level(dict(zip(subjects, marks, strict=False)), exam_year, grade)


@pytest.mark.parametrize(
    ("marks", "level"),
    [
        ([8.0] * 6 + [6.5] * 3, "Tốt"),
        ([8.0] * 5 + [7.9] * 4, "Khá"),
        ([8.5] * 8 + [4.0], "Khá"),
        ([5.0] * 5 + [4.9] * 4, "Chưa đạt"),
        ([5.0] * 6 + [3.5] * 3, "Đạt"),
        ([8.5] * 8 + [6.4], "Khá"),  # one level down is not lifted
        ([8.5] * 8 + [3.0], "Đạt"),
        ([7.0] * 8 + [3.0], "Đạt"),
        ([8.5] * 7 + [4.0] * 2, "Đạt"),  # two subjects, so no lift
        ([5.5] * 8 + [3.0], "Chưa đạt"),
        ([9.0] * 5, ""),
    ],
)
def test_levels_under_circular_22(marks, level):
    assert level_of(marks, 2025) == level


@pytest.mark.parametrize(
    ("marks", "level"),
    [
        ([8.0] * 12, "Giỏi"),
        ([8.0] * 11 + [7.4], "Giỏi"),  # a mean of 7.95 is recorded as 8.0
        ([8.0] * 11 + [7.3], "Khá"),
        ([7.9] * 3 + [9.0] * 9, "Khá"),  # no key subject reaches 8
        ([9.0] * 11 + [6.4], "Khá"),
        ([5.0] * 12, "Trung bình"),
        ([3.5] * 12, "Yếu"),
        ([3.4] * 12, "Kém"),
        ([9.0] * 11 + [4.0], "Khá"),
        ([9.0] * 11 + [3.0], "Trung bình"),
        ([7.5] * 11 + [3.0], "Trung bình"),
        ([7.5] * 11 + [1.5], "Yếu"),
        ([9.0] * 10 + [4.0] * 2, "Trung bình"),
    ],
)
def test_levels_under_circular_58(marks, level):
    assert level_of(marks, 2024) == level


def test_the_language_is_a_key_subject_from_the_school_year_2020_to_2021():
    marks = [7.5, 7.5] + [9.0] * 10
    assert [level_of(marks, 2022, grade) for grade in (10, 11, 12)] == ["Khá", "Giỏi", "Giỏi"]


@given(
    st.lists(st.integers(0, 99), min_size=9, max_size=9),
    st.integers(0, 8),
    st.sampled_from([2024, 2025]),
)
def test_a_better_mark_never_lowers_the_level(tenths, which, year):
    better = [mark + (n == which) for n, mark in enumerate(tenths)]
    before, after = (
        levels.scale(year).index(level_of([m / 10 for m in marks], year))
        for marks in (tenths, better)
    )
    assert after <= before


@pytest.mark.parametrize(
    ("term2", "by_term1"),
    [
        ("Tốt", ["Tốt", "Tốt", "Khá", "Khá"]),
        ("Khá", ["Khá", "Khá", "Khá", "Đạt"]),
        ("Đạt", ["Khá", "Đạt", "Đạt", "Đạt"]),
        ("Chưa đạt", ["Chưa đạt"] * 4),
    ],
)
def test_the_years_conduct_follows_from_both_terms(term2, by_term1):
    assert [
        levels.year_conduct(term1, term2) for term1 in ("Tốt", "Khá", "Đạt", "Chưa đạt")
    ] == by_term1


def test_titles_need_the_top_level_in_study_and_conduct():
    assert levels.title([9.0] * 6 + [7.0] * 3, "Tốt", "Tốt") == "Học sinh Xuất sắc"
    assert levels.title([9.0] * 5 + [8.9] * 4, "Tốt", "Tốt") == "Học sinh Giỏi"
    assert levels.title([9.0] * 9, "Tốt", "Khá") == ""


def test_a_stated_level_is_read_in_any_spelling_but_only_on_its_cohorts_scale():
    assert [levels.on_scale(rating(text), 2024) for text in ("GIỎI", "tb", "Kém")] == [
        "Giỏi",
        "Trung bình",
        "Kém",
    ]
    assert [levels.on_scale(rating(text), 2025) for text in ("CĐ", "Tốt", "Giỏi", "?")] == [
        "Chưa đạt",
        "Tốt",
        "",
        "",
    ]


def test_sharp_falls_are_of_the_mean_or_of_one_subject():
    before = dict.fromkeys("abcdefgh", 8.1)
    assert sharp_falls(before, dict.fromkeys(before, 7.3)) == [Fall("", 8.1, pytest.approx(7.3))]
    assert sharp_falls(before, dict.fromkeys(before, 7.4)) == []
    assert sharp_falls(before, before | {"a": 5.1}) == [Fall("a", 8.1, 5.1)]
    assert sharp_falls(before, before | {"a": 5.2}) == []
    assert sharp_falls(before | {"a": 6.9}, before | {"a": 4.9}) == [Fall("a", 6.9, 4.9)]


def test_a_subject_taken_up_or_given_up_is_no_fall():
    assert sharp_falls({"a": 7, "b": 7, "c": 7, "d": 10}, {"a": 7, "b": 7, "c": 7, "e": 2}) == []


@pytest.mark.parametrize(
    ("natural", "social", "code"),
    [(70, 50, "natural"), (50, 70, "social"), (55, 48, "balanced"), (97, 90, "natural")],
)
def test_leaning_compares_national_percentiles_and_says_why(natural, social, code):
    leaning = leaning_of([block("natural", natural), block("social", social)])
    assert leaning.code == code
    assert f"{natural}% of the country in the natural sciences, and {social}%" in str(
        leaning.reason
    )
    assert "%" not in str(leaning.reason_for_student)


def block(code, percentile, subjects=2):
    return Block(code, blocks(2027)[code][:subjects], Estimate(6, 5, 7, percentile))


def test_one_subject_is_no_leaning():
    assert leaning_of([block("social", 99, subjects=1)]) is None
    assert leaning_of([block("natural", 10, subjects=1), block("social", 99, subjects=1)]) is None


def test_a_student_who_takes_one_block_leans_to_it_with_no_percentile_given():
    leaning = leaning_of([block("natural", 4, subjects=3), block("social", 60, subjects=1)])
    assert leaning.code == "natural"
    assert "%" not in str(leaning.reason)
