from tests.routes import COUNSELORS, STAFF, Route, about_student

ROUTES = {
    "reports:index": Route(STAFF),
    "reports:student": about_student(STAFF),
    "reports:province": Route(COUNSELORS),
    "reports:province_blank": Route(COUNSELORS),
}
