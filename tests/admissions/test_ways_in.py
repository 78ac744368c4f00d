"""Chances by transcript, tests, certificates and universities' own formulas."""

from dataclasses import replace

import pytest

from predictions.admissions.advice import wishlist
from predictions.admissions.advice.routes import openings, unrated_ways
from predictions.admissions.chances import ways, wording
from predictions.admissions.chances.assessment import assess
from predictions.admissions.chances.candidate import ExamCandidate
from predictions.admissions.chances.transcript import TranscriptMarks, marks_of
from predictions.catalogue.overlay import build
from predictions.catalogue.types import Band
from predictions.situation.rules import built_in_rules
from predictions.situation.university_rules import Offsets, UniversityRule, Weighting
from tests.admissions.markets import offer
from tests.admissions.outlooks import results, sciences

SUBJECTS = ("math", "literature", "foreign_language", "history", "physics", "chemistry", "biology")
TEACHING = {"programme_code": "7140209", "programme_name": "Sư phạm Toán học"}
IELTS = [
    Band(2026, "Z00", "ielts", 5.5, 8.5, None, "notice"),
    Band(2026, "Z00", "ielts", 7.0, 10, None, "notice"),
    Band(2026, "Z00", "toefl_ibt", 94, 10, None, "notice"),
]
CONFIRMED = UniversityRule(takes_transcripts=True)


def marks(mark, terms=6, **exceptions):
    subjects = dict.fromkeys(SUBJECTS, mark) | exceptions
    return TranscriptMarks(subjects, subjects, terms, grade12_terms=max(terms - 4, 0))


def by_transcript(score, number=0, **changes):
    return offer(score, number, method="transcript", **changes)


def by_test(score, test="vact", scale=1200, **changes):
    return offer(score, method=test, scale=scale, combinations=(), **changes)


def assessed(rows, outlook=None, rule=None, bands=(), **student):
    outlook = outlook or sciences(6, real=True)
    rules = built_in_rules(outlook.exam_year)
    if rule:
        rules = replace(rules, universities=(("Z00", rule),))
    catalogue = build(rows, outlook.exam_year, bands)
    return assess(ExamCandidate(outlook, **student), catalogue, rules), catalogue.programmes


def best_way(*rows, **options):
    assessment, (programme,) = assessed(rows, **options)
    return assessment.of(programme)


def test_the_best_way_gives_the_chance_and_the_others_stand_beside_it():
    rows = [offer(23), by_transcript(24), by_test(700)]
    assessment, (programme,) = assessed(rows, marks=marks(8), credentials={"vact": 900})
    best = assessment.of(programme)
    assert (best.method, best.total) == ("vact", 900)
    assert [other.method for other in best.others] == ["transcript", "exam"]
    assert assessment.by_programme.tolist() == [best.probability]


def test_two_ways_are_not_two_independent_tries():
    student = {"marks": marks(8), "credentials": {"vact": 700}}
    alone = [best_way(row, **student).probability for row in (by_transcript(24), by_test(700))]
    assert best_way(by_transcript(24), by_test(700), **student).probability == pytest.approx(
        max(alone)
    )


def test_priority_grows_with_a_tests_scale():
    assert best_way(by_test(700), credentials={"vact": 800}, region="KV1").total == 830


@pytest.mark.parametrize(
    "row", [by_test(20, scale=30), by_test(20, "hsa", 30), by_transcript(20, note="converted")]
)
def test_a_raw_score_is_never_held_against_a_converted_cutoff(row):
    assessment, (programme,) = assessed([row], marks=marks(9), credentials={"vact": 900, "hsa": 99})
    assert assessment.of(programme) is None
    assert unrated_ways(assessment, programme)[0][1] == ways.CONVERTED


def test_a_transcript_route_is_safe_only_once_its_year_is_confirmed():
    unconfirmed = best_way(by_transcript(18), marks=marks(9))
    assert (unconfirmed.probability, unconfirmed.band) == (0.85, "match")
    assert unconfirmed.caveat.template == wording.UNCONFIRMED
    confirmed = best_way(by_transcript(18), marks=marks(9), rule=CONFIRMED)
    assert (confirmed.band, confirmed.caveat) == ("safe", None)


def test_a_dropped_transcript_route_gives_no_chance():
    assert (
        best_way(by_transcript(18), marks=marks(9), rule=UniversityRule(takes_transcripts=False))
        is None
    )


def test_a_test_last_seen_two_years_ago_is_not_safe():
    assert best_way(by_test(600), credentials={"vact": 1000}).band == "safe"
    assert best_way(by_test(600, year=2025), credentials={"vact": 1000}).band == "match"


