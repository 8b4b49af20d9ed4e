"""The Blender side of Alidade's `blender` and `blender-window` servers.

It runs code on request. So it listens on loopback only, and reads no request that does not begin with a token, which
is new at each start and known only to the user who started it. That shuts out web pages and the machine's other users.
"""

import contextlib
import hmac
import io
import json
import os
import secrets
import selectors
import socket
import tempfile
import traceback
from pathlib import Path

import bpy
from mathutils import Vector

bl_info = {
    "name": "Alidade",
    "description": "Lets an Alidade agent work in this window",
    "location": "3D Viewport > Sidebar > Alidade",
    "blender": (4, 2, 0),
    "category": "Development",
}

MOST_PRINTED = 20_000
MOST_LISTED = 100
POLL_SECONDS = 0.05
REPLY_SECONDS = 10

# Objects

PRIMITIVES = {
    "CUBE": bpy.ops.mesh.primitive_cube_add,
    "SPHERE": bpy.ops.mesh.primitive_uv_sphere_add,
    "CYLINDER": bpy.ops.mesh.primitive_cylinder_add,
    "PLANE": bpy.ops.mesh.primitive_plane_add,
    "CONE": bpy.ops.mesh.primitive_cone_add,
    "TORUS": bpy.ops.mesh.primitive_torus_add,
    "EMPTY": bpy.ops.object.empty_add,
    "CAMERA": bpy.ops.object.camera_add,
    "LIGHT": bpy.ops.object.light_add,
}


def find_object(name):
    if name not in bpy.data.objects:
        raise LookupError(f"There is no object named {name!r}.")
    return bpy.data.objects[name]


def rounded(vector):
    return [round(number, 5) for number in vector]


def get_scene_info():
    scene = bpy.context.scene
    objects = [{"name": item.name, "type": item.type, "location": rounded(item.location)} for item in scene.objects]
    return {
        "name": scene.name,
        "object_count": len(objects),
        "objects": objects[:MOST_LISTED],
        "materials_count": len(bpy.data.materials),
    }


def get_object_info(object_name):
    bpy.context.view_layer.update()
    item = find_object(object_name)
    info = {
        "name": item.name,
        "type": item.type,
        "location": rounded(item.location),
        "rotation": rounded(item.rotation_euler),
        "scale": rounded(item.scale),
        "visible": item.visible_get(),
        "materials": [slot.material.name for slot in item.material_slots if slot.material],
    }
    if item.type == "MESH":
        axes = list(zip(*(item.matrix_world @ Vector(corner) for corner in item.bound_box)))
        info["world_bounding_box"] = [rounded(map(min, axes)), rounded(map(max, axes))]
        info["mesh"] = {part: len(getattr(item.data, part)) for part in ("vertices", "edges", "polygons")}
    return info


def create_object(type, name=None, location=None, rotation=None, scale=None, **torus):
    leave_edit_mode()
    PRIMITIVES[type](location=location or (0, 0, 0), rotation=rotation or (0, 0, 0), **(torus if type == "TORUS" else {}))
    item = bpy.context.view_layer.objects.active
    if name:
        item.name = name
    modify_object(item.name, scale=scale)
    return f"Created {type} object: {item.name}"


def modify_object(name, location=None, rotation=None, scale=None, visible=None):
    item = find_object(name)
    for attribute, value in (("location", location), ("rotation_euler", rotation), ("scale", scale)):
        if value is not None:
            setattr(item, attribute, value)
    if visible is not None:
        item.hide_viewport = item.hide_render = not visible
    return f"Modified object: {name}"


def delete_object(name):
    bpy.data.objects.remove(find_object(name))
    return f"Deleted object: {name}"


def leave_edit_mode():
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")


def clear_scene():
    leave_edit_mode()
    data = bpy.data
    data.batch_remove([*data.objects, *data.materials, *data.images, *data.meshes, *data.curves, *data.lights, *data.cameras])
    if bpy.context.scene.world:
        reset_world()
    return "The scene is empty."


def execute_code(code):
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            exec(compile(code, "<code>", "exec"), {"bpy": bpy, "__name__": "__main__"})
    except BaseException as error:  # Also `sys.exit()`, which would end Blender.
        trace = "".join(traceback.format_exception(type(error), error, error.__traceback__.tb_next))
        raise RuntimeError((printed.getvalue() + trace)[-MOST_PRINTED:]) from None
    return f"Code executed successfully: {printed.getvalue()[-MOST_PRINTED:]}"


