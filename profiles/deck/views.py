"""The deck's page, and keeping its answers in a profile."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from profiles import services
from profiles.deck.answers import MOST_ANSWERS, Answers
from profiles.deck.dealing import DECK_LENGTH, Deck
from profiles.models import Mark, Profile
from profiles.tonight.services import store_choices
from profiles.views.base import member, own_profile
from recex.accounts.models import User
from recex.catalog.cards import Card, film_cards
from recex.catalog.models import Film
from recex.catalog.shelves.choices import site_limit
from recex.extensions import films_seen_by
from recex.parsing import whole_number
from similarity.ranking.derived import derived
from similarity.ranking.filtering import allowed_films
from similarity.ranking.query import Query
from similarity.space.store import NoSpace, current_space

PROFILE_NAME = "My taste"


def deck(request: HttpRequest) -> HttpResponse:
    """With `profile`, the cards suit that profile's age limit, and the answers are meant for it."""
    answers = Answers.read(request.GET)
    length = whole_number(request.GET, "of", 1, MOST_ANSWERS) or DECK_LENGTH
    chosen = whole_number(request.GET, "profile")
    if chosen and not request.user.is_authenticated:
        return redirect_to_login(request.get_full_path())
    profile = own_profile(request, chosen) if chosen else None
    age_limit = profile.age_limit if profile else None
    context = {"answers": answers, "length": length, "liked": film_cards(answers.query.likes), "profile": profile}
    try:
        film = _next_card(request, answers, age_limit) if len(answers) < length else None
    except NoSpace:
        return render(request, "deck/not_ready.html")
    if film:
        context |= {"film": film, "plot": Film.objects.filter(pk=film.pk).values_list("plot", flat=True).first()}
    elif length <= len(answers) < MOST_ANSWERS:
        longer = min(len(answers) + DECK_LENGTH // 2, MOST_ANSWERS)
        context["more"] = _address(profile, longer, answers.cards)
    if answers:
        context["undo"] = _address(profile, length, answers.cards[:-1])
    if request.user.is_authenticated:
        context |= _profiles_to_keep_in(member(request), age_limit)
    else:
        context["explore"] = reverse("explore", query=answers.grades)
    return render(request, "deck/deck.html", context)


@login_required
@require_POST
@transaction.atomic
def keep(request: HttpRequest) -> HttpResponse:
    """Add the answers to one of the member's profiles, or make one of them."""
    owner, answers = member(request), Answers.read(request.POST)
    chosen = whole_number(request.POST, "profile")
    profile = own_profile(request, chosen) if chosen else None
    if not answers.query.likes:
        messages.info(request, "Like at least one film first.")
        return redirect(_address(profile, DECK_LENGTH, answers.cards))
    if profile:
        # The deck deals a film that is marked "Not interested", and an answer says more than that mark.
        profile.grades.filter(value=Mark.HIDE, film__in=answers.graded_films).delete()
        services.add_films(profile, answers.query)
    else:
        profile = Profile(owner=owner, name=services.free_name(owner, PROFILE_NAME))
        services.create_profile(profile, answers.query)
    store_choices(owner, [profile])
    return redirect("home")


def _address(profile: Profile | None, length: int, cards: list[str]) -> str:
    return reverse("deck", query={"profile": [profile.pk] if profile else [], "of": length, "card": cards})


def _profiles_to_keep_in(owner: User, age_limit: int | None) -> dict[str, list[Profile]]:
    """The answers can go to the profiles that have the deck's age limit. Other children get a deck of their own."""
    profiles = list(owner.profiles.order_by("pk"))
    return {
        "profiles": [one for one in profiles if one.age_limit == age_limit],
        "children": [one for one in profiles if one.age_limit not in (None, age_limit)],
    }


def _next_card(request: HttpRequest, answers: Answers, age_limit: int | None) -> Card | None:
    cards, known = _current_deck(age_limit), set(films_seen_by(request.user))
    while key := cards.next_card(answers.is_liked, known):
        if found := film_cards([key]):
            return found[0]
        known.add(key)  # It has been deleted since the space was built.
    return None


def _current_deck(age_limit: int | None) -> Deck:
    """A site that is limited to some shelves shows no other film here either."""
    space, limit = current_space(), site_limit()
    if not limit and age_limit is None:
        return derived(space, Deck.of)
    return Deck.of(space, allowed_films(space, Query(age_limit=age_limit, shelf_mask=limit.mask() if limit else None)))
