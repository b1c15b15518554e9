"""A small site with a row in every table, and values that are hard to carry."""

from datetime import UTC, datetime

from django.apps import apps
from django.contrib.sessions.models import Session
from django.db.models import BinaryField
from django.test import Client
from model_bakery import baker

from evaluation import runs
from evaluation.models import Source, Study
from evaluation.options import Options
from profiles.models import Mark, Profile
from recex.accounts.models import Policy, User
from recex.backup.tables import carried
from recex.catalog.models import Film, Grade, Link
from recex.catalog.shelves.services import create_shelf
from recex.imports.shelves.services import put_on
from recex.jobs.services import run_queued
from tests.helpers import SMALL, film, load
from tests.site import PASSWORD

AWKWARD = "Tab\there, a \\N, \"quotes\", 'more', 100%s,\r\na new line, Солярис 🎬\n\\."


def fill_every_table():
    load(**SMALL)
    Link.objects.filter(target__public_id="blood").update(weight=0.1 + 0.2, reason=AWKWARD)
    Grade.objects.filter(value=1).update(rating=4.5, time=datetime(1999, 12, 31, 23, 59, 59, tzinfo=UTC))
    Film.objects.create(public_id="deleted", title="Its key must not be given out again").delete()

    User.objects.create_superuser("admin", password=PASSWORD)
    member = User.objects.create_user("member", "member@example.org", PASSWORD)
    Client().force_login(member)
    Session.objects.update(expire_date=datetime(2999, 1, 1, tzinfo=UTC))
    Policy.objects.create(pk=1, open_sign_up=True)
    profile = Profile.objects.create(
        owner=member, name="Noir", weights={"director": 8.5}, filters={"genres": ["Crime"]}
    )
    profile.grades.create(film=film("fargo"), value=Mark.LIKE)
    profile.saved.create(film=film("seven"), note=AWKWARD, watched=True)

    for shelf in (create_shelf("Discs", member.pk), create_shelf("Library")):
        put_on(shelf, film("fargo"))

    run = runs.queue(Study.objects.create(name="Held-out links", source=Source.LINKS), Options(methods=["paper"]))
    run.refresh_from_db()
    run_queued(run.job_id)

    for model in carried(apps).values():
        _any_row(model)


def _any_row(model):
    """Made up from the model's fields, so that a new app needs nothing here."""
    if row := model._base_manager.order_by("pk").first():
        return row
    fields = model._meta.concrete_fields
    values = {field.name: _any_row(field.related_model) for field in fields if field.is_relation and not field.null}
    values |= {field.name: bytes(range(256)) for field in fields if isinstance(field, BinaryField)}
    return baker.make(model, **values)
