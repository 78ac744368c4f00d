"""The questions to paste into a form. They are in Vietnamese whatever the page's language."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils import translation

from predictions.admissions import interests
from predictions.admissions.models import Outcome, Profile
from students.core.messages import gettext_noop

SHORT_TEXT = gettext_noop("Short answer")
PARAGRAPH = gettext_noop("Paragraph")
DATE = gettext_noop("Date")
ONE_CHOICE = gettext_noop("Multiple choice")
CHECKBOXES = gettext_noop("Checkboxes")
GRID = gettext_noop("Multiple choice grid (Likert)")

INTENTIONS = {
    "Học đại học": Profile.Intention.UNIVERSITY,
    "Học cao đẳng": Profile.Intention.COLLEGE,
    "Học nghề": Profile.Intention.TRADE,
    "Đi làm": Profile.Intention.WORK,
}
DESTINATIONS = {
    "Học đại học": Outcome.Status.ENROLLED,
    "Học cao đẳng": Outcome.Status.COLLEGE,
    "Học trung cấp, học nghề": Outcome.Status.VOCATIONAL,
    "Du học": Outcome.Status.ABROAD,
    "Đi làm": Outcome.Status.WORK,
    "Đi nghĩa vụ quân sự": Outcome.Status.SERVICE,
    "Thi lại năm sau": Outcome.Status.RESIT,
}
LIKINGS = {"Không thích": 0, "Bình thường": 1, "Thích": 2}
ELECTIVES = (
    *("Ngoại ngữ", "Vật lí", "Hóa học", "Sinh học", "Lịch sử", "Địa lí"),
    *("Giáo dục kinh tế và pháp luật", "Tin học", "Công nghệ công nghiệp", "Công nghệ nông nghiệp"),
)
# The activities are known by these codes, so that a school may reword them.
ACTIVITY_CODES = {f"ST{number}": name for number, name in enumerate(interests.QUESTIONS, 1)}


class Question(NamedTuple):
    text: str
    kind: str
    options: Sequence[str] = ()
    rows: Sequence[str] = ()  # of a grid


class QuestionGroup(NamedTuple):
    title: str
    questions: list[Question]


def sections() -> list[QuestionGroup]:
    who = [
        Question("Họ và tên", SHORT_TEXT),
        Question("Lớp", SHORT_TEXT),
        Question("Ngày sinh", DATE),
        Question("Mã học sinh (nếu em nhớ)", SHORT_TEXT),
    ]
    plans = [
        Question("Dự định của em sau khi tốt nghiệp", ONE_CHOICE, list(INTENTIONS)),
        Question(
            "Nguyện vọng của em (mỗi dòng một ngành và tên hoặc mã trường, "
            "thích nhất ghi trước. Ví dụ: Kế toán - Học viện Ngân hàng)",
            PARAGRAPH,
        ),
        Question("Hai môn thi tự chọn của em", CHECKBOXES, ELECTIVES),
    ]
    scores = [
        Question(f"Điểm {name} (nếu có)", SHORT_TEXT) for name in ("V-ACT", "HSA", "TSA", "IELTS")
    ]
    liking = Question("Em có thích những việc này không?", GRID, list(LIKINGS), _activities())
    afterwards = [
        Question("Hiện nay em đang làm gì?", ONE_CHOICE, list(DESTINATIONS)),
        Question("Ngành và trường em đã nhập học", SHORT_TEXT),
    ]
    return [
        QuestionGroup(gettext_noop("In every form"), who),
        QuestionGroup(gettext_noop("Plans and wishes"), plans),
        QuestionGroup(gettext_noop("Test scores and certificates"), scores),
        QuestionGroup(gettext_noop("Interests"), [liking]),
        QuestionGroup(gettext_noop("After enrolment, in a form of its own"), afterwards),
    ]


def _activities() -> list[str]:
    with translation.override("vi"):
        return [
            f"{code}. {translation.gettext(interests.QUESTIONS[name])}"
            for code, name in ACTIVITY_CODES.items()
        ]
