"""Motifs that are an emblem or a pattern. Each draws from the back to the front."""

from itertools import pairwise

from recex.catalog.covers.canvas import FLOOR, WIDTH, Canvas, towards


def rays(canvas: Canvas) -> None:
    palette, centre, count = canvas.palette, canvas.point(20, 80, 28, 70), canvas.random.randint(8, 16)
    canvas.backdrop(palette.sky)
    step = 360 / count
    wedges = [[centre, towards(centre, at * step, 200), towards(centre, (at + 0.5) * step, 200)] for at in range(count)]
    canvas.polygons(palette.far, *wedges)
    radius = canvas.between(12, 22)
    canvas.disc(palette.near, centre, radius + 4)
    canvas.disc(palette.glow, centre, radius)


def burst(canvas: Canvas) -> None:
    palette, centre, count = canvas.palette, canvas.point(30, 70, 36, 56), canvas.random.randint(7, 12)
    canvas.backdrop(palette.near)
    for colour, radius in ((palette.far, 74), (palette.sky, 48), (palette.glow, 25)):
        reaches = [radius * (canvas.between(0.75, 1.15) if at % 2 else 0.45) for at in range(2 * count)]
        canvas.polygons(colour, [towards(centre, 180 * at / count, reach) for at, reach in enumerate(reaches)])


def target(canvas: Canvas) -> None:
    palette, (x, y), step = canvas.palette, canvas.point(28, 72, 32, 56), canvas.between(9, 15)
    canvas.backdrop(palette.near)
    for ring, colour in enumerate((palette.far, palette.sky, palette.far, palette.glow)):
        canvas.disc(colour, (x, y), step * (4 - ring))
    canvas.stroke(palette.near, f"M0 {y:.1f}H{WIDTH}M{x:.1f} 0V{FLOOR}", 0.9)


def slashes(canvas: Canvas) -> None:
    palette, angle, centre = canvas.palette, canvas.between(105, 140), canvas.point(42, 58, 40, 50)
    canvas.backdrop(palette.sky)
    canvas.polygons(
        palette.far, [(0, canvas.between(40, 90)), (WIDTH, canvas.between(0, 40)), (WIDTH, FLOOR), (0, FLOOR)]
    )
    for offset in (-1, 0, 1):
        middle = towards(centre, angle + 90, offset * canvas.between(13, 19))
        length = canvas.between(32, 52)
        reaches = (length, 4.5, length, 2)
        canvas.polygons(palette.glow, [towards(middle, angle + 90 * at, reach) for at, reach in enumerate(reaches)])


def drips(canvas: Canvas) -> None:
    palette = canvas.palette
    canvas.backdrop(palette.sky)
    for colour, longest in ((palette.far, 80), (palette.glow, 58)):
        commands, across = f"M{-canvas.between(0, 8):.0f} 0", -8.0
        while across < WIDTH + 8:
            width, gap = canvas.point(3, 8, 4, 10)
            commands += f"V{canvas.between(26, longest):.0f}a1 1 0 0 0 {width:.1f} 0"
            commands += f"V{canvas.between(10, 24):.0f}a1 1 0 0 1 {gap:.1f} 0"
            across += width + gap
        canvas.path(colour, f"{commands}V0z")


def eye(canvas: Canvas) -> None:
    palette, y, lid = canvas.palette, canvas.between(38, 54), canvas.between(34, 48)
    canvas.backdrop(palette.near)
    for colour, scale in ((palette.far, 2.1), (palette.sky, 1.5), (palette.glow, 1)):
        half, bulge = 38 * scale, lid * scale
        curves = f"q{half:.0f} {-bulge:.0f} {2 * half:.0f} 0q{-half:.0f} {bulge:.0f} {-2 * half:.0f} 0"
        canvas.path(colour, f"M{50 - half:.0f} {y:.0f}{curves}")
    x = canvas.between(40, 60)
    canvas.disc(palette.far, (x, y), lid * 0.42)
    canvas.disc(palette.near if palette.is_pale else palette.ground, (x, y), lid * canvas.between(0.14, 0.27))
    canvas.disc(palette.glow, (x + 5, y - 5), 2.4)


