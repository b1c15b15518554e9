"""The drawn cover that stands in for a poster.

Genres choose the motif and the hues, and tone how dark and how vivid they are. The title seeds every other choice, so
a film always has the same cover, and two films of one genre and tone still have different ones.
"""

from functools import lru_cache
from random import Random
from statistics import fmean
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

from recex.catalog.covers.canvas import Canvas
from recex.catalog.covers.genres import style_of
from recex.catalog.covers.lettering import LETTERINGS, title_size
from recex.catalog.covers.palettes import mix_palette


class Subject(NamedTuple):
    """What a cover is drawn from. The marks of tone run from 1 to 5."""

    title: str
    year: int | None = None
    genres: tuple[str, ...] = ()
    darkness: int | None = None
    intensity: int | None = None


class Cover(NamedTuple):
    # SVG that holds only numbers and colours. The title is laid over it by static/css/covers.css.
    drawing: SafeString
    classes: str


@lru_cache(maxsize=2048)
def draw_cover(subject: Subject) -> Cover:
    random = Random(f"{subject.title} {subject.year}")
    styles = [style_of(genre) for genre in sorted(subject.genres) or [""]]
    (leading,) = random.choices(styles, [style.weight for style in styles])
    palette = mix_palette(
        random.choice(leading.hues),
        subject.darkness or fmean(style.darkness for style in styles),
        subject.intensity or fmean(style.intensity for style in styles),
        random,
    )
    canvas = Canvas(palette, random)
    random.choice(leading.motifs)(canvas)
    ink = "dark-ink" if palette.is_pale else "pale-ink"
    return Cover(mark_safe(canvas.as_svg()), f"{ink} {random.choice(LETTERINGS)} title-{title_size(subject.title)}")
