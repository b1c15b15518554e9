"""What motifs are drawn on: 100 wide and 150 high, with the picture above `FLOOR` and the title below it."""

import math
from collections.abc import Iterable
from random import Random

from recex.catalog.covers.palettes import Palette

WIDTH, HEIGHT, FLOOR = 100, 150, 94
Point = tuple[float, float]
# The openings through which a picture is seen. Each is drawn anticlockwise, so that it cuts a hole.
FRAMES = {
    "arch": "M8 93H92V49a1 1 0 0 0 -84 0z",
    "roundel": "M7 49a1 1 0 0 0 86 0a1 1 0 0 0 -86 0",
    "mount": "M8 8V93H92V8z",
    "slant": "M-1 -1V93L101 72V-1z",
    "bowl": "M-1 -1V56a51 37 0 0 0 102 0V-1z",
    "pennant": "M-1 -1V70L50 93L101 70V-1z",
    "hexagon": "M50 4L8 26V71L50 93L92 71V26z",
    "leaf": "M8 8V55a38 38 0 0 0 38 38H92V46a38 38 0 0 0 -38 -38z",
    "film strip": "M14 -1V93H86V-1z" + "".join(f"M{x} {y}v6h5v-6z" for x in (4.5, 90.5) for y in range(4, 88, 13)),
}
FRAMED_SHARE = 0.8


def towards(origin: Point, degrees: float, distance: float) -> Point:
    """The point at that distance. 0 degrees is to the right, and 90 is down."""
    angle = math.radians(degrees)
    return origin[0] + distance * math.cos(angle), origin[1] + distance * math.sin(angle)


def _through(points: Iterable[Point]) -> str:
    return "M" + " ".join(f"{x:.1f} {y:.1f}" for x, y in points)


class Canvas:
    def __init__(self, palette: Palette, random: Random) -> None:
        self.palette, self.random = palette, random
        self._shapes: list[str] = []

    def between(self, low: float, high: float) -> float:
        return self.random.uniform(low, high)

    def point(self, left: float, right: float, top: float, bottom: float) -> Point:
        return self.between(left, right), self.between(top, bottom)

    def backdrop(self, colour: str) -> None:
        self.box(colour, 0, 0, WIDTH, FLOOR)

    def box(self, colour: str, left: float, top: float, width: float, height: float) -> None:
        self.path(colour, f"M{left:.1f} {top:.1f}h{width:.1f}v{height:.1f}h{-width:.1f}z")

    def disc(self, colour: str, centre: Point, radius: float) -> None:
        self._shapes.append(f'<circle fill="{colour}" cx="{centre[0]:.1f}" cy="{centre[1]:.1f}" r="{radius:.1f}"/>')

    def polygons(self, colour: str, *outlines: Iterable[Point]) -> None:
        self.path(colour, "".join(f"{_through(points)}z" for points in outlines))

    def lines(self, colour: str, lines: Iterable[Iterable[Point]], width: float) -> None:
        self.stroke(colour, "".join(map(_through, lines)), width)

    def path(self, colour: str, commands: str) -> None:
        self._shapes.append(f'<path fill="{colour}" d="{commands}"/>')

    def stroke(self, colour: str, commands: str, width: float) -> None:
        self._shapes.append(
            f'<path fill="none" stroke="{colour}" stroke-width="{width:.1f}" stroke-linecap="round" d="{commands}"/>'
        )

    def dots(self, colour: str, centres: Iterable[Point], width: float) -> None:
        self.stroke(colour, "".join(f"M{x:.0f} {y:.0f}h0" for x, y in centres), width)

    def as_svg(self) -> str:
        """The ground is drawn last, so no motif can get behind the title. Half of all pictures are mirrored."""
        if self.random.random() < FRAMED_SHARE:
            opening = self.random.choice(list(FRAMES.values()))
            self.path(self.palette.ground, f"M-1 -1H{WIDTH + 1}V{FLOOR}H-1z{opening}")
        self.box(self.palette.ground, -1, FLOOR - 1, WIDTH + 2, HEIGHT)
        mirror = f' transform="matrix(-1 0 0 1 {WIDTH} 0)"' if self.random.random() < 0.5 else ""
        return (
            f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" preserveAspectRatio="none" aria-hidden="true">'
            f"<g{mirror}>{''.join(self._shapes)}</g></svg>"
        )
