from students.operations.backups import storage
from tests.routes import ADMIN, PUBLIC, Route

OPERATOR = {"operator"}


def kept_backup(world):
    return [storage.keep(storage.BackupReason.MANUAL, world.school.pk).name]


ROUTES = {
    "operations:health": Route(PUBLIC),
    "operations:status": Route(ADMIN | OPERATOR),
    "operations:audit": Route(ADMIN | OPERATOR),
    "operations:phones": Route(ADMIN | OPERATOR),
    "operations:await_phone": Route(ADMIN | OPERATOR),
    "operations:switch_phones_off": Route(ADMIN | OPERATOR),
    "operations:confirm_address": Route(PUBLIC, lambda world: ["token"], shared=True),
    "operations:backups": Route(ADMIN),
    "operations:restore_file": Route(ADMIN),
    "operations:download_backup": Route(ADMIN, kept_backup),
    "operations:restore_kept": Route(ADMIN, kept_backup),
    "operations:await_restore": Route(PUBLIC, lambda world: ["token"], shared=True),
    "operations:schools": Route(OPERATOR),
    "operations:retrain_all": Route(OPERATOR),
}