def vortex(canvas: Canvas) -> None:
    palette, centre, sides = canvas.palette, canvas.point(34, 66, 34, 56), canvas.random.randint(3, 6)
    canvas.backdrop(palette.near)
    angle, twist = canvas.between(0, 90), canvas.between(8, 17)
    for depth, colour in enumerate([*(palette.far, palette.near, palette.sky, palette.near) * 2, palette.glow]):
        corners = [angle + depth * twist + 360 * at / sides for at in range(sides)]
        canvas.polygons(colour, [towards(centre, corner, 96 * 0.75**depth) for corner in corners])


def keyhole(canvas: Canvas) -> None:
    palette, (x, y), radius = canvas.palette, canvas.point(34, 66, 28, 38), canvas.between(10, 14)
    canvas.backdrop(palette.near)
    for colour, margin in ((palette.far, canvas.between(16, 24)), (palette.sky, 8), (palette.glow, 0)):
        canvas.disc(colour, (x, y), radius + margin)
        neck, foot, bottom = 3 + margin, radius + margin, y + 3 * radius + margin
        canvas.polygons(colour, [(x - neck, y), (x + neck, y), (x + foot, bottom), (x - foot, bottom)])


def blinds(canvas: Canvas) -> None:
    palette, pitch, slope = canvas.palette, canvas.random.randint(8, 13), canvas.between(8, 36)
    canvas.backdrop(palette.sky)
    canvas.disc(palette.far, canvas.point(10, 90, 60, 90), canvas.between(30, 46))
    canvas.disc(palette.glow, canvas.point(30, 70, 30, 50), canvas.between(18, 30))
    slats = "".join(f"M-5 {y}l110 {slope:.0f}" for y in range(-40, FLOOR + pitch, pitch))
    canvas.stroke(palette.near, slats, pitch * 0.45)


def eclipse(canvas: Canvas) -> None:
    palette, centre, radius = canvas.palette, canvas.point(32, 68, 34, 54), canvas.between(17, 27)
    canvas.backdrop(palette.near)
    for colour, scale in ((palette.far, 2.2), (palette.sky, 1.5), (palette.glow, 1)):
        canvas.disc(colour, centre, radius * scale)
    canvas.disc(palette.sky, towards(centre, canvas.between(180, 360), radius * 0.36), radius * 0.86)
    canvas.dots(palette.glow, [canvas.point(3, 97, 3, 88) for _ in range(14)], 1.1)


def balloons(canvas: Canvas) -> None:
    palette, knot = canvas.palette, canvas.between(30, 70)
    canvas.backdrop(palette.sky)
    places = [(x + canvas.between(-7, 7), canvas.between(18, 54)) for x in canvas.random.sample(range(18, 83, 16), 5)]
    canvas.stroke(palette.near, "".join(f"M{x:.0f} {y:.0f}Q{x:.0f} 74 {knot:.0f} {FLOOR}" for x, y in places), 0.5)
    for place, colour in zip(places, (palette.far, palette.near, palette.glow, palette.far, palette.glow), strict=True):
        canvas.disc(colour, place, canvas.between(9, 15))


def tiles(canvas: Canvas) -> None:
    palette, side = canvas.palette, WIDTH / 3
    canvas.backdrop(palette.sky)
    for left, top in ((column * side, FLOOR - 1 - row * side) for column in range(3) for row in (3, 2, 1)):
        back, front = canvas.random.sample((palette.near, palette.far, palette.sky, palette.glow), 2)
        canvas.box(back, left, top, side + 0.6, side + 0.6)
        half = side / 2
        shapes = (
            f"v{side:.1f}h{side:.1f}a{side:.1f} {side:.1f} 0 0 0 {-side:.1f} {-side:.1f}",
            f"h{side:.1f}a{side:.1f} {side:.1f} 0 0 1 {-side:.1f} {side:.1f}",
            f"a1 1 0 0 0 {side:.1f} 0",
            f"m5 {half:.1f}a1 1 0 0 0 {side - 10:.1f} 0a1 1 0 0 0 {10 - side:.1f} 0",
        )
        canvas.path(front, f"M{left:.1f} {top:.1f}{canvas.random.choice(shapes)}z")


