"""Runs inside Blender. Reads {"file", "paths"} on standard input, and prints what each path leads to in that file."""

import json
import math
import sys

import bpy
from mathutils import Vector


def incoming_link(socket):
    link = socket.links[0]
    return incoming_link(link.from_node.inputs[0]) if link.from_node.bl_idname == "NodeReroute" else link


def of_kind(items, kind):
    return [item for item in items if kind in (getattr(item, "bl_idname", None), item.type)]


def degrees_off(camera, target):
    direction = camera.matrix_world.to_quaternion() @ Vector((0, 0, -1))
    wanted = bpy.data.objects[target].matrix_world.translation - camera.matrix_world.translation
    return math.degrees(direction.angle(wanted, math.pi))


def parent_vertex_gap(child, point):
    """How much further from the point the child's parent vertex is than the nearest one."""
    point, parent = Vector(json.loads(point)), child.parent
    distances = [(parent.matrix_world @ vertex.co - point).length for vertex in parent.data.vertices]
    return distances[child.parent_vertices[0]] - min(distances)


# A step is `name` or `name:argument`. Any other step is an item of a collection, or else an attribute.
STEPS = {
    "count": lambda items, kind=None: len(of_kind(items, kind) if kind else items),
    "first": lambda items, kind: of_kind(items, kind)[0],
    "targets": lambda constraints, kind: [constraint.target for constraint in of_kind(constraints, kind)],
    "link": incoming_link,
    "custom": lambda owner, name: owner[name],
    "custom_type": lambda owner, name: type(owner[name]).__name__,
    "tooltip": lambda owner, name: owner.id_properties_ui(name).as_dict()["description"],
    "degrees_off": degrees_off,
    "parent_vertex_gap": parent_vertex_gap,
}


def follow(value, step):
    name, *argument = step.split(":", 1)
    if name in STEPS:
        return STEPS[name](value, *argument)
    if step.isdigit():
        return value[int(step)]
    return value[step] if isinstance(value, (dict, bpy.types.bpy_prop_collection)) else getattr(value, step)


def plain(value):
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, bpy.types.bpy_struct):
        return getattr(value, "name", "")
    return [plain(item) for item in value]


def read(path):
    data, context = bpy.data, bpy.context
    value = {
        "objects": data.objects,
        "materials": data.materials,
        "collections": data.collections,
        "scene": context.scene,
        "view_layer": context.view_layer,
    }
    for depth, step in enumerate(path):
        try:
            value = follow(value, step)
        except (AttributeError, LookupError, TypeError, RecursionError):
            return {"missing": depth}
    return {"value": plain(value)}


def main():
    request = json.loads(sys.stdin.buffer.read())
    try:
        bpy.ops.wm.open_mainfile(filepath=request["file"], use_scripts=False)
    except RuntimeError as error:
        return {"unreadable": str(error).strip()}
    return {"facts": [read(path) for path in request["paths"]]}


print("\nALIDADE", json.dumps(main()), flush=True)
