"""The ways in: sign-in, sign-up, invitations, set-up and a forgotten password."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.views import LoginView
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from recex.accounts import first_admin, resets, services
from recex.accounts.access import View, current_policy, open_to_guests
from recex.accounts.codes import digest
from recex.accounts.forms import ForgottenForm, NewAccountForm, shorten_password_help
from recex.accounts.models import User
from recex.accounts.throttling import visitor_address
from recex.extensions import sign_up_steps
from recex.rates import Tally, too_many_requests

SIGN_UPS_PER_HOUR = 10

sign_ups = Tally(period=60 * 60)


def entrance(view: View) -> View:
    return open_to_guests(never_cache(sensitive_post_parameters()(view)))


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {"policy": current_policy()}


@entrance
def setup(request: HttpRequest, code: str) -> HttpResponse:
    if first_admin.is_valid(code):
        form = NewAccountForm(request.POST if request.method == "POST" else None)
        if not _join(request, form, lambda user: first_admin.create_admin(code, user)):
            return render(request, "accounts/setup.html", {"form": form})
        messages.success(request, "You are the admin of this site.")
        return redirect("home")
    return render(request, "accounts/setup_refused.html", status=404)


@entrance
def sign_up(request: HttpRequest) -> HttpResponse:
    def save(user: User) -> bool:
        user.save()
        sign_ups.add(visitor_address(request))
        return True

    if not current_policy().open_sign_up:
        return render(request, "accounts/sign_up_closed.html", status=403)
    if sign_ups.total(visitor_address(request)) >= SIGN_UPS_PER_HOUR:
        cause = "Too many accounts have been made from your address. Try again in an hour, or ask for an invitation."
        return too_many_requests(request, cause, sign_ups.seconds_left())
    return _sign_up_page(request, save, {})


@entrance
def invitation(request: HttpRequest, code: str) -> HttpResponse:
    found = services.open_invitations().filter(digest=digest(code)).first()
    if found is None:
        return render(request, "accounts/invitation_refused.html", status=404)
    return _sign_up_page(request, lambda user: services.accept_invitation(found, user), {"invitation": found})


@entrance
def forgotten(request: HttpRequest) -> HttpResponse:
    form = ForgottenForm(request.POST or None)
    if settings.SENDS_MAIL and form.is_valid():
        resets.request_mail(form.cleaned_data["email"])
        messages.success(request, "If an account has that address, a link is on its way. It works for an hour.")
        return redirect("forgotten")
    return render(request, "accounts/forgotten.html", {"form": form, "sends_mail": settings.SENDS_MAIL})


@entrance
def reset(request: HttpRequest, code: str) -> HttpResponse:
    if link := resets.find_link(code):
        form = SetPasswordForm(link.user, request.POST or None)
        shorten_password_help(form, "new_")
        if not form.is_valid():
            return render(request, "accounts/reset.html", {"form": form, "name": link.user.username})
        form.save(commit=False)
        if resets.use_link(link):
            _sign_in(request, link.user)
            messages.success(request, "Your new password is set.")
            return redirect(settings.LOGIN_REDIRECT_URL)
    return render(request, "accounts/reset_refused.html", status=404)


def _sign_up_page(request: HttpRequest, save: Callable[[User], bool], context: dict[str, Any]) -> HttpResponse:
    target = request.POST.get("next") or request.GET.get("next", "")
    if not url_has_allowed_host_and_scheme(target, request.get_host(), request.is_secure()):
        target = ""
    form = NewAccountForm(request.POST or None)
    if _join(request, form, save):
        response = HttpResponseRedirect(target) if target else redirect(settings.LOGIN_REDIRECT_URL)
        for step in sign_up_steps:
            step(request, response)
        return response
    return render(request, "accounts/sign_up.html", context | {"form": form, "next": target})


def _join(request: HttpRequest, form: NewAccountForm, save: Callable[[User], bool]) -> bool:
    """Make the account and sign it in, or leave the cause in the form. `save` says whether the link still held."""
    if not form.is_valid():
        return False
    user = form.save(commit=False)
    try:
        with transaction.atomic():
            saved = save(user)
    except IntegrityError:
        form.add_error("username", "Somebody has just taken that name.")
        return False
    if saved:
        _sign_in(request, user)
    else:
        form.add_error(None, "This link has just been used or withdrawn.")
    return saved


def _sign_in(request: HttpRequest, user: User) -> None:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
