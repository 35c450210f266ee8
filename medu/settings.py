"""Everything that differs between installations comes from the environment; docs/server.md lists it."""

from datetime import timedelta
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from platformdirs import user_data_path

from medu import data_folder

django_stubs_ext.monkeypatch()  # Lets Django's classes take type arguments.
env = environ.Env()

DATA_DIR = Path(env.str("MEDU_DATA_DIR", "") or user_data_path("medu")).expanduser().absolute()
data_folder.prepare(DATA_DIR)
MEDIA_ROOT, MODELS_DIR, CACHE_DIR = DATA_DIR / "uploads", DATA_DIR / "models", DATA_DIR / "cache"
SECRET_KEY = env.str("MEDU_SECRET_KEY", "") or data_folder.secret_key(DATA_DIR)
DEBUG = env.bool("MEDU_DEBUG", False)
SAM2_WEIGHTS = env.str("MEDU_SAM2", "") or "facebook/sam2.1-hiera-tiny"
RESNET_WEIGHTS = env.str("MEDU_RESNET", "") or "timm/resnet18.a1_in1k"
EXTRA_FONT = Path(env.str("MEDU_FONT")) if env.str("MEDU_FONT", "") else None

# Hosts, origins and secure cookies all follow from the address that people type.
PUBLIC_URL = (env.str("MEDU_PUBLIC_URL", "") or "http://127.0.0.1:8000").rstrip("/")
_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", _public.hostname]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"
if SESSION_COOKIE_SECURE:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT, SECURE_SSL_HOST, SECURE_REDIRECT_EXEMPT = True, _public.netloc, ["^(healthz|readyz)$"]
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    # Medu cannot speak for its host's subdomains, which these two would bind to HTTPS.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "medu_session", "medu_csrf"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db()}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "medu.sqlite3"}}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
else:  # PostgreSQL's own defaults suit spinning disks, little memory, and one long query that may take every core.
    _planner = "jit=off random_page_cost=1.5 work_mem=32MB cursor_tuple_fraction=1 max_parallel_workers_per_gather=0"
    _options = " ".join(f"-c {setting}" for setting in _planner.split())
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("options", _options)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_BROKER_URL = env.str("REDIS_URL", "")
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, object] = {"socket_connect_timeout": 2, "max_retries": 0}
if not CELERY_BROKER_URL:
    CELERY_BROKER_TRANSPORT = "medu.folder_broker:Transport"
    _folders = dict.fromkeys(["data_folder_in", "data_folder_out"], str(CACHE_DIR / "queue"))
    CELERY_BROKER_TRANSPORT_OPTIONS = {**_folders, "polling_interval": 0.05}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_PROC_ALIVE_TIMEOUT = 120
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = CELERY_WORKER_HIJACK_ROOT_LOGGER = False

JOB_LEASE = timedelta(seconds=env.float("MEDU_LEASE_SECONDS", 30))

REQUESTS_A_MINUTE = env.int("MEDU_REQUESTS_A_MINUTE", 3_000)
MAX_UPLOAD_BYTES = 4 * 2**30
DATA_UPLOAD_MAX_NUMBER_FILES = 500
FILE_UPLOAD_TEMP_DIR = CACHE_DIR / "incoming"  # On the uploads' own disk, so that a file is moved and not copied.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": CACHE_DIR / "counts",
        "VERSION": distribution("medu").version,
        "TIMEOUT": None,
    }
}
STORAGES = {
    "default": {"BACKEND": "corpus.storage.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "corpus",
    "transcription",
    "study",
    "imports",
    "exports",
    "recognition",
    "medu",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.http.ConditionalGetMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "corpus.middleware.Refusals",
    "corpus.middleware.Limits",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "medu.urls"

AUTH_USER_MODEL = "corpus.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"} for name in ("MinimumLength", "CommonPassword")
]
LOGIN_URL, LOGIN_REDIRECT_URL, LOGOUT_REDIRECT_URL = "login", "home", "login"
AXES_FAILURE_LIMIT, AXES_COOLOFF_TIME, AXES_RESET_ON_SUCCESS = 10, timedelta(minutes=10), True
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_TEMPLATE = "registration/locked_out.html"

# A wheel carries these folders inside the package; a checkout has them beside it.
_package = Path(__file__).parent
_assets = _package if (_package / "templates").is_dir() else _package.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "corpus.context.roles",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [
    _assets / "static",
    ("plotly", Path(str(distribution("plotly").locate_file("plotly/package_data")))),
    ("leaflet", Path(str(distribution("django-leaflet").locate_file("leaflet/static/leaflet")))),
]
WHITENOISE_USE_FINDERS = True  # There is no collectstatic step.

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "transcription.api.access.BearerToken",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": [
        "rest_framework.permissions.IsAuthenticated",
        "transcription.api.access.WithinTokenScope",
    ],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "transcription.api.errors.handle",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Medu",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": ["transcription.api.schema.add_conventions"],
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
}

LANGUAGE_CODE, TIME_ZONE, USE_I18N = "en-gb", "UTC", False
_logs_json = env.bool("MEDU_JSON_LOGS", False)
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "fmt": "%(levelname)s %(name)s %(process)s %(message)s",
            "timestamp": True,
        },
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "json" if _logs_json else "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "corpus.jobs": {"level": "INFO" if _logs_json else "WARNING"},
        "django.request": {"level": "ERROR"},
        "kombu.connection": {"level": "ERROR"},
    },
}
