"""Django's settings, driven by the `RECEX_*` variables that docs/settings.md lists."""

from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.http.request import split_domain_port
from platformdirs import user_data_path

from recex import environment as env
from recex.accounts.mail import mail_server, site_url
from recex.home import prepare_home, private_file, secret_key

HOME = prepare_home(env.folder("RECEX_HOME", user_data_path("recex")))
# The wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DEBUG = env.switch("RECEX_DEBUG")
SECRET_KEY = env.read("RECEX_SECRET_KEY", str, "", "text") or secret_key(HOME)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.host_names("RECEX_ALLOWED_HOSTS")]

INSTALLED_APPS = [
    "recex.server",
    "recex.accounts",
    "recex.jobs",
    "recex.submissions",
    "recex.backup",
    "recex.catalog",
    "recex.catalog.shelves",
    "recex.imports",
    "recex.imports.uploads",
    "recex.imports.services.syncing",
    "recex.imports.shelves",
    "recex.imports.services.servers",
    "recex.imports.services.tmdb",
    "similarity",
    # The signals, in the order of their sliders.
    "similarity.signals.links",
    "similarity.signals.directors",
    "similarity.signals.actors",
    "similarity.signals.genres",
    "similarity.signals.dates",
    "similarity.signals.plots",
    "similarity.signals.themes",
    "similarity.signals.tone",
    "similarity.signals.readers",
    "similarity.signals.quality",
    "similarity.signals.fame",
    "similarity.sentences",
    "similarity.web",
    "similarity.web.curation",
    "similarity.web.embeds",
    "similarity.packs",
    "similarity.clusters",
    "profiles",
    "profiles.history",
    "profiles.sharing",
    "profiles.connections",
    "profiles.letterboxd",
    "profiles.radarr",
    "profiles.tonight",
    "evaluation",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "axes",
    "ninja",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "recex.server.outages.Watchdog",
    "recex.submissions.repeats.ActOnceMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "recex.server.middleware.RefuseUnstorable",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "recex.server.middleware.guard_api",
    "recex.accounts.access.MembersOnlyMiddleware",
    "recex.server.middleware.LimitGuests",
    "recex.catalog.shelves.viewers.remember_viewer",
    "django.contrib.messages.middleware.MessageMiddleware",
    "recex.submissions.answers.adapt_answers",
    "recex.submissions.signed_out.return_after_sign_in",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "recex.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "recex.catalog.context.starter_notice",
                "recex.extensions.staff_navigation",
            ]
        },
    }
]
USE_I18N = False
TIME_ZONE = "UTC"

# Database and broker

_DATABASE: dict[str, Any] = env.postgresql_url("RECEX_DATABASE_URL")
if _DATABASE:
    _DATABASE["OPTIONS"] = {
        "application_name": "recex",
        "connect_timeout": 3,
        # Notice within about 30 seconds that the server's machine has gone.
        "keepalives_idle": 15,
        "keepalives_interval": 5,
        "keepalives_count": 3,
        "tcp_user_timeout": 30_000,
        **_DATABASE.get("OPTIONS", {}),
    }
else:
    _DATABASE = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": private_file(HOME / "recex.sqlite3"),
        # A deferred transaction that later writes fails at once when another writer came first.
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA cache_size=-32000"},
    }
