"""The primitives that go through accessibility."""

import asyncio
from typing import NoReturn

from ..failure import Failure
from ..parts import Action, Data
from . import calls
from .abilities import abilities, actions, native_actions, press_ms
from .describe import refine_role
from .editing import insert_text, select_text, set_text
from .native import State, state_bits
from .passwords import refuse_password
from .reveal import reveal
from .scene import Scene
from .target import Target
from .toolkits import Toolkit
from .wire import Call

_TEXT_STEPS = ("setText", "insertText", "selectText")
_CLEAR_SELECTION = calls.method("Selection.ClearSelection")
_SELECTED_ROWS = calls.method("Table.GetSelectedRows")


def _select_child(index: int) -> Call:
    return calls.method("Selection.SelectChild", "i", index)


async def perform(scene: Scene, action: Action, target: Target, step: Data) -> None:
    kind, node = step["do"], target.node
    if kind in _TEXT_STEPS:
        await refuse_password(scene, node)
    await refine_role(scene, target.place)
    interfaces = await scene.link.one(node.path, calls.INTERFACES)
    natives = await native_actions(scene, node.path, interfaces) if kind in ("action", "focus") else []
    if kind == "action":
        index = actions(scene, target, natives).get(step["action"])
        if index is None:
            await _refuse(action, "action_not_supported", "The element does not list that action.")
        await scene.app.send(action, node.path, calls.do_action(index), may_prompt=True)
        if step["action"] == "press" and (delay := press_ms(scene.toolkit, node.role)):
            # A second press during the animation would be lost. Qt's coarse timers can be a twentieth late.
            await asyncio.sleep(delay * 1.06 / 1000)
    elif kind not in abilities(scene, target, interfaces, natives):
        code = "value_not_settable" if kind in ("setText", "insertText", "setNumber") else "action_not_supported"
        await _refuse(action, code, f"The element does not have the ability {kind}.")
    elif kind == "focus" and scene.toolkit is Toolkit.QT:
        await scene.app.send(action, node.path, calls.do_action(natives.index("setfocus")))
    elif kind == "setText":
        await set_text(scene, action, node, step["text"])
    elif kind == "insertText":
        await insert_text(scene, action, node, step["text"])
    elif kind == "selectText":
        await select_text(scene, action, node, step["start"], step["end"])
    elif kind == "setNumber":
        await scene.app.send(action, node.path, calls.set_number(float(step["value"])))
    elif kind in ("select", "focus"):
        await _select(scene, action, target)
    else:
        await reveal(scene, action, target, step["handle"])


async def _refuse(action: Action, code: str, cause: str) -> NoReturn:
    # An element that has just died can do nothing either, and its death is then the cause to name.
    await action.last_look.begin()
    raise Failure(code, cause)


async def _select(scene: Scene, action: Action, target: Target) -> None:
    place, node, grid, link = target.place, target.node, target.grid, scene.link
    if grid and target.position and grid.sheet:
        # A marked range would stay marked and take the keys, and Calc does not always tell of one.
        await scene.app.send(action, grid.path, _CLEAR_SELECTION)
        # Here, focusing a cell leaves the window where it is.
        await scene.app.send(action, node.path, calls.method("Component.GrabFocus"))
        scene.app.last_cell = target.position
    elif grid and target.position and grid.on_demand:
        row = target.position[0]
        others = [each for each in await link.one(grid.path, _SELECTED_ROWS) or () if each != row]
        changes = [calls.method("Table.AddRowSelection", "i", row)]
        if len(others) > 1 and scene.toolkit.gtk3_widgets:
            changes.insert(0, _CLEAR_SELECTION)
        else:
            changes += (calls.method("Table.RemoveRowSelection", "i", each) for each in others)
        await scene.app.send(action, grid.path, *changes)
        if scene.toolkit is Toolkit.QT and not state_bits(await link.one(node.path, calls.STATE)) & State.SELECTED:
            # A view that selects single cells refuses a row.
            await scene.app.send(action, node.path, calls.do_action(0))
    elif scene.toolkit.web or scene.toolkit is Toolkit.QT:
        await scene.app.send(action, node.path, calls.do_action(0))
    elif owner := place.nearest("combobox") if place.in_combo and scene.toolkit.gtk3_widgets else place.parent:
        index = await link.one(node.path, calls.INDEX) or 0
        several = owner.node.state & State.MULTISELECTABLE
        changes = [*([_CLEAR_SELECTION] if several else []), _select_child(index)]
        await scene.app.send(action, owner.node.path, *changes, may_prompt=True)
