import numpy as np
import pytest

from predictions.mining.binning import Bands, Categories
from predictions.mining.rules import MIN_GROUP, Condition, find_rules


def marks(rows=600, seed=0):
    rng = np.random.default_rng(seed)
    return {name: rng.uniform(3, 9.5, rows).round(1) for name in ("math", "physics", "history")}


def test_a_planted_rule_is_found_in_round_numbers():
    table = marks()
    best = find_rules(table, (table["math"] < 5.5) & (table["physics"] < 7))[0]
    assert set(best.conditions) == {Condition("math", None, 5.5), Condition("physics", None, 7)}
    assert best.matches == best.total


@pytest.mark.parametrize("seed", range(5))
def test_counts_are_true_groups_are_large_and_apart_and_gaps_meet_no_rule(seed):
    table, rng = marks(seed=seed), np.random.default_rng(seed + 99)
    outcome = table["math"] + rng.normal(0, 1, 600) < 6
    table["math"][:60] = np.nan
    times_met = np.zeros(600)
    for rule in find_rules(table, outcome):
        tests = [
            (table[c.column] >= (c.at_least or 0)) & (table[c.column] < (c.under or 11))
            for c in rule.conditions
        ]
        met = np.all(tests, axis=0)
        assert rule.matches == outcome[met].sum()
        assert rule.total == met.sum()
        assert rule.total >= MIN_GROUP
        times_met += met
    assert times_met.max() == 1


def test_noise_few_rows_one_outcome_and_empty_columns_give_no_rules():
    assert find_rules(marks(), np.random.default_rng(7).random(600) < 0.3) == []
    assert find_rules(marks(30), marks(30)["math"] < 6) == []
    assert find_rules(marks(), [True] * 600) == []
    assert find_rules({"math": [None] * 50}, [True, False] * 25) == find_rules({}, []) == []


def test_bands_hold_equal_numbers_of_rows_whatever_the_outliers():
    values = np.array([*range(99), 1e9, np.nan])
    assert np.bincount(Bands.ranked(values, 4).codes(values)).tolist() == [25, 25, 25, 25, 1]


def test_a_few_distinct_numbers_and_a_crowded_zero_get_their_own_bands():
    assert Bands.ranked(np.array([1.0] * 97 + [2, 3]), 4).edges == (2, 3)
    assert Bands.ranked(np.array([0.0] * 90 + list(range(1, 11))), 4).edges == (1,)


def test_rare_and_unseen_words_share_a_code():
    assert Categories.commonest("aaabbc", 5, min_rows=2).codes(list("abcz")).tolist() == [
        0,
        1,
        2,
        2,
    ]