DATABASES: dict[str, dict[str, Any]] = {"default": {**_DATABASE, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
REDIS_URL = env.redis_url("RECEX_REDIS_URL")

# TMDB

TMDB_KEY = env.read("RECEX_TMDB_KEY", str, "", "text")
TMDB_URL = env.read("RECEX_TMDB_URL", str, "https://api.themoviedb.org/3", "an address").rstrip("/")

# Letterboxd

LETTERBOXD_URL = env.read("RECEX_LETTERBOXD_URL", str, "https://letterboxd.com", "an address").rstrip("/")

# Plex

PLEX_URL = env.read("RECEX_PLEX_URL", str, "https://plex.tv/api/v2", "an address").rstrip("/")

# Similarity

PAPER = {
    "close": env.number("RECEX_PAPER_CLOSE", 2, 0.001, 1000),
    "creative": env.number("RECEX_PAPER_CREATIVE", 1, 0.001, 1000),
    "diagonal": env.number("RECEX_PAPER_DIAGONAL", 5, 0, 1000),
    "k": env.whole_number("RECEX_PAPER_K", 50, 1, 1000),
}
# Changes to the constants of `similarity.engine.settings`, which checks them.
MODEL_CHANGES = env.read("RECEX_MODEL", str, "", "text")
SENTENCE_MODEL = env.model_name("RECEX_SENTENCE_MODEL", "Xenova/all-MiniLM-L6-v2")

# Accounts and security

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
    "recex.accounts.roles.RoleBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
] + [{"NAME": "recex.accounts.tokens.RevokeOnNewPassword"}]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "home"
AXES_FAILURE_LIMIT = "recex.accounts.throttling.failure_limit"
AXES_USERNAME_CALLABLE = "recex.accounts.throttling.account_name"
AXES_CLIENT_IP_CALLABLE = "recex.accounts.throttling.visitor_address"
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
# A failed attempt is stored with its form, less these fields and "password".
AXES_SENSITIVE_PARAMETERS = [
    "username",
    "ip_address",
    "email",
    "next",
    "old_password",
    "new_password1",
    "new_password2",
]
# Cookies are shared between ports, and other Django sites on this host use the default names.
SESSION_COOKIE_NAME = "recex_session"
CSRF_COOKIE_NAME = "recex_csrf"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "https:", "http:"],  # posters live wherever the catalogue says
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}
SITE_URL = site_url("RECEX_SITE_URL")
# A proxy may pass on the Host header without its port, and the site's own forms would then seem to come from elsewhere.
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
GUEST_SECONDS_PER_MINUTE = env.number("RECEX_GUEST_SECONDS_PER_MINUTE", 10, 0, 3600)
if env.switch("RECEX_HTTPS"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(SITE_URL).netloc if SITE_URL.startswith("https:") else None
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]  # Health checks do not come through the proxy.
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = env.switch("RECEX_HSTS_PRELOAD")
    if not SECURE_HSTS_PRELOAD:
        # Django suggests both. They bind the operator's other hosts for a year or more, so they are no safe default.
        SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# API

API_RATE_PER_ADDRESS = env.whole_number("RECEX_API_RATE_PER_ADDRESS", 1200, 0, 10**9)
API_RATE_PER_ACCOUNT = env.whole_number("RECEX_API_RATE_PER_ACCOUNT", 6000, 0, 10**9)
CORS_ALLOWED_ORIGINS = env.origins("RECEX_CORS_ORIGINS")
CORS_URLS_REGEX = "^/api/"
CORS_EXPOSE_HEADERS = ["Retry-After"]
if CORS_ALLOWED_ORIGINS:
    MIDDLEWARE.insert(MIDDLEWARE.index("csp.middleware.CSPMiddleware"), "corsheaders.middleware.CorsMiddleware")

# Mail

if SITE_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(SITE_URL).netloc)[0])
_MAIL = mail_server("RECEX_EMAIL_URL", SITE_URL)
SENDS_MAIL = bool(_MAIL)
if SENDS_MAIL:
    EMAIL_HOST, EMAIL_PORT = _MAIL["host"], _MAIL["port"]
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _MAIL["user"], _MAIL["password"]
    EMAIL_USE_TLS, EMAIL_USE_SSL = _MAIL["scheme"] == "smtp+tls", _MAIL["scheme"] == "smtp+ssl"
    DEFAULT_FROM_EMAIL = _MAIL["sender"]
    EMAIL_TIMEOUT = 10

# Static files are served straight from the packages, so there is nothing to collect.

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "class": "recex.logs.Formatter",
            "format": "{asctime} {levelname} {message}",
            "datefmt": "%Y-%m-%d %H:%M:%S",
            "style": "{",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "recex": {"level": "INFO"},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        # The refused visitor's page says what to do; a traceback in the log would add nothing.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "django.security.TooManyFieldsSent": {"level": "CRITICAL"},
        "django.security.RequestDataTooBig": {"level": "CRITICAL"},
    },
}