def test_an_unfinished_transcript_pulls_a_chance_towards_even():
    finished, early = (
        best_way(by_transcript(24), marks=marks(8.8, terms), rule=CONFIRMED) for terms in (6, 1)
    )
    assert finished.probability > early.probability + 0.05
    assert early.probability > 0.5
    assert early.counts_marks_so_far


def test_years_to_come_take_the_latest_mark_and_a_dropped_subject_is_left_out():
    years = {10: dict.fromkeys(SUBJECTS, 6.0) | {"geography": 9}, 11: dict.fromkeys(SUBJECTS, 7.5)}
    found = marks_of(years, {10: 2, 11: 1})
    assert found.means == dict.fromkeys(SUBJECTS, 7.0)
    assert (found.terms, found.grade12_terms) == (3, 0)


@pytest.mark.parametrize("row", [by_transcript(18), by_test(600)])
def test_every_way_needs_the_minimum_exam_total(row):
    chance = best_way(
        row, outlook=sciences(4.75, real=True), marks=marks(9), credentials={"vact": 1000}
    )
    assert chance.probability < 0.01
    assert chance.obstacle.template == wording.UNDER_MINIMUM


@pytest.mark.parametrize(
    ("exam", "student", "qualifies"),
    [
        (6, {"marks": marks(9)}, True),
        (6, {"marks": marks(9, history=6.4)}, False),
        (6, {"marks": replace(marks(9), stated_level="Khá")}, False),
        (6, {}, False),
        (5.75, {"marks": marks(9)}, False),
        (5.75, {"marks": marks(9), "graduation": (8.5, 0)}, True),
    ],
)
def test_teaching_by_a_test_needs_the_level_and_one_of_two_scores(exam, student, qualifies):
    chance = best_way(
        by_test(700, **TEACHING),
        outlook=sciences(exam, real=True),
        credentials={"vact": 1100},
        **student,
    )
    assert chance.band == ("safe" if qualifies else "far")
    assert (chance.obstacle is None) == qualifies


def test_a_level_that_is_still_to_be_earned_is_only_likely():
    assert 0.2 < marks(8.6, terms=4).chance_of_level("Tốt") < 0.9


@pytest.mark.parametrize(
    ("credentials", "total"),
    [({"ielts": 7.5}, 22), ({"ielts": 6}, 20.5), ({"toefl_ibt": 95}, 22), ({"toefl_ibt": 5}, 22)],
)
def test_a_certificate_stands_in_for_a_language_paper_that_is_not_sat(credentials, total):
    chance = best_way(offer(20, combinations=("D01",)), bands=IELTS, credentials=credentials)
    assert (chance.total, chance.certificate) == (total, *credentials)


@pytest.mark.parametrize("credentials", [{"ielts": 5}, {"toefl_ibt": 4.5}, {"hsk": 6}])
def test_a_certificate_outside_the_table_gives_nothing(credentials):
    assert best_way(offer(20, combinations=("D01",)), bands=IELTS, credentials=credentials) is None


@pytest.mark.parametrize(("year", "bonus"), [(2026, 1.5), (2027, 0.5), (2028, 0)])
def test_a_certificates_bonus_has_its_own_limit_each_year(year, bonus):
    bands = [Band(2025, "Z00", "ielts", 6, None, 2, "notice")]
    outlook = sciences(7, year, real=True)
    assert (
        best_way(
            offer(22, year=year - 1), outlook=outlook, bands=bands, credentials={"ielts": 7}
        ).bonus
        == bonus
    )


def test_a_certificate_gives_a_mark_or_a_bonus_and_never_both():
    bands = [Band(2026, "Z00", "ielts", 6, 9, 0.5, "notice")]

    def total(english):
        outlook = results(2027, math=7, literature=7, foreign_language=english, physics=5)
        return best_way(
            offer(23, combinations=("D01",)), outlook=outlook, bands=bands, credentials={"ielts": 7}
        ).total

    assert (total(7), total(9)) == (23, 23.5)


def test_a_wish_open_only_through_a_certificate_counts():
    rows = [offer(16, combinations=("D01",))]
    assessment, programmes = assessed(rows, sciences(7), bands=IELTS, credentials={"ielts": 7.5})
    status = wishlist.simulated(
        wishlist.check(programmes, assessment.rules, sciences(7), assessment)
    )
    assert status.wishes[0].problems == []
    assert status.miss_all < 0.1


