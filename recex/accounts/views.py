from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from recex.accounts import first_admin
from recex.accounts.forms import NewAccountForm


@never_cache
@sensitive_post_parameters()
def setup(request: HttpRequest, code: str) -> HttpResponse:
    if first_admin.is_valid(code):
        form = NewAccountForm(request.POST if request.method == "POST" else None)
        if not form.is_valid():
            return render(request, "accounts/setup.html", {"form": form})
        user = form.save(commit=False)
        if first_admin.create_admin(code, user):
            login(request, user, backend="django.contrib.auth.backends.ModelBackend")
            messages.success(request, "You are the admin of this site. Start with a film that you love.")
            return redirect("home")
    return render(request, "accounts/setup_refused.html", status=404)
