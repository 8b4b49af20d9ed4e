"""Stands in for Blender's executable, with the same Blender as a module. It takes only the options that we pass."""

import argparse
import importlib.metadata
import os
import runpy
import sys
import traceback

parser = argparse.ArgumentParser()
for flag in ("--version", "--background", "--factory-startup", "--disable-autoexec"):
    parser.add_argument(flag, action="store_true")
parser.add_argument("--python-exit-code", type=int, default=0)
parser.add_argument("--python")
options = parser.parse_args()

status = 0
if options.version:
    print("Blender", importlib.metadata.version("bpy"))
else:
    try:
        runpy.run_path(options.python, run_name="__main__")
    except Exception:
        traceback.print_exc()
        status = options.python_exit_code
sys.stdout.flush()
# The module can crash while Python shuts down.
os._exit(status)