# Materials and assets


def apply_material(object_name, material):
    slots = getattr(find_object(object_name).data, "materials", None)
    if slots is None:
        raise TypeError(f"{object_name!r} cannot have a material.")
    if slots:
        slots[0] = material
    else:
        slots.append(material)
    return f"Applied material to {object_name}: {material.name}"


def shader_of(material):
    material.use_nodes = True
    nodes = material.node_tree.nodes
    return next((node for node in nodes if node.type == "BSDF_PRINCIPLED"), None) or nodes.new("ShaderNodeBsdfPrincipled")


def set_material(object_name, material_name=None, color=None):
    find_object(object_name)
    name = material_name or f"{object_name}_material"
    material = bpy.data.materials.get(name) or bpy.data.materials.new(name)
    shader = shader_of(material)
    if color:
        shader.inputs["Base Color"].default_value = (*color, 1)[:4]
    return apply_material(object_name, material)


def feed(socket, kind):
    """A new node, whose first output is linked to the socket."""
    tree = socket.id_data
    node = tree.nodes.new(kind)
    node.location = socket.node.location + Vector((-300, -60 * len(tree.nodes)))
    tree.links.new(node.outputs[0], socket)
    return node


def reset_world():
    """Returns the background node of a world as dark as a new file's."""
    scene = bpy.context.scene
    scene.world = scene.world or bpy.data.worlds.new("World")
    scene.world.use_nodes = True
    nodes = scene.world.node_tree.nodes
    nodes.clear()
    background = feed(nodes.new("ShaderNodeOutputWorld").inputs["Surface"], "ShaderNodeBackground")
    background.inputs["Color"].default_value = (0.05, 0.05, 0.05, 1)
    return background


def load_image(file):
    """Packed, because the download is removed."""
    image = bpy.data.images.load(file)
    image.pack()
    return image


def import_hdri(file):
    image = load_image(file)
    feed(reset_world().inputs["Color"], "ShaderNodeTexEnvironment").image = image
    return f"The HDRI is now the world's environment, as the image {image.name!r}."


def textured_material(name, images):
    material = bpy.data.materials.new(name)
    shader = shader_of(material)
    tree = material.node_tree
    output = next(node for node in tree.nodes if node.type == "OUTPUT_MATERIAL")
    sockets = {
        "Diffuse": lambda: shader.inputs["Base Color"],
        "Rough": lambda: shader.inputs["Roughness"],
        "Metal": lambda: shader.inputs["Metallic"],
        "nor_gl": lambda: feed(shader.inputs["Normal"], "ShaderNodeNormalMap").inputs["Color"],
        "Displacement": lambda: feed(output.inputs["Displacement"], "ShaderNodeDisplacement").inputs["Height"],
    }
    mapping = tree.nodes.new("ShaderNodeMapping")
    tree.links.new(tree.nodes.new("ShaderNodeTexCoord").outputs["UV"], mapping.inputs["Vector"])
    for role, image in images.items():
        node = feed(sockets[role](), "ShaderNodeTexImage") if role in sockets else tree.nodes.new("ShaderNodeTexImage")
        node.image, node.name = image, role
        tree.links.new(mapping.outputs["Vector"], node.inputs["Vector"])
    return material


def describe_nodes(material):
    tree = material.node_tree
    images = [f"{node.name}: the image {node.image.name!r}" for node in tree.nodes if node.type == "TEX_IMAGE"]
    links = [f"{link.from_node.name}.{link.from_socket.name} -> {link.to_node.name}.{link.to_socket.name}" for link in tree.links]
    return "\n".join(["Image nodes:", *images, "Links:", *links])


def import_texture(asset_id, files):
    images = {role: load_image(file) for role, file in files.items()}
    for role, image in images.items():
        image["polyhaven_id"], image["polyhaven_map"] = asset_id, role
        if role != "Diffuse":
            image.colorspace_settings.name = "Non-Color"
    material = textured_material(asset_id, images)
    return f"Created the material {material.name!r}, which no object has yet.\n{describe_nodes(material)}"


def set_texture(object_name, texture_id):
    find_object(object_name)
    images = {image["polyhaven_map"]: image for image in bpy.data.images if image.get("polyhaven_id") == texture_id}
    if not images:
        raise LookupError(f"The texture {texture_id!r} has not been downloaded.")
    material = textured_material(f"{texture_id}_material_{object_name}", images)
    return f"{apply_material(object_name, material)}\n{describe_nodes(material)}"


