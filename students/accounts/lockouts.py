"""Whose wrong passwords count together. django-axes does the counting.

A whole school shares one address, so anyone there could lock a classmate out. A browser in which an
account has signed in before therefore has a count of its own for that account. All other browsers
at an address share one.
"""

import secrets
from collections.abc import Collection
from datetime import timedelta
from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from students.accounts.models import KnownBrowser
from students.models import User

# Each allows its own guesses, so one who once had the password must not collect them without end.
BROWSERS_KNOWN = 10
COOKIE_LIFE = timedelta(days=365)


def counted_as(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """The name under which django-axes counts this attempt."""
    username = (credentials or request.POST).get("username", "")
    if not (browser := request.COOKIES.get(_cookie_name())):
        return username
    key = _key(browser, username)
    return key if KnownBrowser.objects.filter(key=key).exists() else username


def is_known_browser(request: HttpRequest, username: str) -> bool:
    return counted_as(request, {"username": username}) != username


def remember_browser(request: HttpRequest, response: HttpResponse, user: User) -> None:
    browser = request.COOKIES.get(_cookie_name()) or secrets.token_urlsafe()
    KnownBrowser.objects.update_or_create(key=_key(browser, user.username), defaults={"user": user})
    least_used = user.browsers.order_by("-last_used").values_list("pk", flat=True)[BROWSERS_KNOWN:]
    user.browsers.filter(pk__in=list(least_used)).delete()
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(
        _cookie_name(), browser, COOKIE_LIFE, secure=secure, httponly=True, samesite="Lax"
    )


def locked(users: Collection[User]) -> set[User]:
    """Those who are locked out in some browser."""
    owners = _by_counted_name(users)
    recent = AccessAttempt.objects.filter(
        attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME
    )
    counts = (
        recent.filter(username__in=owners)
        .values("username", "ip_address")
        .annotate(n=Sum("failures_since_start"))
    )
    names = {count["username"] for count in counts.filter(n__gte=settings.AXES_FAILURE_LIMIT)}
    return {user for name, user in owners.items() if name in names}


def lift(users: Collection[User]) -> None:
    AccessAttempt.objects.filter(username__in=[user.username for user in users]).delete()
    AccessAttempt.objects.filter(
        username__in=KnownBrowser.objects.filter(user__in=users).values("key")
    ).delete()


def forget_attempts(instance: User, **_: object) -> None:
    """Failed sign-ins are kept by username, so deleting an account would leave them behind."""
    AccessAttempt.objects.filter(username=instance.username).delete()


def _by_counted_name(users: Collection[User]) -> dict[str, User]:
    browsers = KnownBrowser.objects.filter(user__in=users).select_related("user")
    owners = {user.username: user for user in users}
    for browser in browsers:
        owners[browser.key] = browser.user
    return owners


def _key(browser: str, username: str) -> str:
    """Longer than any username, so that it cannot be typed as one."""
    return salted_hmac("known-browser", f"{browser} {username}", algorithm="sha256").hexdigest()


def _cookie_name() -> str:
    return f"{settings.SESSION_COOKIE_NAME}-browser"
