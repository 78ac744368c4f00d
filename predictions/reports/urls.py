from django.urls import path

from predictions.reports import views

app_name = "reports"
urlpatterns = [
    path("reports/", views.index, name="index"),
    path("reports/province/", views.province_figures, name="province"),
    path("reports/province/blank/", views.province_blank, name="province_blank"),
    path("students/<int:pk>/report/", views.student, name="student"),
]
