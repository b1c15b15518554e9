"""A cover's colours, in OKLCH. Its lightness is the same to the eye for every hue, so any hue keeps the contrast."""

from random import Random
from typing import NamedTuple


class Hues(NamedTuple):
    """Angles on the colour wheel. A palette runs from one to the other, so 280 to 420 passes through red."""

    shadow: float
    light: float
    # How much colour they have, where 1 is usual.
    saturation: float = 1


class Palette(NamedTuple):
    """The layers of a picture, from the front to the back. The title stands on `ground`."""

    ground: str
    near: str
    far: str
    sky: str
    glow: str
    is_pale: bool


# The lightness, the chroma and the place between the two hues of each layer, in the order of `Palette`.
Lighting = tuple[tuple[float, float, float], ...]
PAPER: Lighting = ((0.95, 0.025, 1), (0.46, 0.12, 0), (0.66, 0.15, 0.45), (0.85, 0.11, 0.9), (0.98, 0.03, 1))
BRIGHT: Lighting = ((0.85, 0.12, 1), (0.36, 0.11, 0), (0.53, 0.15, 0.2), (0.69, 0.15, 0.5), (0.97, 0.04, 1))
DAY: Lighting = ((0.38, 0.1, 0), (0.54, 0.13, 0.25), (0.7, 0.13, 0.6), (0.86, 0.09, 0.95), (0.98, 0.03, 1))
DUSK: Lighting = ((0.25, 0.06, 0), (0.38, 0.1, 0.2), (0.53, 0.14, 0.5), (0.69, 0.15, 0.8), (0.93, 0.08, 1))
GLOOM: Lighting = ((0.18, 0.03, 0), (0.29, 0.07, 0.25), (0.41, 0.12, 0.55), (0.54, 0.16, 0.8), (0.87, 0.09, 1))
NIGHT: Lighting = ((0.16, 0.025, 0), (0.5, 0.13, 0.6), (0.37, 0.09, 0.25), (0.26, 0.06, 0), (0.77, 0.16, 1))
FOG: Lighting = ((0.2, 0.02, 0), (0.36, 0.05, 0.1), (0.56, 0.06, 0.3), (0.8, 0.035, 0.6), (0.6, 0.19, 1))
LIGHTINGS_BY_DARKNESS = {
    1: (PAPER, PAPER, BRIGHT),
    2: (PAPER, BRIGHT, DAY),
    3: (DAY, DUSK, DUSK),
    4: (DUSK, GLOOM, NIGHT, FOG),
    5: (GLOOM, GLOOM, NIGHT, FOG),
}
# How far one film's colours may stray from its palette's. The ground keeps its lightness, for the title's sake.
HUE_SPREAD, LIGHTNESS_SPREAD = 14, 0.06


def mix_palette(hues: Hues, darkness: float, intensity: float, random: Random) -> Palette:
    lighting = random.choice(LIGHTINGS_BY_DARKNESS[min(max(round(darkness), 1), 5)])
    vividness = hues.saturation * (0.7 + 0.1 * intensity)
    start = hues.shadow + random.uniform(-HUE_SPREAD, HUE_SPREAD)
    span = hues.light - hues.shadow
    shift = random.uniform(-LIGHTNESS_SPREAD, LIGHTNESS_SPREAD)
    ground, near, far, sky, glow = (
        f"oklch({lightness + lift:.2f} {chroma * vividness:.3f} {(start + place * span) % 360:.0f})"
        for (lightness, chroma, place), lift in zip(lighting, (0, shift / 2, shift, shift, 0), strict=True)
    )
    return Palette(ground, near, far, sky, glow, is_pale=lighting in (PAPER, BRIGHT))
