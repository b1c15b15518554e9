from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    """An account."""


class SetupCode(models.Model):
    """The hash of a printed code that lets its holder create the first admin."""

    digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return "Set-up code"
