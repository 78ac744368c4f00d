import numpy as np
from hypothesis import given, strategies as st

from predictions.admissions.chances.groups import Groups

ROWS = np.random.default_rng(0).normal(size=(8, 3))


@given(st.lists(st.lists(st.integers(0, len(ROWS) - 1), min_size=1, max_size=6), max_size=12))
def test_each_group_gets_the_highest_of_its_members(lists):
    members, starts = [], []
    for group in lists:
        starts.append(len(members))
        members += group
    groups = Groups(np.array(members, dtype=int), np.array(starts, dtype=int))

    for values in (ROWS, ROWS[:, 0]):
        expected = [values[group].max(axis=0).tolist() for group in lists]
        assert groups.highest(values).tolist() == expected
