"""The highest value in each of many small groups, such as a programme's ways in."""

import numpy as np


class Groups:
    """As `np.maximum.reduceat(values[members], starts)`, which is several times slower.

    It compares every group's first member with its second in one step, then with its third, and so
    on. No group is empty.
    """

    def __init__(self, members: np.ndarray, starts: np.ndarray) -> None:
        sizes = np.diff(starts, append=len(members))
        # In this order, the groups that have one more member are always the first ones.
        largest_first = np.argsort(-sizes, kind="stable")
        sizes, starts = sizes[largest_first], starts[largest_first]
        self._given_order = np.argsort(largest_first)
        self._first_members = members[starts]
        self._later_members = [
            members[starts[sizes > place] + place] for place in range(1, sizes.max(initial=0))
        ]

    def highest(self, values: np.ndarray) -> np.ndarray:
        """`values` has a number, or a row of numbers, for each possible member."""
        highest = values.take(self._first_members, axis=0)
        for members in self._later_members:
            so_far = highest[: len(members)]
            np.maximum(so_far, values.take(members, axis=0), out=so_far)
        return highest.take(self._given_order, axis=0)
