from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext, gettext_lazy as _

from predictions.catalogue.methods import METHOD_NAMES, TEST_SCALES
from predictions.catalogue.places import regions
from predictions.catalogue.reader.context import LONGEST_TEXT
from predictions.catalogue.reader.institutions import FEES_REVERSED, website_in
from predictions.catalogue.reader.scales import HIGHEST_SCORE, LOWEST_TOTAL
from predictions.catalogue.snapshot import Catalogue
from predictions.catalogue.spelling import university_key, words
from predictions.catalogue.subjects import combinations_in
from predictions.catalogue.types import (
    CORRECTED_HERE,
    HIGHEST_FEE,
    LEVEL_NAMES,
    MADE_UP,
    OWNERSHIP_NAMES,
    Cutoff,
    Fee,
    InstitutionCorrection,
    University,
)
from students import years
from students.core.forms import ExamYearField, ScoreField, TextField
from students.core.messages import InputError
from students.curriculum import SUBJECT_NAMES
from students.models import choices

SCALES = (30, 40, 100, 150, 450, 1200, 10)
# A source in the built-in file.
DOUBLED_NAMES = {"language": SUBJECT_NAMES["foreign_language"]} | {
    subject: SUBJECT_NAMES[subject]
    for subject in "math literature physics chemistry biology history geography".split()
}


def _province_field() -> forms.ChoiceField:
    provinces = [(name, name) for name in sorted(regions(), key=words)]
    return forms.ChoiceField(label=_("Province"), choices=[("", "–"), *provinces], required=False)


class UniversityInput(forms.TextInput):
    """Offers the known universities, and takes any other name too."""

    template_name = "catalogue/_university_input.html"
    catalogue: Catalogue

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        context = super().get_context(
            name, value, {**(attrs or {}), "list": "universities", "autocomplete": "off"}
        )
        return context | {
            "universities": {
                entry.university.name: entry.university.shown_code
                for entry in self.catalogue.directory
            }
        }


