"""Motifs that show one thing. Each draws from the back to the front."""

from recex.catalog.covers.canvas import FLOOR, WIDTH, Canvas, towards
from recex.catalog.covers.scenery import figure, hill, sky, starry_sky


def graves(canvas: Canvas) -> None:
    palette = canvas.palette
    sky(canvas)
    for colour, foot, size, count in ((palette.far, 66, 4, 5), (palette.near, 82, 8, 3)):
        for at in range(count):
            x, top = (at + canvas.between(0.3, 0.7)) * WIDTH / count, foot - size * canvas.between(2.4, 4)
            if canvas.random.random() < 0.5:
                canvas.box(colour, x - size / 4, top, size / 2, FLOOR - top)
                canvas.box(colour, x - size, top + size * 0.7, 2 * size, size / 2)
            else:
                canvas.path(colour, f"M{x - size:.0f} {FLOOR}V{top + 2 * size:.0f}a1 1 0 0 1 {2 * size} 0V{FLOOR}z")
        hill(canvas, colour, foot, swell=3)
    hill(canvas, palette.ground, 90, swell=3)


def candles(canvas: Canvas) -> None:
    palette, count = canvas.palette, canvas.random.randint(1, 3)
    canvas.backdrop(palette.near)
    wicks = [(WIDTH * (at + 1) / (count + 1) + canvas.between(-5, 5), canvas.between(36, 62)) for at in range(count)]
    halos = [(x, y - 8) for x, y in wicks]
    canvas.dots(palette.far, halos, 90 - 16 * count)
    canvas.dots(palette.sky, halos, 50 - 8 * count)
    for x, y in wicks:
        canvas.path(palette.glow, f"M{x:.0f} {y - 18:.0f}c3 7 9 16 0 17c-8 -1 -3 -9 0 -17")
        canvas.box(palette.ground, x - 5, y + 1, 10, FLOOR - y)


def web(canvas: Canvas) -> None:
    palette, centre, count = canvas.palette, canvas.point(10, 60, 8, 44), canvas.random.randint(9, 13)
    sky(canvas)
    angles = [360 * at / count + canvas.between(-8, 8) for at in range(count)]
    threads = [[centre, towards(centre, angle, 140)] for angle in angles]
    threads += [[towards(centre, angle, reach) for angle in (*angles, angles[0])] for reach in (9, 19, 31, 45, 62)]
    canvas.lines(palette.near, threads, 0.9)
    hill(canvas, palette.ground, 88, swell=4)


def tentacles(canvas: Canvas) -> None:
    palette = canvas.palette
    sky(canvas)
    for colour, count in ((palette.far, 4), (palette.near, 3)):
        for at in range(count):
            x, top = (at + canvas.between(0.2, 0.8)) * WIDTH / count, canvas.between(8, 48)
            sway = canvas.random.choice((-1, 1)) * canvas.between(16, 28)
            rising = f"C{x - 7 + sway:.0f} 62 {x - 3 - sway:.0f} {top + 18:.0f} {x + sway / 3:.0f} {top:.0f}"
            falling = f"C{x + 3 - sway:.0f} {top + 18:.0f} {x + 7 + sway:.0f} 62 {x + 7:.0f} {FLOOR}"
            canvas.path(colour, f"M{x - 7:.0f} {FLOOR}{rising}{falling}z")
    hill(canvas, palette.ground, 86, swell=5)


def shards(canvas: Canvas) -> None:
    palette, impact, count = canvas.palette, canvas.point(26, 74, 26, 62), canvas.random.randint(7, 11)
    canvas.backdrop(palette.near)
    for at in range(count):
        first, last = 360 * at / count, 360 * (at + canvas.between(0.8, 0.97)) / count
        tip, crack = towards(impact, (first + last) / 2, canvas.between(2, 7)), canvas.between(16, 44)
        inner, outer = canvas.random.sample((palette.far, palette.sky, palette.glow), 2)
        canvas.polygons(outer, [tip, towards(tip, first, 150), towards(tip, last, 150)])
        canvas.polygons(inner, [tip, towards(tip, first, crack), towards(tip, last, crack + 8)])


def flock(canvas: Canvas) -> None:
    palette = canvas.palette
    sky(canvas)
    hill(canvas, palette.far, 74)
    birds = ""
    for at in range(canvas.random.randint(5, 9)):
        (x, y), wing = canvas.point(10, 90, 12, 62), 15 - 1.3 * at
        for span in (wing, -wing):
            lift = wing * canvas.between(0.2, 0.6)
            birds += f"M{x:.0f} {y:.0f}q{span / 2:.1f} {-1.6 * lift:.1f} {span:.1f} {-lift:.1f}"
            birds += f"Q{x + span / 2:.1f} {y - lift / 2:.1f} {x:.0f} {y + wing / 4:.1f}z"
    canvas.path(palette.near, birds)
    hill(canvas, palette.ground, 87, swell=5)


