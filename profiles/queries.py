from profiles.models import Profile
from recex.catalog.cards import Card, film_cards
from recex.catalog.models import Film, GradeValue
from similarity.query import Query


def profile_query(profile: Profile) -> Query:
    grades = list(profile.grades.order_by("-pk").values_list("film_id", "value"))
    return Query(
        likes=tuple(film for film, value in grades if value == GradeValue.LIKE),
        dislikes=tuple(film for film, value in grades if value == GradeValue.DISLIKE),
        leave_out=tuple(profile.saved.values_list("film_id", flat=True)),
    )


def saved_films(profile: Profile) -> list[tuple[Card, str]]:
    """Newest first, each with the reason that it was recommended."""
    reasons = dict(profile.saved.order_by("-pk").values_list("film_id", "reason"))
    return [(card, reasons[card.pk]) for card in film_cards(list(reasons))]


def well_known_films(count: int) -> list[Card]:
    return film_cards(list(Film.objects.order_by("-popularity", "pk").values_list("pk", flat=True)[:count]))
