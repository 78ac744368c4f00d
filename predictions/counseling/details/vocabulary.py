"""Lists of electives, priority and bonus points as the reader knows them."""

from collections.abc import Iterable, Mapping

from predictions.admissions import credentials
from predictions.counseling.details.cells import choices_in, names_choices, names_scores
from students import curriculum
from students.core.messages import gettext_noop
from students.grades.sheets import words
from students.grades.sheets.reading import MEANING_NAMES
from students.grades.sheets.student_rows import RowClassifier
from students.grades.sheets.vocabulary import Grades
from students.tables import cells
from students.tables.table import IGNORED, Column, Rows, Table
from students.tables.vocabulary import Path, Vocabulary

DETAIL_NAMES = {
    "electives": gettext_noop("Exam electives"),
    "language": gettext_noop("Exam language"),
    "language_exempt": gettext_noop("Language exemption"),
    "region": gettext_noop("Priority region"),
    "priority_group": gettext_noop("Priority group"),
    "admission_bonus": gettext_noop("Bonus points for admission"),
    "graduation_priority": gettext_noop("Graduation priority"),
    "graduation_bonus": gettext_noop("Bonus points for graduation"),
}
SCORE_NAMES = credentials.NAMES | {"certificates": gettext_noop("Certificate and score")}
WHO = ("row_number", *words.NAMES, *words.CODES[:3], "birth_date", "class_name", "exam_year")
TICKED = tuple(
    dict.fromkeys([*curriculum.SUBJECT_NAMES, *curriculum.LANGUAGE_NAMES, *curriculum.BLOCK_NAMES])
)
_OWN_SPELLINGS = {
    "electives": "monthituchon montuchon cacmontuchon haimontuchon 2montuchon tuchon monthi "
    "mondangky mondangki "
    "mondangkythi mondangkithi monthitotnghiep baithitohop baitohop examelectives",
    "elective_1": "monthituchon1 montuchon1 tuchon1 montc1 mon1 monthi1",
    "elective_2": "monthituchon2 montuchon2 tuchon2 montc2 mon2 monthi2",
    "elective_3": "mon3 monthi3",
    "elective_4": "mon4 monthi4",
    "language": "ngoainguduthi",
    "language_exempt": "mienthingoaingu mienthinn mienngoaingu miennn mienthi languageexemption",
    "priority_group": "nhomdoituonguutien nhomuutien doituong",
    "admission_bonus": "diemcongxettuyen diemcong diemthuong bonuspointsforadmission",
    "graduation_priority": "dienxettotnghiep dienxettn dientotnghiep dienuutien dien",
    "graduation_bonus": (
        "diemkhuyenkhichtotnghiep diemkhuyenkhich khuyenkhich diemkk kk bonuspointsforgraduation"
    ),
    "certificates": "chungchi chungchingoaingu chungchiquocte ccnn certificate certificateandscore",
    "natural": "khtn khoahoctunhien",
    "social": "khxh khoahocxahoi",
}
_KNOWN = words.spellings_of(
    (*WHO, *DETAIL_NAMES, *TICKED), words.DETAILS | words.SUBJECTS | words.LANGUAGES
)
_TICK_NAMES = curriculum.SUBJECT_NAMES | curriculum.LANGUAGE_NAMES | curriculum.BLOCK_NAMES


class Details(Vocabulary):
    names = (
        {meaning: MEANING_NAMES[meaning] for meaning in (IGNORED, *WHO)}
        | DETAIL_NAMES
        | SCORE_NAMES
        | _TICK_NAMES
    )
    spellings = {
        meaning: [*_OWN_SPELLINGS.get(meaning, "").split(), *_KNOWN.get(meaning, ())]
        for meaning in (*_KNOWN, *_OWN_SPELLINGS)
    } | {kind: credentials.headers_of(kind) for kind in credentials.NAMES}
    naming = (*words.NAMES, *words.CODES[:3])
    several = ("electives",)

    def understand(self, table: Table, paths: Mapping[int, Path]) -> Table:
        """Names are found as in grade files.

        The electives may spread over two columns; any other twin is not used.
        """
        as_grades = Grades().understand(table, paths)
        table = super().understand(table, paths)
        meanings = {
            c.index: IGNORED for c in table.columns if table.index.get(c.meaning) != c.index
        }
        meanings |= {
            i: "electives" for meaning, i in table.index.items() if meaning.startswith("elective_")
        }
        meanings |= dict.fromkeys(table.indexes(*words.NAMES), IGNORED)
        meanings |= {
            index: meaning for meaning, index in as_grades.index.items() if meaning in words.NAMES
        }
        if "electives" in table.index and _has_second_elective(table):
            meanings[table.index["electives"] + 1] = "electives"
        # A column of certificates is often only ticked, or gives their names without scores.
        if "certificates" in table.index and not table.mostly(
            table.index["certificates"], names_scores
        ):
            meanings[table.index["certificates"]] = IGNORED
        return table.with_meanings(meanings)

    def records(self, table: Table, rows: Rows) -> Iterable[int]:
        return roll_of(table).students(rows)

    def takes_dittos(self, column: Column) -> bool:
        return column.meaning != "region"  # where "nt" may be "nông thôn"

    def missing(self, table: Table) -> list[str]:
        needed = {
            "Họ và tên": table.indexes(*self.naming),
            "Môn tự chọn / Khu vực / Điểm cộng / IELTS": _details(table),
        }
        return [header for header, columns in needed.items() if not columns]


def roll_of(table: Table) -> RowClassifier:
    details = _details(table)
    return RowClassifier(
        table, lambda row: any(not cells.is_blank(row[index]) for index in details)
    )


def _details(table: Table) -> list[int]:
    return table.indexes(*DETAIL_NAMES, *SCORE_NAMES, *TICKED)


def _has_second_elective(table: Table) -> bool:
    """Whether the next column, under the same header, holds the second elective.

    It does not if the first column already holds both.
    """
    first = table.index["electives"]
    has_both = table.mostly(
        first, lambda cell: names_choices(cell) and len(choices_in(cell) or ()) > 1
    )
    return (
        first + 1 in table.further("electives")
        and table.mostly(first + 1, names_choices)
        and not has_both
    )
