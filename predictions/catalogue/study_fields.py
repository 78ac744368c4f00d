"""A programme's field of study: from its national code, or else from its name."""

import re
from functools import cache
from typing import NamedTuple

from predictions.catalogue.spelling import spelled_out
from predictions.catalogue.types import Field
from predictions.facts import read_facts

UNKNOWN = Field("", "", "")
COLLEGE_PRESCHOOL = "51140201"  # the one college major that kept a code of the older list

# Phrases in the form of `spelling.plain_name`. The earliest in a name decides, and the longest
# among those.
_PHRASES = {
    "71401": (
        "giao duc, quan ly giao duc, khoa giao duc, cong nghe giao duc, quan tri truong, "
        "quan tri chat luong giao"
    ),
    "71402": "su pham, giao vien, giao duc mam non, giao duc tieu, giao duc dac biet, "
    "giao duc cong dan,"
    " giao duc chinh tri, giao duc the chat, giao duc quoc phong, giao duc phap luat, "
    "giao duc kinh te",
    "72101": "my thuat, hoi hoa, dieu khac, gom, nghe thuat",
    "72102": (
        "am nhac, thanh nhac, piano, dien vien, dao dien, bien dao, bien kich, quay phim, nhac cu, "
        "san khau"
    ),
    "72103": "nhiep anh, dien anh, cong nghe dien anh",
    "72104": (
        "thiet ke do hoa, do hoa, thiet ke thoi trang, thiet ke cong nghiep, thiet ke sang tao, "
        "thiet ke my thuat"
    ),
    "72201": "han nom, tieng viet, sang tac van",
    "72202": (
        "ngon ngu, tieng anh, tieng trung, tieng nhat, tieng han, tieng phap, tieng nga, tieng duc"
    ),
    "72290": "triet, lich su, van hoa, quan ly van hoa, ton giao, van",
    "73101": "kinh te, quan ly kinh te, toan kinh te, thong ke kinh te",
    "73102": "chinh tri, quan he quoc te, quan ly nha nuoc, xay dung dang",
    "73103": "xa hoi, nhan",
    "73104": "tam ly",
    "73105": "dia ly",
    "73106": (
        "dong phuong, viet nam, han quoc, nhat ban, trung quoc, dong nam a, chau a, hoa ky, quoc te"
    ),
    "73201": "bao chi, truyen thong, quan he cong chung, quang cao, cong nghe truyen thong",
    "73202": "thong tin thu vien, thu vien, quan ly thong tin",
    "73203": "van thu, luu tru, bao tang",
    "73204": "xuat ban",
    "73401": (
        "quan tri, kinh doanh, marketing, thuong mai, bat dong san, business, cong nghe marketing"
    ),
    "73402": (
        "tai chinh, ngan hang, bao hiem, cong nghe tai chinh, fintech, thue, dau tu, "
        "tham dinh gia, hai quan"
    ),
    "73403": "ke toan, kiem toan",
    "73404": "quan ly, khoa quan ly, quan tri nhan luc, quan tri van phong, "
    "he thong thong tin quan ly, quan he lao dong",
    "73801": "luat",
    "74201": "sinh",
    "74202": "cong nghe sinh, ky thuat sinh, sinh ung dung",
    "74401": "vat ly, hoa, khoa vat lieu, thien van",
    "74402": "dia chat, khi tuong, thuy van, hai duong",
    "74403": "khoa moi truong",
    "74601": "toan, khoa du lieu, khoa tinh toan, phan tich du lieu",
    "74602": "thong ke",
    "74801": "may tinh, phan mem, he thong thong tin, tri tue nhan tao, khoa may tinh, "
    "ky thuat may tinh,"
    " cong nghe ky thuat may tinh, ky thuat phan mem, ky thuat du lieu, cong nghe phan mem, "
    "lap trinh",
    "74802": "cong nghe thong tin, an toan thong tin, an ninh mang, an toan khong gian so, tin,"
    " cong nghe da phuong tien",
    "75101": (
        "cong nghe ky thuat xay dung, cong nghe ky thuat cong trinh, cong nghe ky thuat giao thong"
    ),
    "75102": (
        "cong nghe ky thuat co, cong nghe ky thuat o to, cong nghe che tao may, cong nghe o to, "
        "cat got, han"
    ),
    "75103": (
        "cong nghe ky thuat dien, cong nghe ky thuat dieu khien, dien cong nghiep, dien lanh, "
        "dien dan dung"
    ),
    "75104": "cong nghe ky thuat hoa, cong nghe ky thuat moi truong, cong nghe vat lieu",
    "75106": (
        "logistics, logistic, quan ly cong nghiep, kinh te cong nghiep, chuoi cung ung, "
        "quan ly chuoi cung ung"
    ),
    "751": "cong nghe ky thuat, cong nghe",
    "75201": (
        "co khi, co dien tu, co ky thuat, o to, ky thuat co, ky thuat o to, ky thuat nhiet, robot, "
        "ky thuat robot"
    ),
    "75202": (
        "dien, ky thuat dien, tu dong hoa, ky thuat dieu khien, vi mach, ban dan, vien thong, "
        "ky thuat y sinh"
    ),
    "75203": "ky thuat hoa, ky thuat vat lieu, ky thuat moi truong, vat lieu",
    "75204": "vat ly ky thuat, ky thuat hat nhan",
    "752": "ky thuat, ky su, nang luong, tau thuy, dong tau, may",
    "75401": (
        "thuc pham, cong nghe thuc pham, ky thuat thuc pham, cong nghe che bien, "
        "cong nghe sau thu hoach"
    ),
    "75402": "det, cong nghe det, cong nghe may, may thoi trang",
    "75801": "kien truc, quy hoach, thiet ke noi that, do thi",
    "75802": "xay dung, cong trinh, duong sat, ky thuat xay dung,"
    " cap thoat nuoc, ky thuat cap thoat nuoc, cau duong, ky thuat co so ha tang",
    "75803": "kinh te xay dung, quan ly xay dung, quan ly do thi",
    "76201": "nong nghiep, nong, chan nuoi, cay trong, bao ve thuc vat, kinh te nong nghiep, "
    "trong trot,"
    " kinh doanh nong nghiep, cong nghe nong nghiep, khoa dat",
    "76202": "lam nghiep, lam sinh, quan ly tai nguyen rung",
    "76203": "thuy san, quan ly thuy san",
    "76401": "thu y, bac sy thu y",
    "77201": "y khoa, y da khoa, bac sy, y co truyen, y du phong, y sy",
    "77202": "duoc, hoa duoc",
    "77203": "dieu duong, ho sinh",
    "77204": "dinh duong",
    "77205": "rang ham mat, nha khoa, ky thuat phuc hinh rang, bac sy rang",
    "77206": (
        "xet nghiem, ky thuat xet nghiem, ky thuat hinh anh, phuc hoi chuc nang, "
        "ky thuat phuc hoi, khuc xa"
    ),
    "77207": "y te cong cong",
    "77208": "quan ly benh vien",
    "77601": "cong tac xa hoi, cong tac thanh",
    "78101": "du lich, quan tri dich vu du lich, quan tri du lich, lu hanh",
    "78102": (
        "khach san, nha hang, quan tri khach san, quan tri nha hang, ky thuat che bien mon an, "
        "pha che, nau an"
    ),
    "78103": "the thao, the duc, quan ly the duc, golf",
    "781": "cham soc sac dep",
    "78401": "van tai, kinh te van tai, hang hai, khoa hang hai, quan ly hoat dong bay, tau bien",
    "78501": "moi truong, tai nguyen, quan ly tai nguyen, quan ly dat dai, kinh te tai nguyen",
    "78502": "bao ho lao dong",
    "78601": "nghiep vu an ninh, nghiep vu canh sat, phong chay",
    "78602": "chi huy, quan su, bien phong, hau can, trinh sat",
}


