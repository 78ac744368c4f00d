"""Deciding whether a column holds numbers or words, and whether a forecast may use it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from predictions.enrolment.forecasting.history import MIN_GROUP, is_number
from predictions.enrolment.lists.values import numbers_in
from predictions.mining.binning import Categories, Codes, cross_count
from students.core.messages import gettext_noop
from students.names import name_key

GIVES_AWAY = gettext_noop(
    "It gives the outcome away: it seems to be filled in after a candidate decides."
)
NOT_IN_PAST = gettext_noop("The past lists do not have it.")
NOT_IN_NEW = gettext_noop("This year's list does not have it, or leaves it empty.")
CONSTANT = gettext_noop("It is the same for every past candidate.")
UNSEEN = gettext_noop("Almost none of this year's values occur in the past lists.")
UNTICKED = gettext_noop("You chose to leave it out.")


def as_numbers(texts: Sequence[str]) -> pd.Series | None:
    numbers = numbers_in(texts)
    return pd.Series([numbers.get(text) for text in texts], dtype=float) if numbers else None


def as_words(texts: Sequence[str]) -> pd.Series:
    """Spellings that differ in case, tone placement or leading zeros become the commonest one."""
    commonest: dict[str, str] = {}
    spelling = {}
    for text, _ in Counter(texts).most_common():
        spelling[text] = commonest.setdefault(_word_key(text), text)
    return pd.Series([spelling[text] for text in texts], dtype=object)


def _word_key(text: str) -> str:
    if text.isdecimal():
        return text.lstrip("0") or "0"
    return name_key(text)


def reason_to_leave_out(
    past: pd.Series, new: pd.Series, enrolled: Codes, trusted: bool
) -> str | None:
    """A `trusted` column was named by the user, and is never taken to give the outcome away."""
    if not _filled(past).any():
        return NOT_IN_PAST
    if not trusted and _gives_away(past, new, enrolled):
        return GIVES_AWAY
    if not _filled(new).any():
        return NOT_IN_NEW
    if past.nunique(dropna=False) == 1:
        return CONSTANT
    if not is_number(past) and new[_filled(new)].isin(past.unique()).mean() < 0.1:
        return UNSEEN
    return None


def _filled(column: pd.Series) -> pd.Series:
    return column.notna() if is_number(column) else column != ""


def _gives_away(past: pd.Series, new: pd.Series, enrolled: Codes) -> bool:
    """Whether the column seems to be filled in after candidates decide, as "fee paid" is."""
    if is_number(past):
        # A score may foretell well and honestly, while a fee paid shows as a blank or a zero.
        commonest = past.mode().iloc[0]
        past, new = _equal_or_blank(past, commonest), _equal_or_blank(new, commonest)
    levels = Categories.commonest(past.to_numpy(), len(past), min_rows=5)
    counts = cross_count(levels.codes(past.to_numpy()), enrolled, 2)
    outcome_sizes = counts.sum(axis=0)
    # Guess each value's likelier outcome, and average the shares of each outcome guessed right.
    balanced_accuracy = (counts / outcome_sizes).max(axis=1).sum() / 2
    if balanced_accuracy >= 0.95:
        return True
    # Values that no undecided candidate has, such as a date of payment, may settle one outcome.
    only_in_the_past = ~past.isin(new.unique()).to_numpy()
    outcomes = np.bincount(enrolled[only_in_the_past], minlength=2)
    many = max(MIN_GROUP, 0.25 * outcome_sizes[outcomes.argmax()])
    return bool(outcomes.max() >= many and outcomes.min() <= 0.02 * outcomes.sum())


def _equal_or_blank(numbers: pd.Series, value: float) -> pd.Series:
    """As the words "True", "False" and ""."""
    return numbers.eq(value).astype(str).where(numbers.notna(), "")
