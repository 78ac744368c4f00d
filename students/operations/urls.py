from django.urls import path

from students.operations.views import audit_log, backups, phones, schools, status

app_name = "operations"
urlpatterns = [
    path("health/", status.health, name="health"),
    path("settings/status/", status.status, name="status"),
    path("settings/audit/", audit_log.audit_log, name="audit"),
    path("settings/phones/", phones.phones, name="phones"),
    path("settings/phones/waiting/", phones.await_phone, name="await_phone"),
    path("settings/phones/off/", phones.switch_off, name="switch_phones_off"),
    path("confirm/<slug:token>/", phones.confirm_address, name="confirm_address"),
    path("settings/backups/", backups.backups, name="backups"),
    path("settings/backups/restore/", backups.restore_file, name="restore_file"),
    path("settings/backups/<str:name>/download/", backups.download, name="download_backup"),
    path("settings/backups/<str:name>/restore/", backups.restore_kept, name="restore_kept"),
    path("restoring/<slug:token>/", backups.await_restore, name="await_restore"),
    path("schools/", schools.schools, name="schools"),
    path("schools/retrain/", schools.retrain_all, name="retrain_all"),
]