def _codes_by_phrase() -> dict[str, str]:
    codes = {}
    for code, phrases in _PHRASES.items():
        for phrase in phrases.split(","):
            codes[phrase.strip()] = code
    return codes


_CODES = _codes_by_phrase()
_ANY_PHRASE = re.compile(rf"\b(?:{'|'.join(sorted(_CODES, key=len, reverse=True))})\b")


class Major(NamedTuple):
    code: str
    name: str
    years: float | None  # the usual length of study


@cache
def majors() -> dict[str, Major]:
    """The national list of university majors, by code."""
    found = {}
    for row in read_facts("catalogue/majors.csv"):
        found[row["code"]] = Major(
            row["code"], row["name"], float(row["years"]) if row["years"] else None
        )
    return found


def major_named(programme_name: str) -> str:
    """The code of the major that a name such as "Kế toán (chất lượng cao)" begins with, whole."""
    head = re.split(r" ?[(:,*]| [-–] ", programme_name)[0]
    return majors_by_name().get(spelled_out(programme_name)) or majors_by_name().get(
        spelled_out(head), ""
    )


@cache
def majors_by_name() -> dict[str, str]:
    return {spelled_out(major.name): code for code, major in majors().items()}


def about(group: Field, language: str) -> str:
    """What one studies in this group of majors, and what work follows.

    The lines are model-labelled.
    """
    lines = descriptions().get(group.code) or descriptions().get(group.code[:3])
    return lines["vi" if language == "vi" else "en"] if lines else ""


@cache
def descriptions() -> dict[str, dict[str, str]]:
    return {row["code"]: row for row in read_facts("field_descriptions.csv")}


@cache
def fields() -> dict[str, Field]:
    """Fields and their groups, by code."""
    return {
        row["code"]: Field(row["code"], row["name"], row["riasec"])
        for row in read_facts("fields.csv")
    }


def major_in(code: str) -> str:
    """The national code within an admission code such as F7480201_CLC."""
    if COLLEGE_PRESCHOOL in code:
        return "7140201"
    found = re.search(r"(?<!\d)7\d{6}", code)
    return found[0] if found and found[0][:3] in fields() else ""


def field_and_group(major: str, plain_name: str) -> tuple[Field, Field]:
    phrase = None if major else _ANY_PHRASE.search(plain_name)
    code = _CODES[phrase[0]] if phrase else major
    return field_of(code), group_of(code)


def field_of(code: str) -> Field:
    return fields().get(code[:3], UNKNOWN)


def group_of(code: str) -> Field:
    """The field, where the code is no longer than a field's."""
    return fields().get(code[:5]) or field_of(code)
