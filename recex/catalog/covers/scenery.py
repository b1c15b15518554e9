"""The pieces that several motifs share."""

from recex.catalog.covers.canvas import FLOOR, WIDTH, Canvas, Point


def layers(canvas: Canvas) -> tuple[str, str, str]:
    return canvas.palette.far, canvas.palette.near, canvas.palette.ground


def sky(canvas: Canvas) -> None:
    canvas.backdrop(canvas.palette.sky)
    canvas.disc(canvas.palette.glow, canvas.point(22, 78, 22, 44), canvas.between(9, 23))


def starry_sky(canvas: Canvas) -> None:
    canvas.backdrop(canvas.palette.sky)
    canvas.dots(canvas.palette.glow, [canvas.point(3, 97, 3, 76) for _ in range(22)], 1)


def hill(canvas: Canvas, colour: str, top: float, swell: float = 9) -> None:
    left, first, second, right = (top + canvas.between(-swell, swell) * scale for scale in (1, 2, 2, 1))
    canvas.path(colour, f"M0 {left:.0f}C35 {first:.0f} 65 {second:.0f} {WIDTH} {right:.0f}V{FLOOR + 9}H0z")


def buildings(canvas: Canvas, colour: str, highest: float, lowest: float) -> list[Point]:
    """Return the places for their windows."""
    roofs: list[Point] = []
    windows: list[Point] = []
    left = 0
    while left < WIDTH:
        right, top = left + canvas.random.choice((8, 12, 16)), round(canvas.between(highest, lowest))
        roofs += [(left, top), (right, top)]
        windows += [(x, y) for x in range(left + 2, right, 4) for y in range(top + 4, 82, 5)]
        left = right
    canvas.polygons(colour, [(0, FLOOR), *roofs, (left, FLOOR)])
    return windows


def figure(canvas: Canvas, colour: str, feet: Point, height: float) -> None:
    (x, y), unit = feet, height / 10
    canvas.disc(colour, (x, y - 9.1 * unit), 0.9 * unit)
    side = [(0.3, 8.3), (1.2, 7.7), (1.5, 3.2), (0.8, 3.1), (0.6, -0.2)]
    outline = [*side, *((-across, up) for across, up in reversed(side))]
    canvas.polygons(colour, [(x + across * unit, y - up * unit) for across, up in outline])
