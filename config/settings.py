"""All settings. docs/commands.md lists the ones that an installation may change."""

import os
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from config.data_folder import prepare_data_folder, private_file, stored_secret_key
from config.environment import Environment

_HERE = Path(__file__).resolve().parent
# Where templates/, static/ and locale/ lie: beside this package in a checkout, inside it once
# installed.
BASE_DIR = _HERE if (_HERE / "templates").is_dir() else _HERE.parent
DATA_DIR = prepare_data_folder()
SETTINGS_FILE = DATA_DIR / "settings.env"
env = Environment(SETTINGS_FILE)

SECRET_KEY = env.secret("SECRET_KEY") or stored_secret_key(DATA_DIR)
DEBUG = False

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "django_otp.plugins.otp_totp",
    "students",
    "students.accounts",
    "students.core.jobs",
    "students.core.exports",
    "students.uploads",
    "students.grades",
    "students.operations",
    "predictions.scores",
    "predictions.situation",
    "predictions.admissions",
    "predictions.catalogue",
    "predictions.counseling",
    "predictions.answers",
    "predictions.reports",
    "predictions.privacy",
    "predictions.enrolment",
    "predictions.demo",
]

MIDDLEWARE = [
    "config.call_stack.in_one_block",
    "config.proxy.ProxyMiddleware",
    "config.proxy.TunnelMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "students.core.language.LanguageMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "students.accounts.drafts.ReceiptMiddleware",
    "students.accounts.redirects.WrongMethodMiddleware",
    "students.accounts.sessions.TimeoutMiddleware",
    "students.access.AccessMiddleware",
    "students.accounts.sessions.SecondFactorMiddleware",
    "students.operations.middleware.FullDiskMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"

# The network. With SITU_PUBLIC_URL only HTTPS is served. Without it, only this computer is, and a
# tunnel that an admin has switched on: see config/proxy.py.

PUBLIC_URL = env.https_origin("SITU_PUBLIC_URL")
PUBLIC_URL_AS_TYPED = env.text("SITU_PUBLIC_URL")
TUNNEL_PORT = env.count("SITU_TUNNEL_PORT", 8100)
TRUSTED_PROXIES = env.networks("SITU_TRUSTED_PROXIES", "127.0.0.0/8,::1")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
CSRF_COOKIE_HTTPONLY = True
# Browsers share cookies between ports, so the demo needs names of its own to run beside the
# application.
_cookie_prefix = ("__Host-" if PUBLIC_URL else "") + env.text("SITU_COOKIE_PREFIX")
SESSION_COOKIE_NAME = f"{_cookie_prefix}sessionid"
CSRF_COOKIE_NAME = f"{_cookie_prefix}csrftoken"
if PUBLIC_URL:
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    ALLOWED_HOSTS.append(SECURE_SSL_HOST.removesuffix(f":{urlsplit(PUBLIC_URL).port}"))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    LANGUAGE_COOKIE_NAME = "__Host-lang"

# Storage

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES = {
    "default": env.database("DATABASE_URL")
    or {"ENGINE": "django.db.backends.sqlite3", "NAME": private_file(DATA_DIR / "situ.sqlite3")}
}
DATABASES["default"] |= {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["ENGINE"] = "config.sqlite"
    # Without both WAL and IMMEDIATE, two writers get "database is locked" instead of taking turns.
    DATABASES["default"]["OPTIONS"] = {
        # Erased records are overwritten.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
    }
BACKUP_DIR = Path(env.text("SITU_BACKUP_DIR") or DATA_DIR / "backups").expanduser().resolve()
BACKUPS_KEPT = env.count("SITU_BACKUPS_KEPT", 14)

# Background work

# Our tables are too narrow for numerical threads, which only spin and take cores from pages and
# other workers.
os.environ.setdefault("OMP_NUM_THREADS", "1")
REDIS_URL = env.broker("REDIS_URL")
JOB_LEASE_SECONDS = env.count("SITU_JOB_LEASE_SECONDS", 30)
# A path, like WSGI_APPLICATION: most commands never import Celery.
JOB_CELERY_APPLICATION = "config.celery.app"
CELERY_BROKER_URL = REDIS_URL or "memory://"
if REDIS_URL:
    # A page must not wait for a Redis that is down: the sweep sends the message later.
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "socket_connect_timeout": 2.0,
        "socket_timeout": 5,
        "max_retries": 0,
    }
    CELERY_WORKER_PREFETCH_MULTIPLIER = 1
else:
    CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.1}
    CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_BEAT_SCHEDULE = {
    "chores": {
        "task": "students.operations.tasks.do_chores",
        "schedule": 60,
        "options": {"expires": 3600},
    }
}
CELERY_BEAT_SCHEDULE_FILENAME = str(DATA_DIR / "beat-schedule")

# Accounts

AUTH_USER_MODEL = "students.User"
LOGIN_URL = "accounts:login"
LOGIN_REDIRECT_URL = "home"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "students.accounts.backend.SchoolBackend",
]
PASSWORD_HASHERS = ["students.accounts.passwords.Argon2Hasher"]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator",
        "OPTIONS": {"user_attributes": ["username"]},
    },
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
    {"NAME": "students.accounts.passwords.LocalWordsValidator"},
]
# A whole school shares one address, so the address alone is never locked out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "students.accounts.lockouts.counted_as"
AXES_FAILURE_LIMIT = 6
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "password_again", "current", "code"]
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
SESSION_IDLE_SECONDS = 60 * env.count("SITU_IDLE_MINUTES", 30)
SESSION_COOKIE_AGE = 12 * 3600
SESSION_EXPIRE_AT_BROWSER_CLOSE = True
# These two can take a whole backup away, so over a network a password alone is not enough.
SECOND_FACTOR_ROLES = env.words(
    "SITU_SECOND_FACTOR_ROLES", "admin,operator" if PUBLIC_URL else "none"
)
_STAFF_ROLES = {"admin", "counselor", "teacher", "admissions", "operator"}
if not set(SECOND_FACTOR_ROLES) <= _STAFF_ROLES | {"none"}:
    raise SystemExit(
        "SITU_SECOND_FACTOR_ROLES takes admin, counselor, teacher, admissions and operator, "
        "or none."
    )
OTP_TOTP_ISSUER = "Si Tu"

# Pages

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "students.accounts.templatetags.accounts",
                "students.core.templatetags.ui",
                "students.core.templatetags.charts",
            ],
            "libraries": {"navigation": "config.navigation"},
        },
    }
]
FORM_RENDERER = "students.core.forms.Renderer"
# A cookie would carry names.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "object-src": ["'none'"],
        "frame-ancestors": ["'none'"],
        "form-action": ["'self'"],
    }
}

STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
# No collectstatic step: an empty data folder is a working installation.
WHITENOISE_USE_FINDERS = True
WHITENOISE_ALLOW_ALL_ORIGINS = False

LANGUAGE_CODE = "vi"
LANGUAGES = [("vi", "Tiếng Việt"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [BASE_DIR / "locale"]
TIME_ZONE = "Asia/Ho_Chi_Minh"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "private": {
            "class": "config.logs.PrivateFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
            "datefmt": "%Y-%m-%dT%H:%M:%S%z",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "private"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {name: {"level": "ERROR"} for name in ("axes", "django", "kombu", "waitress.queue")},
}
