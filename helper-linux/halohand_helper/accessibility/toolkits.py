"""The toolkits that differ in how they speak AT-SPI."""

from enum import Enum


class Toolkit(Enum):
    # GTK 3, and whatever else goes through ATK without a name below. LibreOffice's window is one of GTK 3.
    GTK3 = "gtk3"
    GTK4 = "gtk4"
    QT = "qt"
    CHROMIUM = "chromium"
    GECKO = "gecko"
    OFFICE = "office"

    @property
    def web(self) -> bool:
        return self in (Toolkit.CHROMIUM, Toolkit.GECKO)


def identify(name: str, version: str) -> Toolkit:
    if name.lower() == "gtk" and not version.startswith(("2.", "3.")):
        return Toolkit.GTK4
    known = {"qt": Toolkit.QT, "chromium": Toolkit.CHROMIUM, "gecko": Toolkit.GECKO, "vcl": Toolkit.OFFICE}
    return known.get(name.lower(), Toolkit.GTK3)
