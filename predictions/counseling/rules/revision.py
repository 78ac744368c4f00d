"""Sorting students into revision classes by their forecasts, and when one of them should move."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple, TypeVar

LEFT_OUT = 0  # in place of a class's number
MARGIN = 0.5  # points; a smaller change in a forecast is not worth a change of class

Item = TypeVar("Item")


def split_evenly(items: Sequence[Item], most: int) -> list[Sequence[Item]]:
    """In order, into as few classes as will do: 71 with `most` 35 gives 23, 24 and 24."""
    count = ceil(len(items) / most)
    classes = []
    for number in range(count):
        start = len(items) * number // count
        end = len(items) * (number + 1) // count
        classes.append(items[start:end])
    return classes


class ClassRanges(NamedTuple):
    """A plan's classes, which are numbered from 1."""

    highs: Sequence[float]  # the highest forecast that each class began with
    threshold: float

    def class_due(self, forecast: float, number: int, decided_at: float | None) -> int:
        """For a student now in class `number`, whose forecast was `decided_at` when put there."""
        if decided_at is not None and round(abs(forecast - decided_at), 2) < MARGIN:
            return number
        if number == LEFT_OUT:
            return self._class_of(forecast) if forecast < self.threshold else LEFT_OUT
        if forecast >= self.threshold + MARGIN:
            return LEFT_OUT
        due = self._class_of(forecast)
        # Equal forecasts can lie on both sides of the line between two classes.
        if number > due and forecast == self.highs[number - 2]:
            return number
        # Staff who put a student above their level need no advice to move them down as they rise.
        if decided_at is not None and (due - number) * (forecast - decided_at) < 0:
            return number
        return due

    def _class_of(self, forecast: float) -> int:
        for number, high in enumerate(self.highs, 1):
            if forecast <= high:
                return number
        return len(self.highs)
