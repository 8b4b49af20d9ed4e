"""The suite on MCP-Universe, from the same spec and task files that Alidade runs."""
import asyncio

import usage  # noqa: F401
from mcpuniverse.benchmark.runner import BenchmarkRunner
from mcpuniverse.mcp.manager import MCPManager
from mcpuniverse.tracer.collectors import MemoryCollector


async def main():
    runner = BenchmarkRunner("bench.yaml")
    [result] = await runner.run(mcp_manager=MCPManager("server_list.json"), trace_collector=MemoryCollector())
    verdicts = [task["evaluation_results"] for task in result.task_results.values()]
    print("passed", sum(all(check.passed for check in checks) for checks in verdicts))


asyncio.run(main())
