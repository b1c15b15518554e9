from typing import cast

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from profiles.models import Profile
from recex.accounts.models import User


def member(request: HttpRequest) -> User:
    """The user of a view that requires a sign-in."""
    return cast(User, request.user)


def own_profile(request: HttpRequest, pk: int, *, lock: bool = False) -> Profile:
    """Somebody else's profile is as absent as one that does not exist."""
    return get_object_or_404(Profile.objects.select_for_update() if lock else Profile, pk=pk, owner=member(request))
