from dataclasses import replace

import numpy as np
import pytest

from predictions.scores.forest.estimates import Z80, Estimate
from predictions.scores.forest.national import SHOCK_CORRELATION
from predictions.scores.forest.outlook import Outlook

A00 = ("math", "physics", "chemistry")


def estimate(score):
    return Estimate(score, score - Z80, score + Z80, 50, own_sd=0.8, shock_sd=0.6)


SCORES = {
    "math": 7,
    "literature": 6,
    "foreign_language": 5,
    "physics": 8,
    "chemistry": 6,
    "history": 4,
}
OUTLOOK = Outlook(2027, {paper: estimate(score) for paper, score in SCORES.items()}, stage=4)


def test_the_chance_of_a_target_agrees_with_the_range():
    leaning = Estimate(9, 7.5, 9.6, 90, 0.7, 0.3)
    assert [leaning.chance_of(t) for t in (0, 7.5, 9, 9.6, 10.5)] == pytest.approx(
        [1, 0.9, 0.5, 0.1, 0]
    )


def covariance_of(first, second, shock=True):
    a, b = OUTLOOK.papers[first], OUTLOOK.papers[second]
    shared = (1 if first == second else SHOCK_CORRELATION) * a.shock_sd * b.shock_sd
    return OUTLOOK.kinship.between(first, second) * a.own_sd * b.own_sd + shock * shared


def test_a_totals_range_holds_four_in_five_correlated_draws():
    covariance = [[covariance_of(a, b) for a in A00] for b in A00]
    draws = np.random.default_rng(0).multivariate_normal([7, 8, 6], covariance, 40_000) @ [2, 1, 1]
    total = OUTLOOK.total({"math": 2, "physics": 1, "chemistry": 1})
    assert total.score == 28
    assert total.top == 40
    assert np.mean((total.low < draws) & (draws < total.high)) == pytest.approx(0.8, abs=0.01)


def test_a_total_is_less_sure_than_independent_papers_and_surer_than_identical_ones():
    total = OUTLOOK.total(A00)
    assert 3**0.5 < total.sd < 3
    assert total.own_sd**2 == pytest.approx(
        sum(covariance_of(a, b, shock=False) for a in A00 for b in A00)
    )


def test_a_real_result_replaces_one_paper_and_keeps_its_forecast_beside_it():
    outlook = OUTLOOK.with_results({"math": 9.25})
    assert outlook.papers["math"][:3] == (9.25, 9.25, 9.25)
    assert outlook.papers["physics"] == estimate(8)
    assert outlook.replaced == {"math": estimate(7)}
    assert outlook.total(A00).sd == pytest.approx(OUTLOOK.total(A00[1:]).sd)


def test_results_settle_the_electives_whatever_was_planned():
    planned = replace(OUTLOOK, electives=("history", "foreign_language"))
    sat = planned.with_results({"math": 8.1, "literature": 7, "physics": 8.2, "chemistry": 6.05})
    assert [block.code for block in sat.blocks()] == ["natural"]
    assert sat.blocks()[0].estimate[:3] == (7.13, 7.13, 7.13)
    assert {option.combination.code for option in sat.combinations()} == {
        "A00",
        "C01",
        "C02",
        "C05",
    }
    assert [sat.total(A00).chance_of(target) for target in (22.35, 22.4)] == [1, 0]


def test_a_block_is_the_mean_of_the_subjects_studied():
    blocks = [(block.code, block.papers, block.estimate.score) for block in OUTLOOK.blocks()]
    assert blocks == [("natural", ("physics", "chemistry"), 7), ("social", ("history",), 4)]


def test_while_electives_are_unknown_each_combination_names_those_it_needs():
    needs = {option.combination.code: option.needs for option in OUTLOOK.combinations()}
    assert needs["A00"] == ("physics", "chemistry")
    assert needs["D01"] == ("foreign_language",)
    half_chosen = {
        o.combination.code: o.needs for o in replace(OUTLOOK, electives=("physics",)).combinations()
    }
    assert half_chosen["A00"] == ("chemistry",)
    assert "D07" not in half_chosen


def test_a_moved_forecast_stays_on_the_scale():
    moved = OUTLOOK.with_score("math", 9.5).papers["math"]
    assert moved.score == 9.5
    assert moved.high == 10
    assert moved.percentile > 99
