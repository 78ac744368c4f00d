from predictions.scores.models import Run
from tests.routes import ADMIN, COUNSELORS, STAFF, STAFF_AND_STUDENT, Route, about_student


def a_run(world):
    return [Run.objects.create(school=world.school).pk]


ROUTES = {
    "scores:why": about_student(STAFF_AND_STUDENT),
    "scores:target": about_student(STAFF_AND_STUDENT),
    "scores:what_if": about_student(STAFF_AND_STUDENT),
    "scores:combinations": about_student(STAFF_AND_STUDENT),
    "scores:quick": Route(STAFF),
    "scores:model": Route(COUNSELORS),
    "scores:retrain": Route(ADMIN),
    "scores:run": Route(COUNSELORS, a_run),
    "scores:compare": Route(COUNSELORS, a_run),
    "scores:return_to": Route(ADMIN, a_run),
    "scores:national": Route(ADMIN),
    "scores:national_blank": Route(ADMIN),
}
