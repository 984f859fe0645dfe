"""The `read` operation."""

from ..parts import Data
from .branch import UNLIMITED, Branch
from .bulk import Bulk, pays
from .detail import element_of
from .place import REACH, top_place
from .scene import Scene
from .tables import read_row
from .target import Target
from .walk import Walk


async def read_window(scene: Scene, args: Data) -> list[Branch]:
    walk = Walk(scene, args["valueLength"], args["maxElements"])
    whole = "depth" not in args
    if scene.app.bulk_pays and whole:
        scene.bulk = Bulk(scene.toolkit)
        await scene.bulk.load(scene.link)
    reach, depth = REACH[args["reach"]], args.get("depth", UNLIMITED)
    roots = [await walk.visit(top_place(scene, top), reach, depth) for top in (scene.frame, *scene.popups)]
    if len(roots) > 1:
        # A drop-down's list is under its combo box too, which leaves the window around it with nothing to say.
        known = {branch.element["handle"] for branch in roots[0].descendants()}
        roots[1:] = [root for root in roots[1:] if not whole or _adds_to(known, root)]
    if scene.bulk:
        # Once a long list has been searched, the app has too many objects to fetch for the few in view.
        scene.app.bulk_pays = pays(scene.toolkit, scene.bulk.size, args["maxElements"] - walk.room)
    elif scene.app.bulk_pays is None:
        scene.app.bulk_pays = True
    return roots


def _adds_to(known: set[str], popup: Branch) -> bool:
    return any(each.element["handle"] not in known and "name" in each.element for each in popup.descendants())


async def read_under(scene: Scene, target: Target, args: Data) -> list[Branch]:
    walk = Walk(scene, args["valueLength"], args["maxElements"])
    reach, depth = REACH[args["reach"]], args.get("depth", UNLIMITED)
    part, grid = target.address.part, target.grid
    if part == "row" and grid and target.position:
        columns = range(min(grid.columns, args["maxElements"]))
        row = await read_row(walk, grid, target.position[0], columns, max(reach, target.place.sight), depth)
        return [row] if row else []
    if part in ("row", "cell", "run"):
        return [Branch(await element_of(scene, target, args["valueLength"], in_full=False))]
    return [await walk.visit(target.place, reach, depth)]
