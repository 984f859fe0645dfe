"""The calls of AT-SPI that this helper makes."""

from functools import lru_cache
from typing import Any

from .wire import Call, call

ROOT = "/org/a11y/atspi/accessible/root"
CACHE = "/org/a11y/atspi/cache"
NULL = "/org/a11y/atspi/null"
PREFIX = "org.a11y.atspi."
PROPERTIES = "org.freedesktop.DBus.Properties"
SCREEN, WINDOW = 0, 1


def method(name: str, signature: str = "", *values: Any) -> Call:
    interface, member = name.split(".")
    return call(PREFIX + interface, member, signature, *values)


def get(name: str) -> Call:
    """One property. Asking for all of them at once crashes Qt 5."""
    interface, member = name.split(".")
    return call(PROPERTIES, "Get", "ss", PREFIX + interface, member)


def paths(references: list[tuple[str, str]] | None) -> list[str]:
    return [path for path in map(path_of, references or ()) if path]


def own_paths(references: list[tuple[str, str]] | None, app: str) -> list[str]:
    """A child can be another process's, as a plug-in's is. In this app, its path means some other object."""
    return paths([each for each in references or () if each and (each[0] == app or not each[0].startswith(":"))])


def path_of(reference: tuple[str, str] | None) -> str | None:
    return reference[1] if reference and reference[1] != NULL else None


@lru_cache(1024)
def child_at(index: int) -> Call:
    return method("Accessible.GetChildAtIndex", "i", index)


@lru_cache(256)
def at_point(x: int, y: int, system: int) -> Call:
    return method("Component.GetAccessibleAtPoint", "iiu", x, y, system)


@lru_cache(64)
def action_name(index: int) -> Call:
    return method("Action.GetName", "i", index)


def do_action(index: int) -> Call:
    return method("Action.DoAction", "i", index)


def set_number(value: float) -> Call:
    return call(PROPERTIES, "Set", "ssv", PREFIX + "Value", "CurrentValue", ("d", value))


def related(relations: list[tuple[int, list[tuple[str, str]]]] | None, kind: int) -> list[str]:
    return [path for each, targets in relations or () if each == kind for path in paths(targets)]


def offers(interfaces: list[str] | None, name: str) -> bool:
    return PREFIX + name in (interfaces or ())


@lru_cache(4096)
def cell_at(row: int, column: int) -> Call:
    return method("Table.GetAccessibleAt", "ii", row, column)


def text_between(start: int, end: int) -> Call:
    return method("Text.GetText", "ii", start, end)


TOOLKIT = get("Application.ToolkitName")
VERSION = get("Application.Version")
DIRECT_ADDRESS = method("Application.GetApplicationBusAddress")
ITEMS = method("Cache.GetItems")

STATE = method("Accessible.GetState")
ROLE = method("Accessible.GetRole")
NAME = get("Accessible.Name")
DESCRIPTION = get("Accessible.Description")
PARENT = get("Accessible.Parent")
INDEX = method("Accessible.GetIndexInParent")
CHILD_COUNT = get("Accessible.ChildCount")
CHILDREN = method("Accessible.GetChildren")
INTERFACES = method("Accessible.GetInterfaces")
ATTRIBUTES = method("Accessible.GetAttributes")
RELATIONS = method("Accessible.GetRelationSet")
EXTENTS = {system: method("Component.GetExtents", "u", system) for system in (SCREEN, WINDOW)}

LENGTH = get("Text.CharacterCount")
CARET = get("Text.CaretOffset")
SELECTIONS = method("Text.GetNSelections")
SELECTION = method("Text.GetSelection", "i", 0)
ALL_TEXT = text_between(0, -1)

NUMBER = get("Value.CurrentValue")
MINIMUM = get("Value.MinimumValue")
MAXIMUM = get("Value.MaximumValue")

ROWS = get("Table.NRows")
COLUMNS = get("Table.NColumns")
SELECTED_CHILD = method("Selection.GetSelectedChild", "i", 0)
ACTION_COUNT = get("Action.NActions")
