"""Builds each scene of cases.json, saves it, and gives the file to our reader and to MCP-Universe's check script."""

import contextlib
import io
import json
import os
import runpy
import sys
from pathlib import Path

import bpy

scripts, assets = Path(os.environ["SCRIPTS"]), Path(os.environ["ASSETS"])
addon = runpy.run_path(str(scripts / "alidade_addon.py"))
file = os.path.abspath("scene.blend")
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("start.blend"))


def judge(case):
    bpy.ops.wm.open_mainfile(filepath=os.path.abspath("start.blend"))
    addon["clear_scene"]()
    for asset, kind in case["assets"].items():
        if kind == "hdris":
            addon["import_hdri"](str(assets / "sky.hdr"))
        else:
            addon["import_texture"](asset, dict.fromkeys(["Diffuse", "nor_gl", "Rough", "AO", "Displacement"], str(assets / "map.jpg")))
    # Like an agent, go on after a line that fails for want of an earlier one.
    names = {}
    for line in case["lines"]:
        with contextlib.suppress(Exception):
            exec(line, names)
    bpy.ops.wm.save_as_mainfile(filepath=file)

    sys.stdin = io.TextIOWrapper(io.BytesIO(json.dumps({"file": file, "paths": case["paths"]}).encode()))
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        runpy.run_path(str(scripts / "read_scene.py"))
    result = Path(f"evaluated_results/tid_{case['id']}_results.json")
    result.unlink(missing_ok=True)
    try:
        runpy.run_path(os.path.abspath(f"check_functions/tid_{case['id']}_check.py"), run_name="__main__")
        theirs = json.loads(result.read_text())
    except Exception as error:
        theirs = {"pass": False, "reason": f"The script crashed: {error!r}"}
    return {**json.loads(printed.getvalue().split("ALIDADE", 1)[1]), "theirs": theirs}


Path("results.json").write_text(json.dumps([judge(case) for case in json.loads(Path("cases.json").read_text())]))
