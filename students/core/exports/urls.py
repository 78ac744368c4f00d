from django.urls import path

from students.core.exports import views

app_name = "exports"
urlpatterns = [
    path("exports/<int:pk>/", views.show, name="show"),
    path("exports/<int:pk>/download/", views.download, name="download"),
    path("exports/<int:pk>/remake/", views.remake, name="remake"),
]