def streetlamp(canvas: Canvas) -> None:
    palette, (x, y) = canvas.palette, canvas.point(38, 66, 14, 26)
    canvas.backdrop(palette.far)
    rain = [canvas.point(0, 104, -4, 80) for _ in range(18)]
    canvas.lines(palette.sky, [[drop, towards(drop, 105, 9)] for drop in rain], 0.5)
    canvas.polygons(palette.glow, [(x - 3, y), (x + 3, y), (x + 22, 86), (x - 22, 86)])
    canvas.stroke(palette.near, f"M{x - 26:.0f} {FLOOR}V{y + 4:.0f}c0 -16 26 -16 26 -4m-3 0h6", 2.4)
    figure(canvas, palette.near, (x + canvas.between(-8, 8), 86), 28)
    canvas.box(palette.near, 0, 85, WIDTH, FLOOR - 85)


def lighthouse(canvas: Canvas) -> None:
    palette, lamp, aim = canvas.palette, canvas.point(20, 40, 22, 38), canvas.between(-16, 10)
    canvas.backdrop(palette.sky)
    canvas.box(palette.far, 0, canvas.between(60, 72), WIDTH, 34)
    beams = ([lamp, towards(lamp, way - 9, 120), towards(lamp, way + 9, 120)] for way in (aim, aim + 180))
    canvas.polygons(palette.glow, *beams)
    x, y = lamp
    side = [(0, -9), (6, -3), (3, -3), (3, 3), (7, 3), (4, 7), (8, 60)]
    outline = [*side, *((-across, down) for across, down in reversed(side))]
    canvas.polygons(palette.near, [(x + across, y + down) for across, down in outline])
    canvas.disc(palette.near, (x - 4, 124), 50)
    hill(canvas, palette.ground, 89, swell=3)


def saucer(canvas: Canvas) -> None:
    palette, (x, y), aim = canvas.palette, canvas.point(32, 68, 20, 34), canvas.between(-14, 14)
    starry_sky(canvas)
    hill(canvas, palette.far, 72)
    canvas.polygons(palette.glow, [(x - 5, y), (x + 5, y), (x + aim + 20, FLOOR), (x + aim - 20, FLOOR)])
    canvas.disc(palette.far, (x, y - 4), 8)
    canvas.path(palette.near, f"M{x - 24:.0f} {y:.0f}q24 -12 48 0q-24 11 -48 0")
    figure(canvas, palette.near, (x + aim * 0.7, canvas.between(66, 84)), 16)
    hill(canvas, palette.ground, 87, swell=4)


def rocket(canvas: Canvas) -> None:
    palette, (x, y) = canvas.palette, canvas.point(30, 70, 8, 26)
    starry_sky(canvas)
    canvas.disc(palette.far, canvas.point(0, 100, 40, 70), canvas.between(18, 34))
    canvas.polygons(palette.glow, [(x - 2, y + 28), (x + 2, y + 28), (x + 9, FLOOR), (x - 9, FLOOR)])
    canvas.path(palette.near, f"M{x:.1f} {y:.1f}q7 9 5 21l5 7v5l-6 -4h-8l-6 4v-5l5 -7q-2 -12 5 -21")
    canvas.disc(palette.glow, (x, y + 12), 2)
    for colour, top in ((palette.glow, 86), (palette.ground, 95)):
        canvas.dots(
            colour, [(across, top + abs(across - x) / 9 + canvas.between(-4, 2)) for across in range(0, 108, 12)], 20
        )


def orbits(canvas: Canvas) -> None:
    palette, (x, y), gap = canvas.palette, canvas.point(14, 60, 26, 66), canvas.between(12, 17)
    starry_sky(canvas)
    canvas.disc(palette.glow, (x, y), gap * 0.8)
    for ring in range(4):
        radius = gap * (1.5 + ring)
        canvas.stroke(
            palette.near, f"M{x - radius:.1f} {y:.1f}a1 1 0 0 0 {2 * radius:.1f} 0a1 1 0 0 0 {-2 * radius:.1f} 0", 0.7
        )
        colour = canvas.random.choice((palette.near, palette.far))
        canvas.disc(colour, towards((x, y), canvas.between(-70, 50), radius), canvas.between(3, 7))
