from django.urls import path

from predictions.enrolment import views

app_name = "enrolment"
urlpatterns = [
    path("enrolment/", views.index, name="index"),
    path("enrolment/offers/", views.offers, name="offers"),
    path("enrolment/candidates/", views.candidates, name="candidates"),
    path("enrolment/patterns/", views.patterns, name="patterns"),
    path("enrolment/methods/", views.methods, name="methods"),
    path("enrolment/download/", views.download_workbook, name="download"),
    path("enrolment/lists/", views.lists, name="lists"),
    path("enrolment/lists/<int:pk>/delete/", views.delete_list, name="delete_list"),
]
