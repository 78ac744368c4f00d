from tests.routes import COUNSELORS, Route

OFFICE = COUNSELORS | {"admissions"}


def a_list(world):
    return [world.school.admitted_lists.create(name="a", size=1, headings=[], content={}).pk]


ROUTES = {
    **{
        f"enrolment:{page}": Route(OFFICE)
        for page in ("index", "offers", "candidates", "patterns", "methods", "download", "lists")
    },
    "enrolment:delete_list": Route(OFFICE, a_list),
}
