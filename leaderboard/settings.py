"""Every setting. docs/deployment.md lists the environment variables that are read here."""

import sys
from dataclasses import fields
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from leaderboard import service_settings
from leaderboard.environment import data_folder, flag, one_of, positive, setting, stored_secret
from scoring.files.limits import Limits

DATA_DIR = data_folder()
_PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

# The site

DEBUG = setting("POLYBOARD_DEBUG", flag, False)
SECRET_KEY = setting("POLYBOARD_SECRET_KEY", service_settings.secret_key, "") or stored_secret(
    DATA_DIR / "secret-key"
)
# Browsers share cookies between ports, so a second site on this host would replace this one's.
SESSION_COOKIE_NAME = "session-" + sha256(SECRET_KEY.encode()).hexdigest()[:8]
CSRF_COOKIE_NAME = SESSION_COOKIE_NAME.replace("session", "csrf")
SITE_URL = setting("POLYBOARD_URL", service_settings.origin, "")
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *filter(None, [urlsplit(SITE_URL).hostname]),
    *setting("POLYBOARD_HOSTS", str, "").replace(",", " ").split(),
]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en-gb"
USE_I18N = False
FORMAT_MODULE_PATH = "leaderboard.admin.formats"

INSTALLED_APPS = [
    "leaderboard",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "leaderboard.transfers.middleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "leaderboard.web.operations.OperationsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "leaderboard.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # In a wheel they are the app's own. Found twice, one that extends its namesake repeats.
        "DIRS": [] if _ASSETS == _PACKAGE else [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["leaderboard.web.filters", "leaderboard.web.packs.tags"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "leaderboard.web.context.site",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # So there is no collectstatic step
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

# Behind a proxy

BEHIND_TLS = SITE_URL.startswith("https://")
TRUSTED_PROXY = setting("POLYBOARD_PROXY", service_settings.proxy, "")
WEB_THREADS = setting("POLYBOARD_WEB_THREADS", positive, 8)
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = BEHIND_TLS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = BEHIND_TLS
# The default is below the year that browsers' preload lists ask for, so it binds nobody for good.
SECURE_HSTS_SECONDS = setting("POLYBOARD_HSTS_SECONDS", positive, 30 * 86400) if BEHIND_TLS else 0
SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz)$"]

# Database and files

SQLITE_PATH = DATA_DIR / "site.sqlite3"
_SQLITE: dict[str, Any] = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": SQLITE_PATH,
    # Without WAL and IMMEDIATE, concurrent writers fail instead of waiting their turn.
    "OPTIONS": {
        "init_command": "PRAGMA journal_mode=WAL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
    },
}
DATABASES = {
    "default": setting("DATABASE_URL", service_settings.postgresql, _SQLITE)
    | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = DATA_DIR / "files"  # Private: no route maps to it
FILE_UPLOAD_TEMP_DIR = DATA_DIR / "tmp"
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.TemporaryFileUploadHandler"]
FILE_UPLOAD_PERMISSIONS = 0o600
STORAGES = service_settings.storages(
    setting("POLYBOARD_S3_BUCKET", service_settings.bucket, {}),
    setting("POLYBOARD_S3_ENDPOINT", service_settings.origin, ""),
)

# Limits

LIMITS = Limits(
    **{
        limit.name: setting(
            f"POLYBOARD_MAX_{limit.name.upper()}", positive, getattr(Limits(), limit.name)
        )
        for limit in fields(Limits)
    }
)
DATA_UPLOAD_MAX_NUMBER_FILES = LIMITS.archive_members
DATA_UPLOAD_MAX_NUMBER_FIELDS = LIMITS.archive_members + 1000
MAX_SCORING_SECONDS = setting("POLYBOARD_MAX_SCORING_SECONDS", positive, 600)
MAX_SCORING_BYTES = setting("POLYBOARD_MAX_SCORING_BYTES", positive, 4 * 1024**3)
MAX_WAITING_BYTES = setting("POLYBOARD_MAX_WAITING_BYTES", positive, 10 * 1024**3)
MIN_FREE_BYTES = setting("POLYBOARD_MIN_FREE_BYTES", positive, 100 * 1024**2)
MAX_CACHE_BYTES = setting("POLYBOARD_MAX_CACHE_BYTES", positive, 10 * 1024**3)

# Jobs

REDIS_URL = setting("REDIS_URL", service_settings.redis_url, "")
CACHES = service_settings.caches(REDIS_URL) | {
    # Rendered pages stay in each process's memory, which is the fastest and is never down.
    "pages": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": "pages",
        "OPTIONS": {"MAX_ENTRIES": 200},
    }
}
LEASE_SECONDS = setting("POLYBOARD_LEASE_SECONDS", positive, 15)

# Accounts

AUTH_USER_MODEL = "leaderboard.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "submit"
SIGN_UP = setting("POLYBOARD_SIGN_UP", one_of("open", "approval", "closed"), "open")

_MAIL: dict[str, Any] = setting("EMAIL_URL", service_settings.mail, {})
MAIL_IS_CONFIGURED = bool(_MAIL)
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = setting("POLYBOARD_MAIL_FROM", str, "polyboard@localhost")
globals().update(_MAIL)

ACCOUNT_SIGNUP_FIELDS = [
    "username*",
    "email*" if MAIL_IS_CONFIGURED else "email",
    "password1*",
    "password2*",
]
ACCOUNT_ADAPTER = "leaderboard.web.participant.adapter.AccountAdapter"
ACCOUNT_FORMS = {"login": "leaderboard.web.participant.adapter.LoginForm"}
ACCOUNT_LOGIN_ON_EMAIL_CONFIRMATION = True
ACCOUNT_CHANGE_EMAIL = MAIL_IS_CONFIGURED
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_EMAIL_VERIFICATION = "mandatory" if MAIL_IS_CONFIGURED else "none"
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Polyboard] "
MFA_TOTP_ISSUER = "Polyboard"
MFA_ALLOW_UNVERIFIED_EMAIL = not MAIL_IS_CONFIGURED

# API

_API_RATE = f"{setting('POLYBOARD_API_REQUESTS_PER_MINUTE', positive, 1200)}/min"
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "leaderboard.api.base.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",  # For the submit page's script
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_PARSER_CLASSES": [
        "rest_framework.parsers.JSONParser",
        "rest_framework.parsers.FormParser",
        "leaderboard.api.base.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "leaderboard.api.base.Negotiation",
    "DEFAULT_PAGINATION_CLASS": "leaderboard.api.base.Pagination",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    # Counted for each account, and for each address of a visitor.
    "DEFAULT_THROTTLE_CLASSES": ["rest_framework.throttling.UserRateThrottle"],
    "DEFAULT_THROTTLE_RATES": {"user": _API_RATE},
    "NUM_PROXIES": 0,  # The server has set the address already, from a proxy only if it is trusted
    "EXCEPTION_HANDLER": "leaderboard.api.errors.handle",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Polyboard",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "AUTHENTICATION_WHITELIST": ["leaderboard.api.base.TokenAuthentication"],
    "POSTPROCESSING_HOOKS": ["leaderboard.api.errors.describe"],
}

LOGGING = service_settings.logging(
    setting("POLYBOARD_LOG_LEVEL", one_of("info", "warning", "error"), "warning"),
    setting(
        "POLYBOARD_LOG_FORMAT", one_of("json", "text"), "text" if sys.stderr.isatty() else "json"
    ),
)
