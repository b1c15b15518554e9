"""How django-axes tells accounts and visitors apart, and when it stops them."""

from contextlib import suppress
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.conf import settings
from django.db.models import Sum
from django.http import HttpRequest
from django.utils import timezone

from recex.accounts.models import User

FAILURES_PER_ADDRESS = 8
FAILURES_PER_ACCOUNT = 80


def account_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """One name for every spelling that signs in to an account."""
    typed = (credentials or {}).get("username") or ""
    with suppress(User.DoesNotExist):
        return User.objects.get_by_natural_key(typed).username
    return typed.lower()[:255]


def visitor_address(request: HttpRequest) -> str | None:
    """Behind the proxy, the address that it appended: a visitor can forge the earlier ones. IPv6 counts by /64."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.SECURE_PROXY_SSL_HEADER else ""
    for text in (forwarded.rpartition(",")[2], request.META.get("REMOTE_ADDR", "")):
        with suppress(ValueError):
            address = ip_address(text.strip())
            if isinstance(address, IPv6Address):
                address = address.ipv4_mapped or ip_network((int(address), 64), strict=False).network_address
            return str(address)
    return None


def failure_limit(request: HttpRequest, credentials: dict[str, Any] | None) -> int:
    """Failures allowed from one address: none, once many addresses have been guessing at the account."""
    recent = AccessAttempt.objects.filter(
        username=account_name(request, credentials), attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME
    )
    failures = recent.aggregate(total=Sum("failures_since_start", default=0))["total"]
    return FAILURES_PER_ADDRESS if failures < FAILURES_PER_ACCOUNT else 0


def forget_attempts(user: User) -> None:
    for model in (AccessAttempt, AccessFailureLog, AccessLog):
        model.objects.filter(username__iexact=user.username).delete()
