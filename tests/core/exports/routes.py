from students.core.exports import flow
from tests.routes import COUNSELORS, STAFF, Route


def file_of_the_teacher(world):
    return [flow.order(world.school, world.teacher, "records", {"year": 2027}).pk]


ONE = Route(
    STAFF | {"admissions"},
    file_of_the_teacher,
    personal=True,
    not_theirs=COUNSELORS | {"admissions"},
)
ROUTES = {f"exports:{name}": ONE for name in ("show", "download", "remake")}
