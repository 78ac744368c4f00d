"""How stated chances compare with what happened."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from predictions.admissions.chances.chance import SAFE

NEAR = 3  # points from the last cut-off; further away, any method is right
EDGES = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1)


class Pairings(NamedTuple):
    """One value for each pairing of a score with a cut-off."""

    chance: np.ndarray
    admitted: np.ndarray
    above_last: np.ndarray  # the usual advice: at or above the last cut-off

    @classmethod
    def joined(cls, parts: list["Pairings"]) -> "Pairings":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def figures(self) -> tuple[float, float, float, float]:
        """The columns that `print_heading` names, from the Brier score on."""
        brier = ((self.chance - self.admitted) ** 2).mean()
        usual_brier = (self.above_last != self.admitted).mean()
        is_safe = self.chance >= SAFE
        safe_missed = 1 - self.admitted[is_safe].mean() if is_safe.any() else np.nan
        return brier, brier / usual_brier, safe_missed, is_safe.mean()


def print_heading(counted: str = "choices") -> None:
    print(f"{'':28}{counted:>9}{'Brier':>8}{'of usual':>10}{'safe missed':>13}{'safe share':>12}")


def print_figures(name: str, count: int, figures: tuple[float, ...]) -> None:
    brier, ratio, missed, share = figures
    print(f"{name:28}{count or '':9}{brier:8.3f}{ratio:10.3f}{missed:13.1%}{share:12.1%}")


def print_table(choices: Pairings) -> None:
    print(f"\n{'chance given':14}{'choices':>9}{'mean':>8}{'admitted':>10}")
    for low, high in pairwise(EDGES):
        if (rows := (choices.chance >= low) & (choices.chance < high)).any():
            mean, admitted = choices.chance[rows].mean(), choices.admitted[rows].mean()
            print(f"{f'{low:.0%}-{high:.0%}':14}{rows.sum():9}{mean:8.1%}{admitted:10.1%}")
