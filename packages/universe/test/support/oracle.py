"""Grades a batch of cases with MCP-Universe's own evaluators: oracle.py SET_UP CASES VERDICTS."""
import asyncio
import json
import runpy
import sys
from pathlib import Path

from mcpuniverse.evaluator import Evaluator


async def main(set_up, cases, verdicts):
    hooks = runpy.run_path(set_up)
    results = []
    for case in json.loads(Path(cases).read_text(encoding="utf-8")):
        if "before_case" in hooks:
            hooks["before_case"](case)
        result = await Evaluator(case["check"]).evaluate(case["answer"])
        results.append({"passed": result.passed, "reason": result.reason, "error": result.error})
    Path(verdicts).write_text(json.dumps(results), encoding="utf-8")


asyncio.run(main(*sys.argv[1:]))
