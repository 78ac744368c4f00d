"""A student's chance of reaching a score."""

import math
from typing import Any

from django import forms
from django.utils.translation import gettext as _, gettext_lazy

from predictions.scores.forest.estimates import Estimate
from predictions.scores.forest.outlook import Outlook
from predictions.situation.situations import Situation
from predictions.situation.views.forecast_page import Context, forecast_page
from students.access import Request
from students.core.formats import label, labels
from students.core.forms import ScoreField

LADDER_STEPS = 7


class TargetForm(forms.Form):
    of = forms.ChoiceField(
        label=gettext_lazy("Subject, block or combination"),
        widget=forms.Select({"data-autosubmit": True}),
    )
    target = ScoreField(label=gettext_lazy("Target score"), top=30)

    def __init__(self, data: Any, outlook: Outlook) -> None:
        options = {option.combination.code: option for option in outlook.combinations()}
        blocks = outlook.blocks()
        estimates = {**outlook.papers, **{block.code: block.estimate for block in blocks}}
        chosen = data.get("of") or next(iter(options or estimates))
        self.estimate = options[chosen].estimate if chosen in options else estimates.get(chosen)
        super().__init__({"of": chosen, "target": data.get("target")})
        combinations = [
            (code, f"{code}: {labels(option.combination.subjects)}")
            for code, option in options.items()
        ]
        groups = [
            (_("Combinations"), combinations),
            (_("Subjects"), [(paper, label(paper)) for paper in outlook.papers]),
            (_("Blocks"), [(block.code, label(block.code)) for block in blocks]),
        ]
        self.fields["of"].choices = [group for group in groups if group[1]]  # type: ignore[attr-defined]
        if self.estimate:
            self.fields["target"].top = self.estimate.top  # type: ignore[attr-defined]


@forecast_page("situation/target.html")
def target(request: Request, situation: Situation) -> Context:
    form = TargetForm(request.GET, situation.outlook)
    estimate = form.estimate
    context: dict[str, Any] = {"form": form, "estimate": estimate, "chance": None}
    if not estimate:
        return context
    context["ladder"] = [(score, estimate.chance_of(score)) for score in round_targets(estimate)]
    wanted = form.cleaned_data["target"] if form.is_valid() else None
    if wanted is not None:
        context.update(target=wanted, chance=estimate.chance_of(wanted))
    return context


def round_targets(estimate: Estimate) -> list[float]:
    """Targets that span the range, in steps of half a point or a multiple of it."""
    if estimate.real:
        return []
    step = math.ceil((estimate.high - estimate.low) / LADDER_STEPS * 2) / 2 or 1
    lowest = round(estimate.score / step) - LADDER_STEPS // 2
    scores = [(lowest + rung) * step for rung in range(LADDER_STEPS)]
    return [score for score in scores if 0 < score <= estimate.top]
