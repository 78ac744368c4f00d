import pytest
from nacl.pwhash import argon2id


@pytest.fixture(autouse=True)
def _own_backup_folder(settings, tmp_path):
    settings.BACKUP_DIR = tmp_path / "backups"


@pytest.fixture(autouse=True)
def _quick_keys(monkeypatch):
    """Real servers and the browser's tests derive a backup's key at its full cost."""
    derive = argon2id.kdf
    least = {"opslimit": argon2id.OPSLIMIT_MIN, "memlimit": argon2id.MEMLIMIT_MIN}
    monkeypatch.setattr(argon2id, "kdf", lambda *secrets, **costs: derive(*secrets, **least))


@pytest.fixture
def alone(world):
    """The school has the installation to itself."""
    world.other_school.delete()
    world.operator.delete()
    return world
