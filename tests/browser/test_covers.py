"""Drawn covers as the browser paints them, and a film's page."""

from itertools import combinations

import numpy as np
import pytest
from django.template.loader import render_to_string
from playwright.sync_api import expect

from recex.catalog.cards import Card
from recex.catalog.covers.genres import STYLES
from recex.catalog.covers.lettering import LETTERINGS
from tests.browser.conftest import check_page

pytestmark = pytest.mark.browser

# For each cover, its drawing as 20 by 30 pixels, and the colour of its text.
PAINT = """covers => Promise.all(covers.map(async (cover) => {
    const svg = new XMLSerializer().serializeToString(cover.querySelector("svg"));
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
    await image.decode();
    const canvas = new OffscreenCanvas(20, 30).getContext("2d");
    canvas.drawImage(image, 0, 0, 20, 30);
    const ink = getComputedStyle(cover).color.match(/\\d+/g).map(Number);
    return [[...canvas.getImageData(0, 0, 20, 30).data], ink];
}))"""
# The words that the browser may break, or that are wider than their line.
BROKEN_WORDS = """async (texts) => {
    await Promise.all(["Fraunces", "Inter"].map((face) => document.fonts.load(`650 1em ${face}`, "Aő")));
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    return texts.flatMap((text) => {
        const style = getComputedStyle(text, "::before");
        canvas.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
        canvas.letterSpacing = style.letterSpacing;
        const fits = (word) => style.overflowWrap === "normal" && canvas.measureText(word).width <= text.clientWidth;
        return text.dataset.title.split(" ").filter((word) => !fits(word));
    });
}"""
SET_LETTERING = """(covers, [all, chosen]) => covers.forEach(({ classList }) => {
    classList.remove(...all);
    classList.add(chosen);
})"""
AWKWARD_TITLES = [
    "The Reluctant Fundamentalist",
    "The Fundamentals of Caring",
    "Koyaanisqatsi",
    "Mamma Mia!",
    "Commando",
    "WWWWWWWW",
    "BLACKKKLANSMAN",
    "Symbiopsychotaxiplasm: Take One",
    "Kárhozat és Werckmeister harmóniák",
    "Dr. Strangelove or: How I Learned to Stop Worrying and Love the Bomb",
]
# The first row of pixels that lies under the text.
TEXT_ROW = 19


def show_covers(page, cards):
    page.goto("/explore")
    covers = "".join(f"<li>{render_to_string('parts/cover.html', {'film': card})}</li>" for card in cards)
    page.locator("main").evaluate("(main, html) => main.innerHTML = html", f'<ul class="cards">{covers}</ul>')


def painted(page):
    found = page.locator(".cover").evaluate_all(PAINT)
    return [(np.reshape(pixels, (30, 20, 4))[..., :3].astype(float), np.array(ink)) for pixels, ink in found]


def luminance(colours):
    """As WCAG 2 defines it."""
    scaled = colours / 255
    return np.where(scaled <= 0.04045, scaled / 12.92, ((scaled + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]


def test_no_word_is_broken_or_cut(page):
    show_covers(page, [Card(1, "film", title, 2000, "") for title in AWKWARD_TITLES])
    assert page.locator(".cover-text").count() == len(AWKWARD_TITLES)
    for lettering in LETTERINGS:
        page.locator(".cover").evaluate_all(SET_LETTERING, [LETTERINGS, lettering])
        assert page.locator(".cover-text").evaluate_all(BROKEN_WORDS) == [], lettering


@pytest.mark.parametrize("width", [1280])
def test_the_faintest_text_has_enough_contrast_in_every_genre_and_tone(open_page):
    page = open_page(bypass_csp=True)
    tones = [(genre, darkness, intensity) for genre in STYLES for darkness in range(1, 6) for intensity in (1, 5)]
    cards = [
        Card(1, "film", str(tone), 2000, "", genres=[tone[0]], darkness=tone[1], intensity=tone[2]) for tone in tones
    ]
    show_covers(page, cards)
    opacity = float(page.evaluate("getComputedStyle(document.querySelector('.cover-text'), '::after').opacity"))
    for tone, (pixels, ink) in zip(tones, painted(page), strict=True):
        ground = pixels[TEXT_ROW:]
        ratio = (luminance(opacity * ink + (1 - opacity) * ground) + 0.05) / (luminance(ground) + 0.05)
        assert np.maximum(ratio, 1 / ratio).min() >= 4.5, tone


@pytest.mark.parametrize("width", [1280])
@pytest.mark.parametrize("genre", ["Horror", "Comedy", "Drama", "Western"])
def test_a_screen_of_one_genre_has_no_twins(open_page, genre):
    page = open_page(bypass_csp=True)
    page.goto(f"/films?with_genre={genre}")
    pictures = [pixels[:TEXT_ROW] for pixels, _ in painted(page)]
    assert len(pictures) >= 24
    # In any two pictures, a quarter of the pixels differ by a tenth of some channel's range.
    differing = [(np.abs(one - other).max(axis=2) > 25).mean() for one, other in combinations(pictures, 2)]
    assert min(differing) >= 0.25


def test_a_films_page_asks_no_other_site_repeats_no_film_and_ends_with_the_tools(page, sign_in, starter_site):
    sign_in(page, role="editor")
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto("/films/alien-1979")
    check_page(page)
    assert all(address.startswith(starter_site.url) for address in requested)
    expect(page.get_by_role("link", name="Letterboxd")).to_have_attribute(
        "href", "https://letterboxd.com/imdb/tt0078748/"
    )
    films = page.locator("[data-film]").evaluate_all("links => links.map((link) => link.dataset.film)")
    assert len(set(films)) == len(films) > 12
    assert page.locator("#more-like-this").bounding_box()["y"] < page.locator("#curation").bounding_box()["y"]
