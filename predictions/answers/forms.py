import hashlib
import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext, gettext_lazy as _

from predictions.answers import timestamps, topics
from predictions.answers.ledger import Ledger
from predictions.answers.models import Answer
from predictions.answers.reading import LONGEST_TEXT
from predictions.answers.settling import Decision
from students.core.forms import ExamYearField, TextField
from students.core.language import say
from students.core.messages import Message
from students.grades.wording import day
from students.models import Student

NOBODY = NO_PROGRAMME = "none"
KEEP, REPLACE = "keep", "replace"


class ReadingForm(forms.Form):
    date_order = forms.ChoiceField(
        label=_("In the time of answering, 5/7 means"),
        choices=[
            ("", "–"),
            (timestamps.DAY_FIRST, _("5 July (day first)")),
            (timestamps.MONTH_FIRST, _("7 May (month first)")),
        ],
        required=False,
    )
    exam_year = ExamYearField(
        required=False, help_text=_("Only if the students were looked for in the wrong cohort.")
    )


class SenderForm(forms.Form):
    def __init__(self, data: QueryDict | None, candidates: Sequence[Student]) -> None:
        super().__init__(data)
        self.candidates = {str(student.pk): student for student in candidates}
        choices = [(pk, _described(student)) for pk, student in self.candidates.items()]
        self.fields["student"] = forms.ChoiceField(
            label=gettext("Who sent this?"),
            choices=[*choices, (NOBODY, gettext("Nobody's: leave it out"))],
            widget=forms.RadioSelect,
        )

    def chosen(self) -> Student | None:
        return self.candidates.get(self.cleaned_data["student"])


class Card(NamedTuple):
    """One waiting answer on the page."""

    title: str
    stored: Any
    offered: Any
    fields: list[forms.BoundField]


class WaitingAnswersForm(forms.Form):
    """The waiting answers of one response."""

    def __init__(self, data: QueryDict | None, student: Student, answers: Sequence[Answer]) -> None:
        super().__init__(data)
        ledger = Ledger([student])
        self.answers, self.cards = answers, list[Card]()
        shown = []
        for answer in answers:
            stored, fields = ledger.value(student, answer.topic), {}
            for doubt in answer.doubts:
                fields[f"programme{answer.pk}_{doubt['position']}"] = _programme(answer, doubt)
                fields[f"search{answer.pk}_{doubt['position']}"] = _search()
            if not answer.doubts or ledger.was_edited(student, answer):
                fields[f"which{answer.pk}"] = _which()
            self.fields |= fields
            self.cards.append(
                Card(
                    title=gettext(topics.NAMES[answer.topic]),
                    stored=_in_lines(answer.topic, stored),
                    offered=_in_lines(answer.topic, answer.value, answer.doubts),
                    fields=[self[name] for name in fields],
                )
            )
            shown.append([answer.pk, answer.doubts, stored])
        # The student may edit their list while this page is open.
        self.version = hashlib.sha256(json.dumps(shown, sort_keys=True).encode()).hexdigest()

    def is_stale(self) -> bool:
        return self.is_bound and self.data.get("version") != self.version

    def clean(self) -> None:
        for answer in self.answers:
            if self._is_refused(answer):
                continue
            for doubt in answer.doubts:
                name = f"{answer.pk}_{doubt['position']}"
                given = (self.cleaned_data.get(field + name) for field in ("programme", "search"))
                if not any(given) and f"programme{name}" not in self.errors:
                    self.add_error(f"programme{name}", gettext("Choose one, or search below."))

    def decisions(self) -> dict[Answer, Decision]:
        decisions = {}
        for answer in self.answers:
            doubts = [] if self._is_refused(answer) else answer.doubts
            programmes = {doubt["position"]: self._chosen(answer, doubt) for doubt in doubts}
            decisions[answer] = Decision(self._is_refused(answer), programmes)
        return decisions

    def _is_refused(self, answer: Answer) -> bool:
        return self.cleaned_data.get(f"which{answer.pk}") == KEEP

    def _chosen(self, answer: Answer, doubt: dict[str, Any]) -> dict[str, Any] | str | None:
        name = f"{answer.pk}_{doubt['position']}"
        if words := self.cleaned_data[f"search{name}"]:
            return str(words)
        chosen = self.cleaned_data[f"programme{name}"]
        return None if chosen == NO_PROGRAMME else doubt["candidates"][int(chosen)]


def _programme(answer: Answer, doubt: dict[str, Any]) -> forms.Field:
    choices = []
    for number, candidate in enumerate(doubt["candidates"]):
        codes = f"{candidate['university_code']} {candidate['code']}".strip()
        choices.append((str(number), f"{topics.programme_label(candidate)} ({codes})"))
    if answer.topic == "wishes":
        label = gettext("Wish %(number)s: “%(typed)s”")
        choices.append((NO_PROGRAMME, gettext("None of these: drop this wish")))
    else:
        label = gettext("Enrolled at “%(typed)s”")
        choices.append((NO_PROGRAMME, gettext("None of these: keep it as typed")))
    return forms.ChoiceField(
        label=label % {"number": doubt["position"] + 1, "typed": doubt["typed"]},
        choices=choices,
        # The first of several is often no likelier than the rest, so it is not ticked.
        initial="0" if len(doubt["candidates"]) == 1 else None,
        required=False,
        widget=forms.RadioSelect,
    )


def _search() -> forms.Field:
    return TextField(
        label=gettext("Or search in other words"),
        max_length=LONGEST_TEXT,
        required=False,
        widget=forms.TextInput({"placeholder": "BKA IT1"}),
    )


def _which() -> forms.Field:
    return forms.ChoiceField(
        label=gettext("Which should count?"),
        choices=[
            (KEEP, gettext("Keep what is stored")),
            (REPLACE, gettext("Use the form's answer")),
        ],
        widget=forms.RadioSelect,
    )


def _in_lines(topic: str, value: Any, doubts: topics.Doubts = ()) -> list[Any]:
    """In lines: one for each wish, or one in all."""
    if topic == "wishes":
        return topics.wish_labels(value or (), doubts)
    words = topics.in_words(topic, value)
    if words is None:
        return []
    return [say(words) if isinstance(words, Message) else words]


def _described(student: Student) -> str:
    cohort = gettext("Cohort %(year)s") % {"year": student.exam_year}
    born = day(str(student.birth_date or ""))
    return ", ".join(
        filter(None, [student.full_name, student.class_name, born, student.code, cohort])
    )