class _WithUniversity(forms.Form):
    def __init__(self, *args: Any, catalogue: Catalogue, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.catalogue = self.fields["university"].widget.catalogue = catalogue


class AnswersForm(_WithUniversity):
    """What a file has no column for."""

    university = TextField(
        label=_("University"), max_length=200, required=False, widget=UniversityInput
    )
    year = ExamYearField(years.of_cutoffs, label=_("Year"), required=False)
    method = forms.ChoiceField(
        label=_("Admission method"),
        choices=[("", _("As the file says")), *choices(METHOD_NAMES)],
        required=False,
    )
    province = _province_field()
    source = TextField(label=_("Source"), max_length=LONGEST_TEXT, required=False)


class InstitutionAnswersForm(_WithUniversity):
    """What a table of fees has no column for."""

    university = TextField(
        label=_("University"), max_length=200, required=False, widget=UniversityInput
    )
    year = ExamYearField(
        years.of_cutoffs, label=_("Year in which the school year begins"), required=False
    )
    source = TextField(label=_("Source"), max_length=LONGEST_TEXT, required=False)


class FeeForm(forms.Form):
    low = ScoreField(label=_("Fee, million a year"), top=HIGHEST_FEE, required=True)
    high = ScoreField(label=_("Highest fee, if it is a range"), top=HIGHEST_FEE)
    year = ExamYearField(
        years.of_cutoffs, label=_("Year in which the school year begins"), required=False
    )
    source = TextField(
        label=_("Source"),
        max_length=LONGEST_TEXT,
        required=False,
        help_text=_("A web address, or a notice's title."),
    )

    def __init__(self, data: QueryDict | None, fee: Fee | None, **initial: Any) -> None:
        if fee:
            initial |= fee._asdict() | {"high": None if fee.high == fee.low else fee.high}
        super().__init__(data, initial=initial)

    def clean(self) -> None:
        low, high = self.cleaned_data.get("low"), self.cleaned_data.get("high")
        if low is not None and high is not None and high < low:
            self.add_error("high", gettext(FEES_REVERSED))
        if self.fee_changed() and (
            low is not None or high is not None or self.initial.get("low") is not None
        ):
            for name in ("low", "year", "source"):
                if name not in self.errors and self.cleaned_data[name] in (None, ""):
                    self.add_error(name, self.fields[name].error_messages["required"])

    def fee_changed(self) -> bool:
        return not {"low", "high", "year", "source"}.isdisjoint(self.changed_data)

    def fee(self, own: bool) -> Fee | None:
        """None if it was left as it was."""
        data = self.cleaned_data
        if data["low"] is None or not self.fee_changed():
            return None
        return Fee(
            data["low"],
            data["high"] or data["low"],
            data["year"],
            source_of(self, "low", "high"),
            own,
        )


class InstitutionForm(FeeForm):
    """Corrects an institution, or adds one."""

    name = TextField(label=_("University or college"), max_length=200)
    level = forms.ChoiceField(
        label=_("Level of study"), choices=choices(LEVEL_NAMES), initial="college"
    )
    province = _province_field()
    ownership = forms.ChoiceField(
        label=_("Public or private"), choices=[("", "–"), *choices(OWNERSHIP_NAMES)], required=False
    )
    website = TextField(label=_("Website"), max_length=200, required=False)
    field_order = ["name", "level", "province", "ownership", "website"]

    def __init__(
        self, data: QueryDict | None, catalogue: Catalogue, university: University | None
    ) -> None:
        self.catalogue, self.university = catalogue, university
        if university:
            details = {
                name: getattr(university, name)
                for name in ("level", "province", "ownership", "website")
            }
            super().__init__(data, university.fee, **details)
            del self.fields["name"]
        else:
            super().__init__(data, None)
            self.fields["province"].required = True
        self.fields["low"].required = False

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if not university_key(name):
            raise forms.ValidationError(self.fields["name"].error_messages["required"])
        known = self.catalogue.universities.get(self.catalogue.names.identify("", name, "").code)
        if known:
            raise forms.ValidationError(
                gettext("%(name)s is in the catalogue already.") % {"name": known.name}
            )
        return name

    def clean_website(self) -> str:
        try:
            return website_in(self.cleaned_data["website"])
        except InputError as error:
            raise forms.ValidationError(error.message.render(gettext)) from error

    def correction(self) -> InstitutionCorrection:
        """What to store for the institution.

        Of a known one only the changed fields are kept, so that the rest follows later releases.
        """
        data = self.cleaned_data
        university = self.university or self.catalogue.names.identify("", data["name"], "")
        details = {}
        for name in ("level", "province", "ownership", "website"):
            if name in self.changed_data or not self.university:
                details[name] = data[name]
        return InstitutionCorrection(
            university.code, university.name or data["name"], fee=self.fee(own=False), **details
        )


class CutoffForm(_WithUniversity):
    university = TextField(label=_("University or college"), max_length=200, widget=UniversityInput)
    university_code = TextField(
        label=_("Its code, if it is new here"), max_length=20, required=False
    )
    province = _province_field()
    programme_name = TextField(label=_("Programme"), max_length=LONGEST_TEXT)
    programme_code = TextField(label=_("Programme code"), max_length=60, required=False)
    level = forms.ChoiceField(label=_("Level of study"), choices=choices(LEVEL_NAMES))
    year = ExamYearField(years.of_cutoffs, label=_("Year"))
    method = forms.ChoiceField(label=_("Admission method"), choices=choices(METHOD_NAMES))
    combinations = TextField(
        label=_("Combinations"),
        max_length=LONGEST_TEXT,
        required=False,
        help_text=_("For example: A00, A01, D01"),
    )
    score = ScoreField(
        label=_("Cut-off"), top=HIGHEST_SCORE, help_text=_("Leave it empty if there is none.")
    )
    scale = forms.TypedChoiceField(
        label=_("Out of"), coerce=int, empty_value=None, required=False, initial=30
    )
    doubled = forms.ChoiceField(label=_("Subject that counts twice"), required=False)
    note = TextField(label=_("Note"), max_length=3 * LONGEST_TEXT, required=False)
    source = TextField(
        label=_("Source"),
        max_length=LONGEST_TEXT,
        help_text=_("A web address, or a notice's title."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # An imported row may have a value that is not offered for new ones.
        scales = dict.fromkeys([*SCALES, self.initial.get("scale") or 30])
        doubled = dict.fromkeys([*DOUBLED_NAMES, self.initial.get("doubled") or "math"])
        self._offer("scale", [*((scale, str(scale)) for scale in scales), ("", gettext("unclear"))])
        labelled = [(value, doubled_label(value.split())) for value in doubled]
        self._offer("doubled", [("", "–"), *labelled])

    def _offer(self, name: str, options: list[tuple[Any, str]]) -> None:
        self.fields[name].choices = options  # type: ignore[attr-defined]

    @staticmethod
    def initial_of(row: Cutoff) -> dict[str, Any]:
        return row._asdict() | {
            "university": row.university_name or row.university_code,
            "university_code": ""
            if row.university_code.startswith(MADE_UP)
            else row.university_code,
            "combinations": ", ".join(row.combinations),
            "doubled": " ".join(row.doubled),
        }

    def clean_doubled(self) -> tuple[str, ...]:
        return tuple(self.cleaned_data["doubled"].split())

    def clean_university(self) -> str:
        return self._with_words("university")

    def clean_programme_name(self) -> str:
        return self._with_words("programme_name")

    def _with_words(self, name: str) -> str:
        if not words(self.cleaned_data[name]):
            raise forms.ValidationError(self.fields[name].error_messages["required"])
        return self.cleaned_data[name]

    def clean_combinations(self) -> tuple[str, ...]:
        codes, unread = combinations_in(self.cleaned_data["combinations"])
        if unread:
            raise forms.ValidationError(
                gettext("“%(value)s” is not a combination.") % {"value": unread}
            )
        return codes

    def clean(self) -> None:
        data = self.cleaned_data
        score, method = data.get("score"), data.get("method")
        if score is None:
            return
        if method in TEST_SCALES and score > 30 and data.get("scale") == 30:
            data["scale"] = TEST_SCALES[method]
        scale = data.get("scale")
        if (
            not score
            or score > (scale or score)
            or (method == "exam" and scale in (30, 40) and score < LOWEST_TOTAL)
        ):
            self.add_error("score", gettext("This cut-off does not fit the scale. Check both."))

    def cutoff(self) -> Cutoff:
        data = self.cleaned_data
        # A code left over from the row being edited must not outvote another university's name.
        stale = "university" in self.changed_data and "university_code" not in self.changed_data
        code = "" if stale else data["university_code"]
        university = self.catalogue.names.identify(code, data["university"], data["province"])
        known: dict[str, Any] = {
            "university_code": university.code,
            "university_name": university.name,
            "province": university.province,
            "source": source_of(self, "score"),
        }
        return Cutoff(**{name: (data | known)[name] for name in Cutoff._fields})


def source_of(form: forms.Form, *figures: str) -> str:
    """A figure that was changed must not keep the name of the old one's publisher."""
    if "source" not in form.changed_data and not set(figures).isdisjoint(form.changed_data):
        return CORRECTED_HERE
    return form.cleaned_data["source"]


def doubled_label(subjects: Sequence[str]) -> str:
    return ", ".join(gettext((SUBJECT_NAMES | DOUBLED_NAMES)[subject]) for subject in subjects)
