from django.db.models import F, QuerySet

from profiles.models import ProfileGrade
from profiles.sharing.models import Consent
from recex.catalog.models import GradeValue


def consents_in_force() -> QuerySet[Consent]:
    """The owner of a deactivated account could not withdraw, so their consent lapses."""
    return Consent.objects.filter(profile__owner__is_active=True)


def shared_grades() -> QuerySet[ProfileGrade]:
    """Likes, dislikes and seen films. "Not interested" is no grade."""
    grades = ProfileGrade.objects.filter(profile__consent__in=consents_in_force(), value__in=GradeValue.values)
    return grades.annotate(account=F("profile__owner_id"), consent=F("profile__consent__pk"))
