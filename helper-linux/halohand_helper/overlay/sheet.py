"""A picture on the screen, in a window that lets clicks through and that the window manager never sees."""

from typing import Any

from Xlib import X, Xatom
from Xlib.ext import shape

from ..parts import Rect
from ..x11.connection import Connection
from .drawing import Picture

# A core request holds 256 KB.
_REQUEST_BYTES = 200_000


class Sheet:
    """The picture is the window's background, so the X server repaints it without waking the helper."""

    def __init__(self, connection: Connection, picture: Picture) -> None:
        self._area = area = picture.area
        screen, root = connection.display.screen(), connection.root
        depth = 32 if picture.outline is None else 24
        visual = next(
            visual.visual_id
            for allowed in screen.allowed_depths
            for visual in allowed.visuals
            if allowed.depth == depth and visual.visual_class == X.TrueColor
        )
        self._colormap = root.create_colormap(visual, X.AllocNone)
        self._outline = picture.outline and _upload(root, picture.outline, 1)
        background = _upload(root, picture.colours, depth)
        self._window = root.create_window(
            *(0, 0, area.width, area.height, 0, depth, X.InputOutput, visual),
            background_pixmap=background,
            border_pixel=0,
            colormap=self._colormap,
            override_redirect=True,
        )
        background.free()
        self._window.set_wm_class("halohand-overlay", "halohand-overlay")
        self._window.shape_rectangles(shape.SO.Set, shape.SK.Input, 0, 0, 0, [])
        # Compositors give this kind of window no shadow.
        kind = [connection.atom("_NET_WM_WINDOW_TYPE_DND")]
        self._window.change_property(connection.atom("_NET_WM_WINDOW_TYPE"), Xatom.ATOM, 32, kind)
        self._holes: list[Rect] | None = None

    def place(self, x: int, y: int, covers: list[Rect]) -> None:
        """Cuts the covers out. Stacking it beneath them would not do: Mutter and KWin paint such windows on top."""
        x, y, (_, _, width, height) = x + self._area.x, y + self._area.y, self._area
        holes = []
        for cover in covers:
            left, top = max(cover.x - x, 0), max(cover.y - y, 0)
            right, bottom = min(cover.x + cover.width - x, width), min(cover.y + cover.height - y, height)
            if left < right and top < bottom:
                holes.append(Rect(left, top, right - left, bottom - top))
        whole = Rect(0, 0, width, height)
        # A screen locker raises itself whenever something rises above it, and so would we, without end.
        if whole in holes or max(abs(x), abs(y)) >= 1 << 15:
            self.hide()
            return
        if holes != self._holes:
            self._holes = holes
            if self._outline:
                self._window.shape_mask(shape.SO.Set, shape.SK.Bounding, 0, 0, self._outline)
            else:
                self._window.shape_rectangles(shape.SO.Set, shape.SK.Bounding, 0, 0, 0, [tuple(whole)])
            self._window.shape_rectangles(shape.SO.Subtract, shape.SK.Bounding, 0, 0, 0, list(map(tuple, holes)))
        self._window.configure(x=x, y=y, stack_mode=X.Above)
        self._window.map()

    def hide(self) -> None:
        self._window.unmap()

    def destroy(self) -> None:
        self._window.destroy()
        self._colormap.free()
        if self._outline:
            self._outline.free()


def _upload(root: Any, surface: Any, depth: int) -> Any:
    width, height, stride = surface.get_width(), surface.get_height(), surface.get_stride()
    pixmap = root.create_pixmap(width, height, depth)
    context = pixmap.create_gc()
    pixels, band = surface.get_data(), max(_REQUEST_BYTES // stride, 1)
    for top in range(0, height, band):
        rows = min(band, height - top)
        pixmap.put_image(
            context, 0, top, width, rows, X.ZPixmap, depth, 0, bytes(pixels[top * stride : (top + rows) * stride])
        )
    context.free()
    return pixmap
