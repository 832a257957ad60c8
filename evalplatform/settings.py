"""Settings, from the environment: EVALPLATFORM_DATA, DATABASE_URL, REDIS_URL."""

from pathlib import Path

import environ
from django.core.management.utils import get_random_secret_key
from platformdirs import user_data_path

env = environ.Env()
ROOT = Path(__file__).resolve().parent.parent
DATA = Path(env.str("EVALPLATFORM_DATA", str(user_data_path("evalplatform"))))
SECRET_KEY = get_random_secret_key()
ALLOWED_HOSTS = ["localhost", "127.0.0.1"]
INSTALLED_APPS = [
    "annotations",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django.forms",
    "django_htmx",
    "rest_framework",
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "evalplatform.urls"
AUTH_USER_MODEL = "annotations.User"
DATABASES = {"default": env.db_url("DATABASE_URL", f"sqlite:///{DATA / 'evalplatform.sqlite3'}")}
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ROOT / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ROOT / "static"]
TIME_ZONE = "UTC"
