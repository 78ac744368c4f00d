from django.urls import include, path

from config import navigation

urlpatterns = [
    path("", navigation.home, name="home"),
    path("", include("students.accounts.urls")),
    path("", include("students.urls")),
    path("", include("students.core.jobs.urls")),
    path("", include("students.core.exports.urls")),
    path("", include("students.uploads.urls")),
    path("", include("students.grades.urls")),
    path("", include("students.operations.urls")),
    path("", include("predictions.scores.urls")),
    path("", include("predictions.situation.urls")),
    path("", include("predictions.admissions.urls")),
    path("", include("predictions.catalogue.urls")),
    path("", include("predictions.counseling.urls")),
    path("", include("predictions.answers.urls")),
    path("", include("predictions.reports.urls")),
    path("", include("predictions.privacy.urls")),
    path("", include("predictions.enrolment.urls")),
]
