from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from profiles.models import Profile
from profiles.sharing.models import Consent
from profiles.views.base import own_profile


def panel(request: HttpRequest, profile: Profile) -> str:
    context = {"profile": profile, "consent": Consent.objects.filter(profile=profile).first()}
    return render_to_string("sharing/_switch.html", context, request)


@login_required
@require_POST
def switch(request: HttpRequest, pk: int) -> HttpResponse:
    profile = own_profile(request, pk)
    match request.POST.get("share"):
        case "on":
            Consent.objects.get_or_create(profile=profile)
            messages.success(request, "This profile's grades are now shared. Thank you.")
        case "off":
            Consent.objects.filter(profile=profile).delete()
            messages.success(request, "This profile is private again. Its grades are being taken out.")
        case _:
            raise BadRequest("share must be on or off.")
    return redirect("profile-settings", profile.pk)
