"""A stored report, laid out for reading."""

from functools import reduce
from itertools import chain
from typing import Any

from django.utils.translation import gettext as _

from students.core.charts import Axis, Chart, Series
from students.core.formats import figure, label

VISIBLE_SHARE = 0.005  # anything less would be shown as 0%


def report_card(report: dict[str, Any], stage: str | None, plot: str | None) -> dict[str, Any]:
    """The chosen stage and the plot of the chosen row.

    By default, the fullest stage and the first row.
    """
    stages = sorted(report["stages"])
    if stage not in stages:
        stage = stages[-1]
    card = report["stages"][stage]
    plotted = next((row for row in card["rows"] if row["code"] == plot), card["rows"][0])
    importance = [(name, share) for name, share in card["importance"] if share >= VISIBLE_SHARE]
    return {
        **report,
        **card,
        "stage": stage,
        "stages": stages,
        "plotted": plotted,
        "plot": _plot(plotted),
        "importance": sorted(importance, key=lambda pair: -pair[1]),
        # The reports of 0.2.0 have no such key.
        "lacks_national_figures": card.get("surprise", {}) is None,
    }


def worded_rules(patterns: list[dict[str, Any]]) -> list[dict[str, Any]]:
    rules = []
    for pattern in patterns:
        for rule in pattern["rules"]:
            conditions = [_condition(condition) for condition in rule["conditions"]]
            rules.append({**pattern, **rule, "when": reduce(_both, conditions)})
    return rules


def _plot(row: dict[str, Any]) -> Chart:
    axis = Axis.around(chain.from_iterable(row["points"]))
    return Chart(
        _("Forecasts against real results: %(what)s") % {"what": label(row["code"])},
        Axis(axis.low, axis.high, _("Forecast")),
        Axis(axis.low, axis.high, _("Real result")),
        [
            Series("", row["points"], "dots"),
            Series("", [(axis.low, axis.low), (axis.high, axis.high)], "guide"),
        ],
    )


def _both(first: str, second: str) -> str:
    return _("%(first)s and %(second)s") % {"first": first, "second": second}


def _condition(condition: dict[str, Any]) -> str:
    ends = {
        end: figure(condition[end]) for end in ("at_least", "under") if condition[end] is not None
    }
    if len(ends) == 2:
        template = _("%(subject)s 12 from %(at_least)s to under %(under)s")
    elif "under" in ends:
        template = _("%(subject)s 12 under %(under)s")
    else:
        template = _("%(subject)s 12 at least %(at_least)s")
    return template % {"subject": label(condition["column"]), **ends}