def test_wishes_by_transcript_fail_together_under_the_minimum_total():
    outlook = sciences(4.9)
    assessment, programmes = assessed(
        [by_transcript(15, n) for n in range(5)], outlook, marks=marks(9)
    )
    status = wishlist.simulated(wishlist.check(programmes, assessment.rules, outlook, assessment))
    assert status.miss_all == pytest.approx(1 - status.wishes[0].chance, abs=0.03)


UNEVEN = results(2027, math=9, physics=7, chemistry=5, literature=6)


@pytest.mark.parametrize(
    ("weightings", "total"),
    [
        ([Weighting(math=2)], 22.5),
        ([Weighting(math=2, other_than=("748",))], 21),
        ([Weighting(math=2, majors=("738",))], 21),
        ([Weighting(math=4), Weighting(combinations=("A00",))], 21),
        ([Weighting(), Weighting(shares=(("exam", 70), ("grade12", 30)))], 22.8),
        ([Weighting(shares=(("exam", 50), ("grade12_average", 50)))], 24),
    ],
)
def test_a_universitys_own_weights_make_the_total(weightings, total):
    rule = UniversityRule(tuple(weightings))
    assert (
        best_way(offer(21, combinations=("A00",)), outlook=UNEVEN, rule=rule, marks=marks(9)).total
        == total
    )


def test_a_total_that_mixes_in_the_transcript_is_not_called_exam_scores():
    rule = UniversityRule((Weighting(shares=(("exam", 70), ("grade12", 30))),))
    way = best_way(offer(21, combinations=("A00",)), outlook=UNEVEN, rule=rule, marks=marks(9)).way
    assert str(way) == "Exam scores mixed with the transcript, A00"


def test_weights_in_an_unknown_order_add_doubt():
    row, rule = (
        offer(19, combinations=("A00",)),
        UniversityRule((Weighting(unnamed_weights=(3, 2, 1)),)),
    )
    chance = best_way(row, outlook=UNEVEN, rule=rule)
    assert (chance.total, chance.caveat.template) == (21, wording.UNKNOWN_ORDER)
    assert chance.probability < best_way(row, outlook=UNEVEN).probability


def test_a_composite_has_a_chance_only_with_its_formula_and_all_its_parts():
    row = offer(70, method="composite", scale=100, combinations=("A00",))
    with_test = Weighting(100, shares=(("exam", 40), ("transcript", 10), ("vact", 50)))
    without = Weighting(100, shares=(("exam", 80), ("transcript", 10)), without_test="vact")
    options = {"outlook": UNEVEN, "rule": UniversityRule((with_test, without))}
    assert best_way(row, marks=marks(9), credentials={"vact": 600}, **options).total == 62
    assert best_way(row, marks=marks(9), **options).total == 65
    assert best_way(row, **options) is None

    assessment, (programme,) = assessed([row], marks=marks(9))
    assert unrated_ways(assessment, programme)[0][1] == ways.UNKNOWN_FORMULA


@pytest.mark.parametrize(("year", "last"), [(2026, 22.5), (2025, 21)])
def test_an_offset_moves_its_combinations_cutoff_of_that_year(year, last):
    rule = UniversityRule(offsets=(Offsets(year, "D01", (("A00", 1.5),)),))
    assert best_way(offer(21, combinations=("A00", "D01")), rule=rule).last_cutoff == last


def test_of_two_ways_that_tie_an_opening_is_listed_under_the_one_shown():
    rows = [by_transcript(18), by_test(450, year=2025)]
    assessment, (programme,) = assessed(rows, marks=marks(9), credentials={"vact": 1100})
    assert assessment.of(programme).method == "vact"
    assert openings(assessment, [0], 3) == {"vact": [programme]}


def test_openings_list_only_what_a_way_adds():
    rows = [offer(26), by_transcript(24), offer(15, 1), by_transcript(18, 1)]
    assessment, programmes = assessed(rows, marks=marks(9))
    assert openings(assessment, [0, 1], 3) == {"transcript": [programmes[0]]}
    assert openings(assessment, [1], 3) == {}


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (offer(15, year=2025, combinations=("C00",)), None),
        (offer(26, year=2025, combinations=("C00",)), wording.SCORES_FELL),
        (
            offer(
                18,
                year=2025,
                combinations=("C00",),
                programme_code="7720101",
                programme_name="Y khoa",
            ),
            wording.RAISED_BY_FLOOR,
        ),
    ],
)
def test_an_expected_cutoff_that_differs_from_the_last_says_why(row, reason):
    why = best_way(
        row, outlook=results(2026, math=7, literature=7, history=7, geography=7)
    ).why_it_moves
    assert (why and why.template) == reason
