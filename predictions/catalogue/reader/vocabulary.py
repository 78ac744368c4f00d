"""Tables of cut-offs and of certificates as the reader knows them. One sheet may hold both."""

import re
from collections.abc import Iterable, Mapping

from predictions.catalogue import identity
from predictions.catalogue.methods import CERTIFICATE_NAMES
from predictions.catalogue.reader.context import TableContext, text_of, university_in
from predictions.catalogue.reader.layout import SCORE_MEANINGS, combination_columns, score_indexes
from predictions.catalogue.reader.remarks import method_named
from predictions.catalogue.reader.title_words import ADMISSIONS
from predictions.catalogue.spelling import words
from predictions.catalogue.subjects import combinations_in
from students.core.messages import gettext_noop
from students.tables.headers import BRACKETS
from students.tables.lines import Line
from students.tables.table import IGNORED, Rows, Table
from students.tables.titles import weigh
from students.tables.vocabulary import COMMON_NAMES, Path, Vocabulary

COMMON_COLUMNS = {
    "year": ["Năm", "Năm tuyển sinh", "Năm xét tuyển"],
    "university_code": ["Mã trường", "Mã cơ sở đào tạo", "Mã CSĐT"],
    "university_name": ["Tên trường", "Trường", "Trường đại học", "Cơ sở đào tạo", "university"],
    "province": ["Tỉnh, thành", "Tỉnh", "Tỉnh/Thành phố", "Tỉnh/TP", "Thành phố"],
    "source": ["Nguồn"],
}
COLUMNS = {
    "programme_name": [
        "Tên ngành",
        "Ngành",
        "Tên ngành đào tạo",
        "Ngành đào tạo",
        "Ngành học",
        "Tên ngành/chuyên ngành",
        "Ngành/chuyên ngành",
        "Tên ngành/chương trình",
        "Ngành/chương trình",
        "Tên ngành/chương trình đào tạo",
        "Ngành/chương trình đào tạo",
        "Tên chương trình",
        "Tên chương trình đào tạo",
        "Chương trình đào tạo",
        "Tên ngành xét tuyển",
        "Ngành xét tuyển",
        "Tên ngành tuyển sinh",
        "Ngành tuyển sinh",
        "Tên mã xét tuyển",
        "Ngành, nghề",
        "Tên ngành, nghề",
        "Tên nghề",
        "programme",
        "program name",
        "major",
    ],
    "programme_code": [
        "Mã xét tuyển",
        "Mã tuyển sinh",
        "Mã ngành",
        "Mã ngành xét tuyển",
        "Mã ngành tuyển sinh",
        "Mã chương trình",
        "Mã ĐKXT",
        "Mã ngành, nghề",
        "Mã nghề",
        "Mã số",
        "Mã",
        "program code",
    ],
    "combinations": [
        "Mã tổ hợp",
        "Mã tổ hợp xét tuyển",
        "Mã tổ hợp môn",
        "Tổ hợp môn",
        "Tổ hợp",
        "Tổ hợp xét tuyển",
        "Tổ hợp môn xét tuyển",
        "Các tổ hợp xét tuyển",
        "Tổ hợp gốc",
        "Khối",
        "Khối thi",
        "Khối xét tuyển",
        "combination",
    ],
    "cutoff": [
        "Điểm chuẩn",
        "Điểm trúng tuyển",
        "Điểm chuẩn trúng tuyển",
        "Mức điểm trúng tuyển",
        "cut-off score",
    ],
    "scale": ["Thang điểm", "Thang"],
    "method": ["Phương thức", "Phương thức xét tuyển", "Tên phương thức", "Mã phương thức", "PTXT"],
    "doubled": ["Môn nhân hệ số 2", "Môn chính", "Môn nhân hệ số", "Môn hệ số 2"],
    "level": ["Trình độ", "Trình độ đào tạo", "Bậc", "Bậc đào tạo"],
    "note": ["Ghi chú", "notes", "Điều kiện", "Điều kiện phụ", "Tiêu chí phụ"],
    "sex": ["Giới tính", "Đối tượng"],
    "campus": ["Cơ sở", "Địa điểm đào tạo", "Nơi đào tạo"],
    **COMMON_COLUMNS,
}
_CERTIFICATES = {
    code: [name, f"Điểm {name}", f"Chứng chỉ {name}", f"{name} Academic"]
    for code, name in CERTIFICATE_NAMES.items()
}
BAND_COLUMNS = {
    "mark": [
        "Điểm quy đổi",
        "Quy đổi",
        "Mức điểm quy đổi",
        "Điểm quy đổi môn tiếng Anh",
        "Điểm quy đổi môn ngoại ngữ",
    ],
    "bonus": ["Điểm cộng", "Điểm thưởng", "Điểm khuyến khích", "Điểm cộng khuyến khích"],
    "certificate": ["Chứng chỉ", "Loại chứng chỉ", "Tên chứng chỉ"],
    "minimum": [
        "Điểm chứng chỉ từ",
        "Điểm chứng chỉ",
        "Điểm tối thiểu",
        "Mức điểm",
        "Từ điểm",
        "Từ",
    ],
    **_CERTIFICATES,
}

_NUMBERED = re.compile(r"(?:(?<=h[oợ]p)|(?<=tuy[eể]n)|(?<=m[oô]n))[ _]?\d$", re.IGNORECASE)
_MOTTO = re.compile("cong hoa xa hoi chu nghia|doc lap tu do")  # beside every official letterhead
_SCORE = re.compile(r"[1-3]\d(?:[.,]\d+)?")


