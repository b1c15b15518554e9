"""What the check for a closed site adds to a request, and the members page by the number of accounts."""

from pathlib import Path

from django.conf import settings
from django.test import Client, override_settings

from benchmarks._shared import race
from recex.accounts.models import User

GATE = "recex.accounts.access.MembersOnlyMiddleware"


def run(data: Path) -> None:
    gated, ungated = Client(SERVER_NAME="localhost"), Client(SERVER_NAME="localhost")
    path = "/api/v1/films?q=fargo"
    with override_settings(MIDDLEWARE=[name for name in settings.MIDDLEWARE if name != GATE]):
        ungated.get(path)  # A client keeps the middleware of its first request.
    runners = {"with the check": lambda: gated.get(path), "without": lambda: ungated.get(path)}
    for name, seconds in race(runners, 500).items():
        print(f"a guest's search, {name}: {seconds * 1000:.3f} ms")

    gated.force_login(User.objects.create_superuser("benchmark"))
    for size in (10, 10_000):
        User.objects.bulk_create(User(username=f"member-{n}") for n in range(User.objects.count(), size))
        seconds = race({"page": lambda: gated.get("/staff/members")}, 15)["page"]
        print(f"the members page of {size:,} accounts: {seconds * 1000:.1f} ms")
    User.objects.all().delete()
