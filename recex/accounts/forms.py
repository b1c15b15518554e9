from django.contrib.auth.forms import UserCreationForm

from recex.accounts.models import User


class NewAccountForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": ""}