def import_model(file):
    leave_edit_mode()
    bpy.ops.import_scene.gltf(filepath=file, import_pack_images=True)
    return f"Imported: {', '.join(item.name for item in bpy.context.selected_objects)}"


# The connection

COMMANDS = {
    command.__name__: command
    for command in (
        get_scene_info,
        get_object_info,
        create_object,
        modify_object,
        delete_object,
        clear_scene,
        execute_code,
        set_material,
        set_texture,
        import_hdri,
        import_texture,
        import_model,
    )
}


def answer(line):
    try:
        request = json.loads(line)
        result = COMMANDS[request["command"]](**request["arguments"])
        return {"text": result if isinstance(result, str) else json.dumps(result, indent=2), "isError": False}
    except Exception as error:
        return {"text": str(error), "isError": True}


class Listener:
    """A connection carries the token and one line of JSON, and gets one back. All runs on Blender's main thread."""

    def __init__(self):
        self.socket = socket.create_server(("127.0.0.1", 0))
        self.socket.setblocking(False)
        self.address = {"port": self.socket.getsockname()[1], "token": secrets.token_hex(32)}
        self.selector = selectors.DefaultSelector()
        self.selector.register(self.socket, selectors.EVENT_READ)

    def poll(self, timeout):
        for key, _ in self.selector.select(timeout):
            if key.fileobj is self.socket:
                with contextlib.suppress(OSError):
                    self.selector.register(self.socket.accept()[0], selectors.EVENT_READ, bytearray())
            elif not self.receive(key.fileobj, key.data):
                self.selector.unregister(key.fileobj)
                key.fileobj.close()

    def receive(self, connection, received):
        """Returns whether more is to come."""
        token = self.address["token"].encode()
        with contextlib.suppress(OSError):
            chunk = connection.recv(1 << 20)
            received += chunk
            if not chunk or len(received) < len(token):
                return bool(chunk)
            if not hmac.compare_digest(received[: len(token)], token):
                return False
            if not received.endswith(b"\n"):
                return True
            connection.settimeout(REPLY_SECONDS)
            connection.sendall(json.dumps(answer(received[len(token) :])).encode() + b"\n")
        return False

    def close(self):
        for key in list(self.selector.get_map().values()):
            key.fileobj.close()
        self.selector.close()


# In a window

listener = None
is_wanted = False


def address_file():
    return Path.home() / ".alidade" / "blender-window.json"


def tick():
    """The listener is closed only here, never from within a command that it is answering."""
    global listener
    if is_wanted:
        listener.poll(0)
        return POLL_SECONDS
    listener.close()
    with contextlib.suppress(OSError):
        if address_file().read_text() == json.dumps(listener.address):
            address_file().unlink()
    listener = None
    return None


class ALIDADE_OT_toggle(bpy.types.Operator):
    """Let an agent run code here and clear this scene. Save your work first"""

    bl_idname = "alidade.toggle"
    bl_label = "Allow or stop the agent"

    def execute(self, context):
        global listener, is_wanted
        is_wanted = not is_wanted
        if is_wanted and not listener:
            listener = Listener()
            bpy.app.timers.register(tick, persistent=True)
            address_file().parent.mkdir(mode=0o700, exist_ok=True)
            # `mkstemp` makes a file that only its owner can read.
            descriptor, draft = tempfile.mkstemp(dir=address_file().parent)
            with os.fdopen(descriptor, "w") as file:
                json.dump(listener.address, file)
            os.replace(draft, address_file())
        return {"FINISHED"}


class ALIDADE_PT_panel(bpy.types.Panel):
    bl_label = bl_category = "Alidade"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"

    def draw(self, context):
        self.layout.operator(ALIDADE_OT_toggle.bl_idname, text="Stop the agent" if is_wanted else "Allow an agent")


register, unregister_classes = bpy.utils.register_classes_factory((ALIDADE_OT_toggle, ALIDADE_PT_panel))


def unregister():
    global is_wanted
    is_wanted = False
    unregister_classes()


# Without a window: the process that started Blender reads the address, and ends Blender when it is done.
if __name__ == "__main__":
    headless = Listener()
    print("\nALIDADE", json.dumps(headless.address), flush=True)
    while True:
        headless.poll(None)
