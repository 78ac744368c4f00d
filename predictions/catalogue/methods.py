"""The methods of admission, and the scales of aptitude tests and language certificates."""

from students.core.messages import gettext_noop

METHOD_NAMES = {
    "exam": gettext_noop("Exam scores"),
    "transcript": gettext_noop("Transcript marks"),
    "hsa": gettext_noop("HSA test"),
    "vact": gettext_noop("V-ACT test"),
    "tsa": gettext_noop("TSA test"),
    "vsat": gettext_noop("V-SAT test"),
    "talent": gettext_noop("Exam with a talent paper"),
    "composite": gettext_noop("Composite score"),
    "other": gettext_noop("Another method"),
}
TEST_SCALES = {"hsa": 150, "vact": 1200, "tsa": 100, "vsat": 450}
USES_THE_EXAM = ("exam", "talent", "composite")
EXAM_SCALES = (30, 40)

CERTIFICATE_NAMES = {
    "ielts": "IELTS",
    "toefl_ibt": "TOEFL iBT",
    "toefl_itp": "TOEFL ITP",
    "toeic": "TOEIC",
    "vstep": "VSTEP",
    "pte": "PTE",
    "hsk": "HSK",
    "topik": "TOPIK",
}
CERTIFICATE_RANGES = {
    "ielts": (1, 9),
    "toefl_ibt": (1, 120),
    "toefl_itp": (310, 677),
    "toeic": (10, 990),
    "vstep": (1, 10),
    "pte": (10, 90),
    "hsk": (1, 9),
    "topik": (1, 6),
}
