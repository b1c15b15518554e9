"""Rules that the admin's forms and the importer share."""

from django.core.validators import RegexValidator, URLValidator

FIRST_YEAR, LAST_YEAR = 1800, 2200
MAX_RUNTIME = 100_000
MAX_NUMBER = 2**31 - 1
MIN_WEIGHT, MAX_WEIGHT = 1e-6, 1e9
TITLE_LENGTH = 500
NAME_LENGTH = 200
REASON_LENGTH = 300
PLOT_LENGTH = 20_000
URL_LENGTH = 2000
# Starts the address of a poster that this site passes on from a media server.
OWN_POSTERS = "/posters/"

public_id = RegexValidator(r"\A(?!\.\.?\Z)[^\s+/|]+\Z", "An id cannot hold a space, +, / or |.")
list_item = RegexValidator(
    r"\|", "The character | separates list items in files, so it cannot be used here.", inverse_match=True
)
imdb_id = RegexValidator(r"\Att\d{7,10}\Z", "An IMDb id looks like tt0116282.")
web_address = URLValidator(schemes=["http", "https"])
