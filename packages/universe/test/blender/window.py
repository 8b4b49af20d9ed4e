"""Installs the add-on and presses its button. A module has no event loop, so this calls the timer as a window would."""

import os
import time

import bpy

bpy.ops.preferences.addon_install(filepath=os.environ["ADD_ON"])
bpy.ops.preferences.addon_enable(module="alidade_addon")
bpy.ops.alidade.toggle()

import alidade_addon

assert bpy.app.timers.is_registered(alidade_addon.tick)
deadline = time.monotonic() + 120
while (pause := alidade_addon.tick()) and time.monotonic() < deadline:
    time.sleep(pause)
