"""What a process says about itself as it starts."""

import logging
from importlib.metadata import version
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection

logger = logging.getLogger(__name__)


def log_start(role: str) -> None:
    database = f"{connection.display_name} {connection.settings_dict['NAME']}"
    if host := connection.settings_dict["HOST"]:
        database += f" on {host}:{connection.settings_dict['PORT'] or 5432}"
    redis = urlsplit(settings.REDIS_URL)
    broker = f"Redis on {redis.hostname}:{redis.port or 6379}" if settings.REDIS_URL else "a folder"
    logger.info("RecEx %s starts %s. Database: %s. Broker: %s.", version("recex"), role, database, broker)
