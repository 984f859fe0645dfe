"""How the halo and the pointer look. Lengths are for 96 dpi."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import cairo

from ..parts import Rect
from .palette import HALO, rgb

LINE = 3
_GLOW = 14
_CORNER = 8
_LABEL_LENGTH = 24
_ARROW = ((0, 0), (17.5, 8.2), (9.9, 10.6), (6.6, 18.2))


class Look(NamedTuple):
    # Only a compositor can blend. Without one, each pixel is either ours or the app's.
    translucent: bool
    scale: float


class Picture(NamedTuple):
    # From the point that the figure is placed by.
    area: Rect
    colours: Any
    # One bit a pixel, where the look is not translucent.
    outline: Any


def ring(width: int, height: int, look: Look, faint: bool) -> list[Picture]:
    """Four strips around a rectangle, as one picture of it would be mostly empty and as large as the window."""
    line = round(LINE * look.scale / (2.5 if faint and not look.translucent else 1))
    corner = round(_CORNER * look.scale) if look.translucent else 0
    out = line + (round(_GLOW * look.scale) if look.translucent else 0)
    inside = corner + line
    if min(width, height) <= 2 * inside:
        return []

    def band(canvas: Any, start: float, thickness: float, opacity: float) -> None:
        grown = start + thickness / 2
        _rounded(canvas, -grown, -grown, width + 2 * grown, height + 2 * grown, corner + grown)
        canvas.set_source_rgba(0, 0, 0, opacity)
        canvas.set_line_width(thickness)
        canvas.stroke()

    def draw(canvas: Any) -> None:
        canvas.push_group_with_content(cairo.CONTENT_ALPHA)
        if look.translucent:
            step = 2 * look.scale
            for index in range(_GLOW // 2):
                band(canvas, line, step * (index + 1), 0.11 * (1 - index * 2 / _GLOW) ** 1.3)
            # Fills the corners that a square window would leave sticking out.
            band(canvas, -look.scale, look.scale, 0.6)
        band(canvas, 0, line, 1)
        bands = canvas.pop_group()
        canvas.set_source(_gradient(0, 0, width, height, 0.45 if faint and look.translucent else 1))
        canvas.mask(bands)

    across, down, thick = width + 2 * out, height - 2 * inside, out + inside
    strips = (
        Rect(-out, -out, across, thick),
        Rect(-out, height - inside, across, thick),
        Rect(-out, inside, out + line, down),
        Rect(width - line, inside, out + line, down),
    )
    return [_picture(strip, look, draw) for strip in strips]


def pointer(label: str, look: Look) -> Picture:
    """An arrow with its tip at the origin, and the agent's name beside it."""
    name = "".join(filter(str.isprintable, label))
    name = name if len(name) <= _LABEL_LENGTH else f"{name[: _LABEL_LENGTH - 1]}…"

    def set_font(canvas: Any) -> None:
        canvas.scale(look.scale, look.scale)
        canvas.select_font_face("sans-serif", cairo.FONT_SLANT_NORMAL, cairo.FONT_WEIGHT_BOLD)
        canvas.set_font_size(12)

    ruler = cairo.Context(cairo.ImageSurface(cairo.FORMAT_A8, 1, 1))
    set_font(ruler)
    tag = Rect(15, 18, math.ceil(ruler.text_extents(name).x_advance) + 20, 22)

    def draw(canvas: Any) -> None:
        set_font(canvas)
        canvas.set_line_join(cairo.LINE_JOIN_ROUND)
        if look.translucent:
            ripple = cairo.RadialGradient(0, 0, 2, 0, 0, 15)
            for offset, opacity in ((0, 0.4), (0.85, 0.16), (1, 0)):
                ripple.add_color_stop_rgba(offset, *rgb(HALO[0]), opacity)
            canvas.set_source(ripple)
            canvas.paint()
        for corner in _ARROW:
            canvas.line_to(*corner)
        canvas.close_path()
        _rounded(canvas, *tag, tag.height / 2)
        shadows = [(width, (0, 0, 0, 0.05)) for width in (10, 8, 6)] if look.translucent else []
        # The white edge keeps it clear on any background.
        for width, colour in (*shadows, (4, (1, 1, 1, 1))):
            canvas.set_source_rgba(*colour)
            canvas.set_line_width(width)
            canvas.stroke_preserve()
        canvas.set_source(_gradient(0, 0, 2 * (tag.x + tag.width), 0, 1))
        canvas.set_line_width(1)
        canvas.stroke_preserve()
        canvas.fill()
        canvas.set_source_rgb(1, 1, 1)
        canvas.move_to(tag.x + 10, tag.y + 15)
        canvas.show_text(name)

    edges = (-16, -16, tag.x + tag.width + 22, tag.y + tag.height + 22)
    return _picture(Rect(*(round(edge * look.scale) for edge in edges)), look, draw)


def _picture(area: Rect, look: Look, draw: Callable[[Any], None]) -> Picture:
    def render(kind: Any) -> Any:
        surface = cairo.ImageSurface(kind, area.width, area.height)
        canvas = cairo.Context(surface)
        canvas.translate(-area.x, -area.y)
        if not look.translucent and kind == cairo.FORMAT_ARGB32:
            # Half-covered pixels at the outline would else blend with black.
            canvas.set_source_rgb(1, 1, 1)
            canvas.paint()
        draw(canvas)
        surface.flush()
        return surface

    return Picture(area, render(cairo.FORMAT_ARGB32), None if look.translucent else render(cairo.FORMAT_A1))


def _gradient(left: float, top: float, right: float, bottom: float, opacity: float) -> Any:
    gradient = cairo.LinearGradient(left, top, right, bottom)
    for index, colour in enumerate(HALO):
        gradient.add_color_stop_rgba(index / (len(HALO) - 1), *rgb(colour), opacity)
    return gradient


def _rounded(canvas: Any, x: float, y: float, width: float, height: float, radius: float) -> None:
    canvas.new_sub_path()
    right, bottom = x + width - radius, y + height - radius
    for quarter, centre in enumerate(
        ((right, bottom), (x + radius, bottom), (x + radius, y + radius), (right, y + radius))
    ):
        canvas.arc(*centre, radius, quarter * math.pi / 2, (quarter + 1) * math.pi / 2)
    canvas.close_path()
