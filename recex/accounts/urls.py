from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.generic import RedirectView

from recex.accounts.access import open_to_guests
from recex.accounts.views import account, entering, members

urlpatterns = [
    path("sign-in", entering.SignIn.as_view(), name="sign-in"),
    path("sign-out", open_to_guests(LogoutView.as_view()), name="sign-out"),
    path("sign-up", entering.sign_up, name="sign-up"),
    path("setup/<str:code>", entering.setup, name="setup"),
    path("invitation/<str:code>", entering.invitation, name="invitation"),
    path("reset", entering.forgotten, name="forgotten"),
    path("reset/<str:code>", entering.reset, name="reset"),
    path("account", account.account, name="account"),
    path("account/email", account.change_email, name="account-email"),
    path("account/password", account.change_password, name="account-password"),
    path("account/tokens", account.make_token, name="account-tokens"),
    path("account/tokens/<int:pk>/revoke", account.revoke_token, name="token-revoke"),
    path("account/download", account.download, name="account-download"),
    path("account/load", account.load, name="account-load"),
    path("account/delete", account.delete, name="account-delete"),
    path("staff/members", members.members, name="members"),
    path("staff/members/policy", members.set_policy, name="members-policy"),
    path("staff/members/<int:pk>/role", members.set_role, name="member-role"),
    path("staff/members/<int:pk>/reset", members.make_reset_link, name="member-reset"),
    path("staff/members/<int:pk>/delete", members.remove, name="member-delete"),
    path("staff/invitations", members.invite, name="invite"),
    path("staff/invitations/<int:pk>/revoke", members.revoke, name="invitation-revoke"),
    # Django's own form there would check the old password without throttling.
    path("admin/password_change/", RedirectView.as_view(pattern_name="account")),
]
