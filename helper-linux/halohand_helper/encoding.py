"""Fits a picture into a size and a number of bytes."""

import io

from PIL import Image, JpegImagePlugin, PngImagePlugin

from .failure import Failure

_FORMATS = {
    # Subsampling the colours would smear coloured text.
    "jpeg": {"format": JpegImagePlugin.JpegImageFile.format, "quality": 85, "subsampling": 0},
    "png": {"format": PngImagePlugin.PngImageFile.format, "compress_level": 1},
}


def encode(image: Image.Image, kind: str, max_size: int, max_bytes: int) -> tuple[bytes, tuple[int, int]]:
    scale = min(1.0, max_size / max(image.size))
    while True:
        size = (max(1, round(image.width * scale)), max(1, round(image.height * scale)))
        fitted = image if size == image.size else image.resize(size, Image.HAMMING)
        file = io.BytesIO()
        fitted.save(file, **_FORMATS[kind])
        if file.tell() <= max_bytes:
            return file.getvalue(), size
        if size == (1, 1):
            raise Failure("screenshot_failed", f"no image fits into {max_bytes} bytes")
        scale *= 0.95 * (max_bytes / file.tell()) ** 0.5
