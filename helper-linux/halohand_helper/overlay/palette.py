"""halohand's colours. White text on the first two has a contrast of more than 4.5 to 1."""

HALO = ("#7c4dff", "#2f6bf0", "#12b8c9")


def rgb(colour: str) -> tuple[float, ...]:
    return tuple(channel / 255 for channel in bytes.fromhex(colour[1:]))
