"""Responses in a student's own download, and in an erasure.

Those whose student is known are deleted with the student. The rest are looked through here.
"""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from predictions.answers.models import Response
from predictions.answers.vocabulary import ASKED
from students.grades.matching.mentions import Mentions
from students.models import School


def forget_students(school: School, erased: Mentions) -> None:
    for response in school.form_responses.filter(student=None, is_left_out=False):
        # The name alone counts too: a name with a mistyped birth date may be why it waits.
        typed = list(filter(None, response.sender.values()))
        if erased.are_in_row(typed) or erased.are_in_row([response.sender["full_name"]]):
            response.delete()


def forget_cohort(school: School, exam_year: int) -> None:
    school.form_responses.filter(student=None, exam_year=exam_year).delete()


def as_typed(response: Response) -> Iterator[tuple[str, str]]:
    """Each question in the reader's language, and what was typed in answer to it."""
    yield _("Sent by"), response.sender_label
    # The parts of `interests` and `outcome` are questions of their own.
    typed = response.typed | response.typed.get("interests", {}) | response.typed.get("outcome", {})
    for question, wording in ASKED.items():
        answer = typed.get(question)
        if isinstance(answer, list):
            answer = "; ".join(f"{rank}. {wish}" for rank, wish in enumerate(answer, 1))
        if answer:
            yield _(wording), answer
