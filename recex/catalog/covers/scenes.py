"""Motifs that show a place. Each draws from the back to the front."""

from recex.catalog.covers.canvas import FLOOR, WIDTH, Canvas, Point, towards
from recex.catalog.covers.scenery import buildings, figure, hill, layers, sky, starry_sky


def hills(canvas: Canvas) -> None:
    sky(canvas)
    for colour, top in zip(layers(canvas), (54, 69, 84), strict=True):
        hill(canvas, colour, top)


def peaks(canvas: Canvas) -> None:
    sky(canvas)
    for colour, top, foot in zip(layers(canvas), (26, 50, 78), (62, 78, 90), strict=True):
        step = canvas.random.randint(14, 28)
        places = range(-canvas.random.randrange(2 * step), WIDTH + step, step)
        ridge = [(x, canvas.between(-8, 8) / 2 + (top if at % 2 else foot)) for at, x in enumerate(places)]
        canvas.polygons(colour, [(0, FLOOR), *((x, y + canvas.between(0, 6)) for x, y in ridge), (WIDTH, FLOOR)])


def mesas(canvas: Canvas) -> None:
    sky(canvas)
    for colour, left, top in ((canvas.palette.far, 52, 52), (canvas.palette.near, 4, 36)):
        x, y = canvas.point(left, left + 16, top, top + 18)
        right = x + canvas.between(14, 28)
        cliff = [(x - 3, 74), (x, y), (right - 5, y), (right - 4, y + 4), (right, y + 4), (right + 3, 74)]
        canvas.polygons(colour, [(x - 34, FLOOR), *cliff, (right + 34, FLOOR)])
    hill(canvas, canvas.palette.ground, 87, swell=3)


def sea(canvas: Canvas) -> None:
    palette, (x, horizon), radius = canvas.palette, canvas.point(28, 72, 42, 60), canvas.between(14, 26)
    canvas.backdrop(palette.sky)
    canvas.disc(palette.glow, (x, horizon - canvas.between(0, 16)), radius)
    canvas.box(palette.far, 0, horizon, WIDTH, FLOOR - horizon)
    canvas.box(palette.near, 0, horizon + 16, WIDTH, FLOOR - horizon)
    ripples = ((x + canvas.between(-4, 4), horizon + 4 + 5 * row, radius * (1 - row / 6)) for row in range(6))
    canvas.stroke(palette.glow, "".join(f"M{at - half:.0f} {y:.0f}h{2 * half:.0f}" for at, y, half in ripples), 1.4)
    hill(canvas, palette.ground, 89, swell=4)