class CatalogueVocabulary(Vocabulary):
    names = {
        **COMMON_NAMES,
        "programme_name": gettext_noop("Programme"),
        "programme_code": gettext_noop("Programme code"),
        "combinations": gettext_noop("Combinations"),
        "cutoff": gettext_noop("Cut-off"),
        "cutoff_exam": gettext_noop("Cut-off by exam scores"),
        "cutoff_transcript": gettext_noop("Cut-off by transcript"),
        "cutoff_hsa": gettext_noop("Cut-off by the HSA test"),
        "cutoff_vact": gettext_noop("Cut-off by the V-ACT test"),
        "cutoff_tsa": gettext_noop("Cut-off by the TSA test"),
        "cutoff_vsat": gettext_noop("Cut-off by the V-SAT test"),
        "cutoff_other": gettext_noop("Cut-off by another method"),
        "year": gettext_noop("Year"),
        "university_name": gettext_noop("University"),
        "university_code": gettext_noop("University code"),
        "province": gettext_noop("Province"),
        "method": gettext_noop("Admission method"),
        "scale": gettext_noop("Out of"),
        "doubled": gettext_noop("Doubled subject"),
        "level": gettext_noop("Level of study"),
        "sex": gettext_noop("Who may apply"),
        "campus": gettext_noop("Campus"),
        "note": gettext_noop("Note"),
        "source": gettext_noop("Source"),
        "certificate": gettext_noop("Certificate"),
        "minimum": gettext_noop("From this score"),
        **CERTIFICATE_NAMES,
        "mark": gettext_noop("Converted mark"),
        "bonus": gettext_noop("Bonus points"),
    }
    spellings = COLUMNS | BAND_COLUMNS
    naming = ("programme_name", "programme_code", "certificate", "minimum", *CERTIFICATE_NAMES)
    required = ("programme_name",)
    several = (*SCORE_MEANINGS, "combinations")
    notes = re.compile(f"{BRACKETS.pattern}|{_NUMBERED.pattern}", re.IGNORECASE)

    def understand(self, table: Table, paths: Mapping[int, Path]) -> Table:
        table = super().understand(table, paths)
        if is_conversion_table(table):
            return table
        unused = table.indexes("cutoff", *BAND_COLUMNS, *_groups_of_scores(table))
        table = table.with_meanings(dict.fromkeys(unused, IGNORED))
        table = table.with_meanings(dict.fromkeys(score_indexes(table), "cutoff"))
        return table.with_meanings(combination_columns(table))

    def records(self, table: Table, rows: Rows) -> Iterable[int]:
        is_heading = _heads_bands if is_conversion_table(table) else _heads_cutoffs
        for number in super().records(table, rows):
            is_full = len(set(rows[number])) > 4  # a shortcut, as nearly all are
            if is_full or not is_heading(Line(number, rows[number]), table):
                yield number

    def missing(self, table: Table) -> list[str]:
        return [] if is_conversion_table(table) else super().missing(table)


def is_conversion_table(table: Table) -> bool:
    has = table.index.keys()
    return bool(
        has & {"mark", "bonus"}
        and (has & CERTIFICATE_NAMES.keys() or has >= {"certificate", "minimum"})
    )


def _groups_of_scores(table: Table) -> list[str]:
    """The meanings whose columns really hold scores.

    Over scores, "Phương thức" and "Tổ hợp" only group the columns below them, and "Nam" is a sex
    and not "Năm", the year.
    """
    suspects = [
        meaning for meaning in ("method", "combinations") if len(table.indexes(meaning)) > 1
    ]
    suspects += ["year"] if "year" in table.index else []
    return [
        name
        for name in suspects
        if table.mostly(table.index[name], lambda c: _SCORE.fullmatch(text_of(c)))
    ]


def _heads_cutoffs(line: Line, table: Table) -> bool:
    """Whether the line introduces the rows below it.

    It may be a lone text across the table, such as "II. Xét học bạ", or the two halves of a later
    table's letterhead.
    """
    record = {meaning: text_of(cell) for meaning, cell in table.record(list(line.row)).items()}
    if _MOTTO.search(words(line.text)):
        return True
    is_letterhead = len(line.texts) == 2 and university_in(line.texts[:1])
    if is_letterhead and weigh(line.texts[1], ADMISSIONS).title:
        return True
    heading = heading_in(line)
    if not heading or record.get("programme_code", "") not in ("", heading):
        return False
    figures = {
        text_of(line.row[index]) for index in table.indexes(*SCORE_MEANINGS, "combinations")
    } - {""}
    if figures - {heading} or (
        figures and (combinations_in(heading).codes or heading[0].isdigit())
    ):
        return False
    is_numbered = re.match(r"[IVX]+(?:$|[.)])", line.texts[0])
    says_something = TableContext().under(heading) != TableContext() or identity.full_name(
        "", heading
    )
    # Or else it has no cut-off.
    return bool(is_numbered or says_something or not record.get("programme_name"))


def heading_in(line: Line) -> str:
    """The one text of a row that is longer than a numbering or a code."""
    texts = [
        text
        for text in map(text_of, line.texts)
        if len(text) > 4 or (text.isalpha() and method_named(text))
    ]
    return texts[0] if len(texts) == 1 else ""


def _heads_bands(line: Line, table: Table) -> bool:
    """Any other lone text is a band that cannot be read, and is reported."""
    return (
        not weigh(line.text, ADMISSIONS).mention
        and len(line.texts) <= 2
        and TableContext().under(line.text) != TableContext()
    )
