"""The toolkits that differ in how they speak AT-SPI."""

from enum import Enum


class Toolkit(Enum):
    # GTK 3, and whatever else goes through ATK without a name below.
    GTK3 = "gtk3"
    GTK4 = "gtk4"
    QT = "qt"
    CHROMIUM = "chromium"
    GECKO = "gecko"
    # LibreOffice: its own objects and GTK 3's, nested in each other.
    OFFICE = "office"
    # Swing, through a wrapper that presents it much as GTK 3.
    JAVA = "java"

    @property
    def web(self) -> bool:
        return self in (Toolkit.CHROMIUM, Toolkit.GECKO)

    @property
    def gtk3_widgets(self) -> bool:
        return self in (Toolkit.GTK3, Toolkit.OFFICE, Toolkit.JAVA)

    @property
    def places_lag_s(self) -> float:
        """Chromium passes on where things have moved only every 500 ms, and Firefox once scrolling has ended."""
        return {Toolkit.CHROMIUM: 0.55, Toolkit.GECKO: 0.3}.get(self, 0)

    @property
    def counts_utf16(self) -> bool:
        """Firefox does too, but pads its text so that the offsets fit."""
        return self in (Toolkit.QT, Toolkit.OFFICE, Toolkit.JAVA)


def identify(name: str, version: str, app_name: str) -> Toolkit:
    if name.lower() == "gtk" and app_name == "soffice":
        return Toolkit.OFFICE
    if name.lower() == "gtk" and not version.startswith(("2.", "3.")):
        return Toolkit.GTK4
    if name == "J2SE-access-bridge":
        return Toolkit.JAVA
    known = {"qt": Toolkit.QT, "chromium": Toolkit.CHROMIUM, "gecko": Toolkit.GECKO, "vcl": Toolkit.OFFICE}
    return known.get(name.lower(), Toolkit.GTK3)