def rainbow(canvas: Canvas) -> None:
    palette, x, band = canvas.palette, canvas.between(10, 60), canvas.between(8, 13)
    canvas.backdrop(palette.sky)
    canvas.disc(palette.glow, canvas.point(68, 86, 14, 26), canvas.between(6, 11))
    for ring, colour in enumerate((palette.near, palette.far, palette.glow, palette.far, palette.ground)):
        canvas.disc(colour, (x, FLOOR - 1), 18 + band * (4 - ring))


def bunting(canvas: Canvas) -> None:
    palette = canvas.palette
    canvas.backdrop(palette.sky)
    for colour, top in ((palette.near, 8), (palette.glow, 34), (palette.far, 60)):
        slope, width = canvas.between(-0.14, 0.14), canvas.random.randint(13, 19)
        string = [(x, top + slope * (x - 50) + 8 - (x - 50) ** 2 / 300) for x in range(-9, WIDTH + width, width)]
        flags = pairwise(string)
        canvas.polygons(colour, *([a, b, ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2 + width)] for a, b in flags))


def blossoms(canvas: Canvas) -> None:
    palette, petals = canvas.palette, canvas.random.randint(5, 8)
    canvas.backdrop(palette.sky)
    for colour, left in ((palette.far, 14), (palette.near, 70), (palette.glow, 40)):
        (x, y), radius = canvas.point(left, left + 16, 22, 62), canvas.between(8, 13)
        canvas.stroke(palette.near, f"M{x:.0f} {y:.0f}Q{x:.0f} 80 {canvas.between(30, 70):.0f} {FLOOR}", 1.1)
        ring = [towards((x, y), 360 * at / petals, radius) for at in range(petals)]
        canvas.dots(colour, ring, 6.4 * radius / petals)
        canvas.disc(palette.far if colour != palette.far else palette.glow, (x, y), radius * 0.6)


def overlap(canvas: Canvas) -> None:
    palette, centre, angle = canvas.palette, canvas.point(44, 56, 42, 52), canvas.between(-50, 50)
    radius = canvas.between(22, 30)
    canvas.backdrop(palette.sky)
    canvas.disc(palette.near, towards(centre, angle, 0.6 * radius), radius)
    canvas.disc(palette.far, towards(centre, angle, -0.6 * radius), radius)
    # Circles whose centres are 1.2 radii apart cross 0.8 radii from the line between them.
    start, end = (f"{x:.1f} {y:.1f}" for x, y in (towards(centre, angle + turn, 0.8 * radius) for turn in (90, -90)))
    arc = f"A{radius:.1f} {radius:.1f} 0 0 1 "
    canvas.path(palette.glow, f"M{start}{arc}{end}{arc}{start}")


def sound(canvas: Canvas) -> None:
    palette, pitch, middle = canvas.palette, canvas.random.randint(7, 10), canvas.between(42, 52)
    canvas.backdrop(palette.near)
    canvas.disc(palette.far, (canvas.between(30, 70), middle), canvas.between(28, 40))
    for colour, first in ((palette.glow, 11), (palette.sky, 11 + pitch)):
        bars = [(x, canvas.between(0.2, 1) * (38 - abs(x - 50) / 2)) for x in range(first, 92, 2 * pitch)]
        canvas.stroke(colour, "".join(f"M{x} {middle - half:.0f}v{2 * half:.0f}" for x, half in bars), pitch * 0.55)


def ribbons(canvas: Canvas) -> None:
    palette, (top, swing), width = canvas.palette, canvas.point(16, 40, 26, 60), canvas.between(8, 13)
    canvas.backdrop(palette.sky)
    fall = canvas.between(-14, 24)
    for at, colour in enumerate((palette.glow, palette.far, palette.near)):
        wave = f"M-12 {top + at * width * 1.15:.0f}c45 {swing:.0f} 75 {-swing:.0f} 124 {fall:.0f}"
        canvas.stroke(colour, wave, width)
