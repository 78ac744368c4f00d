"""The catalogue as a workbook that can be edited and imported again."""

from collections.abc import Iterable, Sequence

from predictions.catalogue.methods import CERTIFICATE_NAMES
from predictions.catalogue.snapshot import Catalogue
from predictions.catalogue.types import Band, Cutoff, Fee, Programme
from students.tables.writing import excel_bytes

CUTOFF_HEADERS = (
    "Năm|Mã trường|Tên trường|Tỉnh, thành|Mã ngành|Tên ngành|Trình độ|Phương thức"
    "|Tổ hợp môn|Điểm chuẩn|Thang điểm|Môn nhân hệ số 2|Ghi chú|Nguồn"
).split("|")
BAND_HEADERS = "Năm|Mã trường|Chứng chỉ|Điểm chứng chỉ từ|Điểm quy đổi|Điểm cộng|Nguồn".split("|")

INSTITUTION_HEADERS = (
    "Mã trường|Tên trường|Trình độ|Tỉnh, thành|Loại hình|Website|Mã ngành|Tên ngành"
    "|Học phí từ (triệu/năm)|Học phí đến (triệu/năm)|Năm học|Nguồn"
).split("|")

_OWNERSHIPS = {
    "public": "Công lập",
    "private": "Tư thục",
    "foreign": "Nước ngoài",
    "military": "Quân đội",
    "police": "Công an",
}
_LEVELS = {"university": "Đại học", "college": "Cao đẳng", "vocational": "Trung cấp"}
_METHODS = {
    "exam": "Điểm thi THPT",
    "transcript": "Học bạ",
    "hsa": "HSA",
    "vact": "V-ACT",
    "tsa": "TSA",
    "vsat": "V-SAT",
    "talent": "Có môn năng khiếu",
    "composite": "Kết hợp",
    "other": "Khác",
}
_SUBJECTS = {
    "math": "Toán",
    "literature": "Văn",
    "language": "Ngoại ngữ",
    "physics": "Lý",
    "chemistry": "Hóa",
}
_SUBJECTS |= {"biology": "Sinh", "history": "Sử", "geography": "Địa"}


def workbook_of(catalogue: Catalogue, programmes: Sequence[Programme]) -> bytes:
    """With their universities' certificate tables."""
    codes = dict.fromkeys(programme.university.code for programme in programmes)
    bands: list[Band] = []
    for code in codes:
        bands += catalogue.table_of(code)
    return workbook(programmes, bands)


def workbook(programmes: Iterable[Programme], bands: Iterable[Band]) -> bytes:
    """With nothing in it, this is the blank template."""
    cutoffs: list[list[object]] = []
    for programme in programmes:
        cutoffs += map(_cutoff_cells, programme.cutoffs)
    certificates = []
    for band in bands:
        name = CERTIFICATE_NAMES[band.certificate]
        certificates.append(
            [
                band.year,
                band.university_code,
                name,
                band.minimum,
                band.mark,
                band.bonus,
                band.source,
            ]
        )
    return excel_bytes(
        {"Điểm chuẩn": (CUTOFF_HEADERS, cutoffs), "Quy đổi chứng chỉ": (BAND_HEADERS, certificates)}
    )


def institutions_workbook(catalogue: Catalogue) -> bytes:
    """A row for each institution, and below it one for each programme with a fee of its own."""
    rows = []
    for code, university in catalogue.universities.items():
        details = [
            university.province,
            _OWNERSHIPS.get(university.ownership, ""),
            university.website,
        ]
        level = _LEVELS[university.level]
        rows.append([code, university.name, level, *details, "", "", *fee_cells(university.fee)])
        for programme in catalogue.by_university[code]:
            if programme.fee and programme.fee.own and not programme.maybe_closed:
                named = [programme.code, programme.name]
                rows.append(
                    [code, university.name, "", "", "", "", *named, *fee_cells(programme.fee)]
                )
    return excel_bytes({"Trường và học phí": (INSTITUTION_HEADERS, rows)})


def fee_cells(fee: Fee | None) -> list[object]:
    return [fee.low, fee.high, fee.year or "?", fee.source] if fee else ["", "", "", ""]


def _cutoff_cells(row: Cutoff) -> list[object]:
    shown = {
        "level": _LEVELS[row.level],
        "method": _METHODS[row.method],
        "combinations": "; ".join(row.combinations),
        "scale": row.scale or (row.score and "?"),
        "doubled": ", ".join(_SUBJECTS.get(subject, subject) for subject in row.doubled),
    }
    return list((row._asdict() | shown).values())