def skyline(canvas: Canvas) -> None:
    sky(canvas)
    buildings(canvas, canvas.palette.far, 28, 62)
    windows = buildings(canvas, canvas.palette.near, 46, 76)
    canvas.dots(canvas.palette.glow, canvas.random.sample(windows, len(windows) // 4), 1.5)
    buildings(canvas, canvas.palette.ground, 80, 92)


def searchlights(canvas: Canvas) -> None:
    palette = canvas.palette
    canvas.backdrop(palette.near)
    for colour, left, aim in ((palette.far, 70, 245), (palette.sky, 10, 295), (palette.glow, 45, 268)):
        lamp, angle = (left + canvas.between(0, 20), FLOOR + 4), aim + canvas.between(-18, 18)
        canvas.polygons(colour, [lamp, towards(lamp, angle - 6, 160), towards(lamp, angle + 6, 160)])
    buildings(canvas, palette.ground, 74, 92)


def pines(canvas: Canvas) -> None:
    sky(canvas)
    for colour, top, count in zip(layers(canvas), (42, 54, 68), (7, 5, 3), strict=True):
        tips = [((at + canvas.between(0, 1)) * WIDTH / count, top + canvas.between(-12, 8)) for at in range(count)]
        tiers = [
            [(x, y + 8 * tier), (x + 6 + 3 * tier, y + 18 + 10 * tier), (x - 6 - 3 * tier, y + 18 + 10 * tier)]
            for x, y in tips
            for tier in range(3)
        ]
        canvas.polygons(colour, *tiers)
        hill(canvas, colour, min(top + 28, 90), swell=3)


def trunks(canvas: Canvas) -> None:
    sky(canvas)
    for colour, width, count in zip(layers(canvas), (2, 3.5, 6), (7, 4, 2), strict=True):
        outlines: list[list[Point]] = []
        for at in range(count):
            x, lean = (at + canvas.between(0.1, 0.9)) * WIDTH / count, canvas.between(-6, 6)
            fork = (x + lean / 2, canvas.between(32, 56))
            twig = towards(fork, canvas.random.choice((235, 305)), 9 * width)
            outlines.append(
                [(x - width, FLOOR), (x + lean - width / 3, 0), (x + lean + width / 3, 0), (x + width, FLOOR)]
            )
            outlines.append([(fork[0], fork[1] + width / 2), twig, (fork[0], fork[1] - width / 2)])
        canvas.polygons(colour, *outlines[::2])
        canvas.polygons(colour, *outlines[1::2])
    hill(canvas, canvas.palette.ground, 87, swell=5)


def house(canvas: Canvas) -> None:
    palette, (x, eaves) = canvas.palette, canvas.point(24, 56, 46, 58)
    canvas.backdrop(palette.sky)
    canvas.disc(palette.glow, (x + canvas.between(0, 26), eaves - 12), canvas.between(20, 32))
    hill(canvas, palette.far, 70)
    roof = [(x - 3, eaves), (x + 9, eaves - canvas.between(10, 20)), (x + 18, eaves - 3), (x + 27, eaves - 3)]
    canvas.polygons(
        palette.near, [(x, FLOOR), (x, eaves), *roof, (x + 31, eaves + 7), (x + 29, eaves + 7), (x + 29, FLOOR)]
    )
    canvas.box(palette.near, x + 21, eaves - 9, 3, 8)
    canvas.box(palette.glow, x + 7, eaves + canvas.between(0, 8), 4, 6)
    hill(canvas, palette.ground, 82)


def doorway(canvas: Canvas) -> None:
    palette, (x, top), width = canvas.palette, canvas.point(20, 56, 10, 26), canvas.between(20, 30)
    sill, slant = canvas.between(60, 70), canvas.between(-34, 34)
    canvas.backdrop(palette.far)
    canvas.box(palette.near, 0, sill, WIDTH, FLOOR - sill)
    canvas.box(palette.glow, x, top, width, sill - top)
    canvas.polygons(
        palette.sky, [(x, sill), (x + width, sill), (x + width + slant + 18, FLOOR), (x + slant - 18, FLOOR)]
    )
    middle = x + width / 2
    figure(canvas, palette.near, (middle, sill), 26)
    canvas.polygons(
        palette.near, [(middle - 2, sill), (middle + 2, sill), (middle + slant + 6, FLOOR), (middle + slant - 6, FLOOR)]
    )


def road(canvas: Canvas) -> None:
    palette, (x, horizon) = canvas.palette, canvas.point(28, 72, 46, 60)
    sky(canvas)
    hill(canvas, palette.far, horizon - 5)
    canvas.box(palette.near, 0, horizon, WIDTH, FLOOR - horizon)
    canvas.polygons(palette.ground, [(x, horizon), (WIDTH, FLOOR), (0, FLOOR)])

    def edge(nearness: float, side: int) -> Point:
        return x + (50 + 2 * side - x) * nearness, horizon + (FLOOR - horizon) * nearness

    dashes = ((0.12, 0.2), (0.3, 0.46), (0.6, 0.9))
    canvas.polygons(palette.sky, *([edge(a, -1), edge(a, 1), edge(b, 1), edge(b, -1)] for a, b in dashes))


def stairs(canvas: Canvas) -> None:
    palette, rise, run = canvas.palette, canvas.between(5, 8), canvas.between(9, 13)
    sky(canvas)
    for colour, start in ((palette.far, -30), (palette.near, 0)):
        steps = [(start + run * (step + side), 86 - rise * step) for step in range(15) for side in (0, 1)]
        canvas.polygons(colour, [(start, FLOOR), *steps, (steps[-1][0], FLOOR)])
    step = canvas.random.randint(2, 5)
    figure(canvas, palette.near, (run * (step + 0.5), 86 - rise * step), 20)


def arches(canvas: Canvas) -> None:
    palette, count, top = canvas.palette, canvas.random.randint(2, 4), canvas.between(10, 26)
    sky(canvas)
    hill(canvas, palette.far, 70)
    bay = WIDTH / count
    radius = bay * 0.37
    openings = "".join(
        f"M{bay * (at + 0.5) + radius:.1f} {FLOOR}V{top + radius:.1f}a1 1 0 0 0 {-2 * radius:.1f} 0V{FLOOR}z"
        for at in range(count)
    )
    canvas.path(palette.near, f"M0 0H{WIDTH}V{FLOOR}H0z{openings}")


def window(canvas: Canvas) -> None:
    palette, (x, y), (width, height) = canvas.palette, canvas.point(12, 36, 10, 18), canvas.point(36, 58, 46, 64)
    sky(canvas)
    hill(canvas, palette.far, y + height * 0.75)
    canvas.path(palette.near, f"M0 0H{WIDTH}V{FLOOR}H0zM{x:.1f} {y:.1f}v{height:.1f}h{width:.1f}V{y:.1f}z")
    columns, rows = canvas.random.randint(1, 3), canvas.random.randint(2, 4)
    bars = [[(x + width * at / columns, y), (x + width * at / columns, y + height)] for at in range(1, columns)]
    bars += [[(x, y + height * at / rows), (x + width, y + height * at / rows)] for at in range(1, rows)]
    canvas.lines(palette.near, bars, 1.8)
    canvas.box(palette.far, x - 4, y + height + 2, width + 8, 2.5)


def couple(canvas: Canvas) -> None:
    palette, x = canvas.palette, canvas.between(30, 64)
    canvas.backdrop(palette.sky)
    canvas.disc(palette.glow, (x + canvas.between(-6, 12), canvas.between(44, 58)), canvas.between(24, 36))
    hill(canvas, palette.far, 72)
    figure(canvas, palette.near, (x, 82), 30)
    figure(canvas, palette.near, (x + canvas.between(7, 16), 82), 27)
    hill(canvas, palette.near, 78, swell=2)
    hill(canvas, palette.ground, 88, swell=4)


def planet(canvas: Canvas) -> None:
    palette, centre, radius = canvas.palette, canvas.point(34, 66, 32, 48), canvas.between(15, 24)
    starry_sky(canvas)
    tilt = canvas.between(-32, -8)
    left, right = towards(centre, tilt, -1.8 * radius), towards(centre, tilt, 1.8 * radius)
    ring = f"M{left[0]:.1f} {left[1]:.1f}A4 1 {tilt:.0f} 0 %d {right[0]:.1f} {right[1]:.1f}"
    canvas.stroke(palette.near, ring % 1, 2.4)
    canvas.disc(palette.glow, centre, radius)
    canvas.stroke(palette.near, ring % 0, 2.4)
    canvas.disc(palette.far, (canvas.between(10, 90), 200), 126)
    canvas.disc(palette.ground, (canvas.between(30, 70), 240), 156)


def monolith(canvas: Canvas) -> None:
    palette, (x, top), half = canvas.palette, canvas.point(34, 66, 24, 40), canvas.between(7, 12)
    starry_sky(canvas)
    canvas.disc(palette.glow, (x, top), canvas.between(12, 20))
    canvas.box(palette.far, 0, 68, WIDTH, FLOOR - 68)
    canvas.stroke(palette.sky, "".join(f"M{x + 9 * at:.0f} 68l{22 * at} 26" for at in range(-5, 6)), 0.5)
    summit = canvas.random.choice((0, half))
    base = half if summit else 3 * half
    canvas.polygons(palette.near, [(x - base, 80), (x - summit, top), (x + summit, top), (x + base, 80)])
