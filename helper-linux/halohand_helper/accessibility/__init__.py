"""Reads and drives apps through AT-SPI."""

from .atspi import Atspi

__all__ = ["Atspi"]
