"""The state's help with the cost of a programme, as known at the start of 2027 from the press."""

from typing import NamedTuple

from predictions.catalogue.types import Programme
from students.core.messages import Message, gettext_noop

# The decision names science, technology, engineering and maths. These codes are model-labelled.
STEM_FIELDS = ("742", "744", "746", "748", "751", "752", "754", "758")


class Support(NamedTuple):
    title: Message
    gives: Message
    duties: Message
    source: str  # the legal text, where known


TEACHER_STIPEND = Support(
    Message(gettext_noop("Stipend for teacher training")),
    Message(
        gettext_noop(
            "If you apply, the state pays your tuition and 3.63 million a month, ten months a year."
        )
    ),
    Message(
        gettext_noop(
            "You must pay it back unless you start work in education within two years "
            "of graduating, "
            "and stay for twice the length of the course."
        )
    ),
    "Nghị định 116/2020, 60/2025",
)
STEM_LOAN = Support(
    Message(gettext_noop("Loan for science and engineering")),
    Message(gettext_noop("It can cover tuition and up to 5 million a month.")),
    Message(
        gettext_noop(
            "It is repaid with 4.8 percent interest a year. "
            "You need Khá or better in all three years of high school, "
            "or 8 in grade-12 maths, physics, chemistry and biology. "
            "Ask the bank whether this programme qualifies."
        )
    ),
    "Quyết định 29/2025",
)
GENERAL_LOAN = Support(
    Message(gettext_noop("Loan for households in hardship")),
    Message(
        gettext_noop(
            "The Social Policy Bank lends up to 4 million a month to poor and hardship households."
        )
    ),
    Message(
        gettext_noop(
            "It must be repaid. The amount is second-hand, so ask the bank for today's terms."
        )
    ),
    "",
)


def support_for(programme: Programme) -> list[Support]:
    """Nothing for police and military programmes, whose terms are their own."""
    if programme.armed_forces:
        return []
    if programme.teaching:
        return [TEACHER_STIPEND, GENERAL_LOAN]
    if programme.level == "university" and programme.field.code in STEM_FIELDS:
        return [STEM_LOAN, GENERAL_LOAN]
    return [GENERAL_LOAN]
