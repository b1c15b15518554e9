"""The look and size of a cover's title. Sizes and lengths are in per cent of the cover's width."""

import unicodedata

# static/css/covers.css has a class for each of these letterings, and for each size.
LETTERINGS = ("serif-left", "serif-centred", "sans-left", "sans-centred")
SIZES = (17, 15, 13, 11, 10, 9, 8, 7, 6, 5)
LINE_LENGTH = 84
# The room for all the lines of a title. One that needs more at `SMALLEST_FOR_HEIGHT` is cut short.
TITLE_HEIGHT = 36
SMALLEST_FOR_HEIGHT = 8
MOST_LINES = 4


def title_size(title: str) -> int:
    """Return the largest size at which every word fits on a line, and the lines fit under the drawing."""
    widths = [_width(word) for word in title.split()]
    for size in SIZES:
        line_length = LINE_LENGTH / size
        lines = _count_lines(widths, line_length)
        fits_height = size <= SMALLEST_FOR_HEIGHT or (lines <= MOST_LINES and lines * size <= TITLE_HEIGHT)
        if fits_height and max(widths, default=0) <= line_length:
            return size
    return SIZES[-1]


def _count_lines(widths: list[float], line_length: float) -> int:
    lines, used = 0, line_length
    for width in widths:
        used += _width(" ") + width
        if used > line_length:
            lines, used = lines + 1, width
    return lines


def _width(text: str) -> float:
    return sum(map(_character_width, unicodedata.normalize("NFD", text)))


def _character_width(character: str) -> float:
    """In ems. These are a little above the widths in either typeface."""
    if unicodedata.combining(character):
        return 0
    if character in " ijl.,:;'’!":
        return 0.32
    if character in "frstIJ-":
        return 0.48
    if character in "mwMW…—%@ÆŒæœ" or unicodedata.east_asian_width(character) in "WF":
        return 1.1
    if character.isupper() or not character.isascii():
        return 0.8
    return 0.62
