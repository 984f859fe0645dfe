"""The arguments of each operation, as server/helper/protocol.ts defines them."""

import math
from collections.abc import Callable
from typing import Any, NoReturn

from .failure import Failure

# Takes a value and where it was found, and raises unless the value fits.
Check = Callable[[Any, str], None]


def _refuse(place: str, wanted: str) -> NoReturn:
    raise Failure("protocol_error", f"{place} must be {wanted}")


def _plain(wanted: str, fits: Callable[[Any], bool]) -> Check:
    return lambda value, place: None if fits(value) else _refuse(place, wanted)


def _one_of(*choices: str) -> Check:
    return _plain(f"one of {', '.join(choices)}", lambda value: value in choices)


def _list(item: Check) -> Check:
    def check(value: Any, place: str) -> None:
        if not isinstance(value, list):
            _refuse(place, "a list")
        for index, each in enumerate(value):
            item(each, f"{place}[{index}]")

    return check


def _map(required: dict[str, Check], **optional: Check) -> Check:
    def check(value: Any, place: str) -> None:
        if not isinstance(value, dict):
            _refuse(place, "a map")
        for key, field in required.items():
            field(value.get(key), f"{place}.{key}")
        for key, field in optional.items():
            if key in value:
                field(value[key], f"{place}.{key}")

    return check


def _step(value: Any, place: str) -> None:
    _STEP_KIND(value, place)
    _STEPS[value["do"]](value, place)


_INT = _plain("an integer", lambda value: type(value) is int)
_COUNT = _plain("an integer from 0 up", lambda value: type(value) is int and value >= 0)
_NUMBER = _plain("a number", lambda value: type(value) in (int, float) and math.isfinite(value))
_TIME = _plain("a number from 0 up", lambda value: type(value) in (int, float) and 0 <= value < math.inf)
_TEXT = _plain("a string", lambda value: type(value) is str)
_FLAG = _plain("true or false", lambda value: type(value) is bool)
_ENVIRONMENT = _plain(
    "a map of strings",
    lambda value: isinstance(value, dict) and all(type(each) is str for each in (*value, *value.values())),
)
_NOTHING = _map({})
_POINT = _map({"x": _INT, "y": _INT})
_RECT = {"x": _INT, "y": _INT, "width": _INT, "height": _INT}
_SCOPE = {"window": _INT, "pid": _INT, "start": _TEXT}
_HANDLE = {"handle": _TEXT}
_CELL = {**_SCOPE, **_HANDLE, "row": _INT, "column": _INT}
_HELD = {"modifiers": _list(_one_of("ctrl", "alt", "shift", "meta"))}
_RULES = _map(
    {
        **dict.fromkeys(("idleReleaseMs", "fenceMs", "cardArmMs", "hungMs"), _TIME),
        "escapeStops": _FLAG,
        "shake": _map(dict.fromkeys(("reversals", "windowMs", "minStroke", "straightness"), _TIME)),
    }
)

_STEPS = {
    "action": _map({**_HANDLE, "action": _TEXT}),
    "focus": _map(_HANDLE),
    "setText": _map({**_HANDLE, "text": _TEXT}),
    "insertText": _map({**_HANDLE, "text": _TEXT}),
    "selectText": _map({**_HANDLE, "start": _INT, "end": _INT}),
    "setNumber": _map({**_HANDLE, "value": _NUMBER}),
    "select": _map(_HANDLE),
    "reveal": _map(_HANDLE),
    "attend": _NOTHING,
    "move": _map({"to": _POINT}),
    "click": _map({"at": _POINT, "button": _one_of("left", "middle", "right"), "count": _COUNT, **_HELD}),
    "drag": _map({"from": _POINT, "to": _POINT, "toWindow": _INT}),
    "wheel": _map({"at": _POINT, "dx": _INT, "dy": _INT}, **_HELD),
    "key": _map({"key": _TEXT, **_HELD}),
    "type": _map({"text": _TEXT}),
    "paste": _map({"text": _TEXT, "key": _TEXT, **_HELD}),
    "window": _map(
        {"action": _one_of("focus", "move", "resize", "minimize", "maximize", "restore", "close")},
        bounds=_map({}, **_RECT),
    ),
}
_STEP_KIND = _map({"do": _one_of(*_STEPS)})

ARGUMENTS = {
    **dict.fromkeys(("hello", "stop", "retire", "status", "release", "interrupt", "windows", "installed"), _NOTHING),
    **dict.fromkeys(("permit", "screen"), _NOTHING),
    "relay": _map({"message": _TEXT}, to=_INT),
    "join": _map({"label": _TEXT, "rules": _RULES}),
    "control": _map({"epoch": _INT, "waitMs": _TIME}, anyInput=_FLAG, **{"in": _map(_SCOPE)}),
    "ask": _map({"heading": _TEXT, "identity": _TEXT, "body": _TEXT, "buttons": _list(_TEXT)}),
    "launch": _map({"epoch": _INT, "entry": _TEXT, "env": _ENVIRONMENT, "background": _FLAG}, file=_TEXT),
    "read": _map(
        {
            **_SCOPE,
            "reach": _one_of("visible", "reachable", "all"),
            "maxElements": _COUNT,
            "valueLength": _COUNT,
            "glance": _FLAG,
        },
        root=_TEXT,
        depth=_COUNT,
    ),
    "inspect": _map({**_SCOPE, "valueLength": _COUNT}, handle=_TEXT),
    "text": _map({**_SCOPE, **_HANDLE, "limit": _COUNT}, skip=_COUNT),
    "rows": _map({**_CELL, "rows": _COUNT, "columns": _COUNT}),
    "cell": _map({**_CELL, "valueLength": _COUNT}),
    "capture": _map(
        {**_SCOPE, "format": _one_of("jpeg", "png"), "maxSize": _COUNT, "maxBytes": _COUNT}, region=_map(_RECT)
    ),
    "act": _map(
        {
            **_SCOPE,
            "epoch": _INT,
            "steps": _list(_step),
            "foreground": _FLAG,
            "settle": _map({"firstMs": _TIME, "quietMs": _TIME, "maxMs": _TIME}),
        },
        premises=_list(_map({**_HANDLE, "role": _TEXT}, name=_TEXT, at=_POINT, focused=_FLAG)),
        knownDialogs=_list(_INT),
        clipboard=_one_of("copy", "paste"),
        point=_POINT,
        anyInput=_FLAG,
    ),
    "change": _map({"waitMs": _TIME}, pid=_INT),
}
_REQUEST = _map({"op": _one_of(*ARGUMENTS), "timeoutMs": _TIME})


def check_request(message: dict[str, Any]) -> None:
    _REQUEST(message, "request")
    ARGUMENTS[message["op"]](message.get("args"), f"{message['op']}: args")
