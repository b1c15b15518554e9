"""The admins' pages: who may come in, and as what."""

from typing import Any, cast

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db.models import Q
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from recex.accounts import resets, services
from recex.accounts.access import current_policy, full_address
from recex.accounts.forms import ConfirmedForm, InvitationForm, PolicyForm, RoleForm
from recex.accounts.models import Invitation, Role, User
from recex.accounts.views.account import private
from recex.guards import View, is_admin, only

PAGE_SIZE = 50


def for_admins(view: View) -> View:
    return private(only(is_admin)(view))


@for_admins
def members(request: HttpRequest) -> HttpResponse:
    return _page(request, InvitationForm())


@for_admins
@require_POST
def set_policy(request: HttpRequest) -> HttpResponse:
    PolicyForm(request.POST, instance=current_policy()).save()
    messages.success(request, "The site's access is saved.")
    return redirect("members")


@for_admins
@require_POST
def invite(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(request.POST)
    if not form.is_valid():
        return _page(request, form)
    code = services.invite(cast(User, request.user), **form.cleaned_data)
    return _show_link(request, reverse("invitation", args=[code]), {"invitation": form.cleaned_data})


@for_admins
@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    if Invitation.objects.filter(pk=pk).delete()[0]:
        messages.success(request, "The invitation is revoked.")
    else:
        messages.error(request, "That invitation has already been used or revoked.")
    return redirect("members")


@for_admins
@require_POST
def set_role(request: HttpRequest, pk: int) -> HttpResponse:
    member, form = get_object_or_404(User, pk=pk), RoleForm(request.POST)
    if not form.is_valid():
        raise BadRequest(f"The role must be one of {', '.join(Role.values)}.")
    try:
        services.change_role(member, form.cleaned_data["role"])
    except services.LastAdmin as error:
        messages.error(request, str(error))
        return redirect("members")
    messages.success(request, f"The role of {member.username} is now {member.role}.")
    return redirect("account" if member == request.user and not member.is_superuser else "members")


@for_admins
@require_POST
def make_reset_link(request: HttpRequest, pk: int) -> HttpResponse:
    member = get_object_or_404(User, pk=pk)
    return _show_link(request, resets.make_link(member, cast(User, request.user)), {"member": member})


@for_admins
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    member = get_object_or_404(User, pk=pk)
    if member == request.user:
        return redirect("account-delete")
    form = ConfirmedForm(request, request.POST or None)
    if form.is_valid():
        try:
            services.delete_account(member)
        except services.LastAdmin as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, f"The account of {member.username} is deleted.")
            return redirect("members")
    return render(request, "accounts/delete.html", {"form": form, "member": member})


def _page(request: HttpRequest, invitation_form: InvitationForm) -> HttpResponse:
    text = request.GET.get("q", "").strip()[:254]
    found = User.objects.filter(Q(username__icontains=text) | Q(email__icontains=text))
    context = {
        "text": text,
        "page": Paginator(found.order_by(Lower("username"), "pk"), PAGE_SIZE).get_page(request.GET.get("page")),
        "roles": Role.choices,
        "invitations": services.open_invitations().select_related("made_by").order_by("-pk"),
        "invitation_form": invitation_form,
        "policy_form": PolicyForm(instance=current_policy()),
    }
    return render(request, "accounts/members.html", context)


def _show_link(request: HttpRequest, path: str, context: dict[str, Any]) -> HttpResponse:
    """In the reply itself: a message would put the code in a cookie or the session table."""
    return render(request, "accounts/link.html", context | {"link": full_address(request, path)})
