"""Writes the files of the Poly Haven stand-in into the current folder."""

import os

import bpy

for name, size, kind in (("map.jpg", (8, 8), "JPEG"), ("sky.hdr", (1024, 512), "HDR")):
    image = bpy.data.images.new(name, *size, float_buffer=kind == "HDR")
    image.filepath_raw, image.file_format = os.path.abspath(name), kind
    image.save()
bpy.data.objects["Cube"].name = "Crate"
bpy.ops.export_scene.gltf(filepath=os.path.abspath("crate.gltf"), export_format="GLTF_SEPARATE")
