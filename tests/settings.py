import atexit
import os
import shutil
import tempfile

os.environ["SITU_DATA_DIR"] = tempfile.mkdtemp(prefix="situ-tests-")
os.environ.pop("REDIS_URL", None)
# Or each of the many processes that tests start would compile the project afresh.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Never a real installation's database.
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
atexit.register(shutil.rmtree, os.environ["SITU_DATA_DIR"], ignore_errors=True)

from config.settings import *  # noqa: E402, F403
from config.settings import DATA_DIR, DATABASES  # noqa: E402

DATABASES["default"]["TEST"] = {"MIGRATE": False}  # see django_db_setup in conftest.py
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads can share it.
    DATABASES["default"]["TEST"]["NAME"] = str(DATA_DIR / "test.sqlite3")
    # Nothing here has to outlive a power cut.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

PASSWORD_HASHERS = ["tests.hashers.QuickHasher"]
# Or every new test client would first index all the static files.
WHITENOISE_AUTOREFRESH = True
