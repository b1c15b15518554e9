"""The deck's page, and keeping its answers in a profile."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from profiles import services
from profiles.deck.answers import MOST_ANSWERS, Answers
from profiles.deck.dealing import DECK_LENGTH, Deck
from profiles.models import Profile
from profiles.views.base import member, own_profile
from recex.catalog.cards import Card, film_cards
from recex.catalog.models import Film
from recex.catalog.shelves.choices import choose_shelves, site_limit
from recex.extensions import films_seen_by
from recex.parsing import whole_number
from similarity.ranking.derived import derived
from similarity.space.store import NoSpace, current_space

PROFILE_NAME = "My taste"


def deck(request: HttpRequest) -> HttpResponse:
    answers = Answers.read(request.GET)
    length = whole_number(request.GET, "of", 1, MOST_ANSWERS) or DECK_LENGTH
    context = {"answers": answers, "length": length, "liked": film_cards(answers.query.likes)}
    try:
        film = _next_card(request, answers) if len(answers) < length else None
    except NoSpace:
        return render(request, "deck/not_ready.html")
    if film:
        context |= {"film": film, "plot": Film.objects.filter(pk=film.pk).values_list("plot", flat=True).first()}
    elif length <= len(answers) < MOST_ANSWERS:
        longer = min(len(answers) + DECK_LENGTH // 2, MOST_ANSWERS)
        context["more"] = reverse("deck", query={"of": longer, "card": answers.cards})
    if answers:
        context["undo"] = reverse("deck", query={"of": length, "card": answers.cards[:-1]})
    if request.user.is_authenticated:
        context["profiles"] = member(request).profiles.order_by("pk")
    else:
        context["explore"] = reverse("explore", query=answers.grades)
    return render(request, "deck/deck.html", context)


@login_required
@require_POST
def keep(request: HttpRequest) -> HttpResponse:
    """Add the answers to one of the member's profiles, or make one of them."""
    owner, answers = member(request), Answers.read(request.POST)
    if not answers.query.likes:
        messages.info(request, "Like at least one film first.")
        return redirect(reverse("deck", query={"card": answers.cards}))
    if chosen := whole_number(request.POST, "profile"):
        profile = own_profile(request, chosen)
        services.add_films(profile, answers.query)
    else:
        profile = Profile(owner=owner, name=services.free_name(owner, PROFILE_NAME))
        services.create_profile(profile, answers.query)
    # The home page opens on the profile that it showed last, which is this one only if there is no other.
    return redirect("home" if owner.profiles.count() == 1 else profile)


def _next_card(request: HttpRequest, answers: Answers) -> Card | None:
    cards, known = _current_deck(), set(films_seen_by(request.user))
    while key := cards.next_card(answers.is_liked, known):
        if found := film_cards([key]):
            return found[0]
        known.add(key)  # It has been deleted since the space was built.
    return None


def _current_deck() -> Deck:
    """A site that is limited to some shelves shows no other film here either."""
    space = current_space()
    if limit := site_limit():
        return Deck.of(space, limit.mask().passes(space.keys))
    return derived(space, Deck.of)
