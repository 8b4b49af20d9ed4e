"""Prints what MCP-Universe's yfinance server gives for each [tool, arguments] in the JSON of the first argument."""
import asyncio
import json
import runpy
import sys
from pathlib import Path

from mcpuniverse.mcp.servers.yahoo_finance.server import build_server

runpy.run_path(str(Path(__file__).with_name("finance.py")))


async def main():
    server = build_server(0)
    texts = [(await server.call_tool(tool, arguments))[0][0].text for tool, arguments in json.loads(sys.argv[1])]
    schemas = {tool.name: tool.inputSchema for tool in await server.list_tools()}
    print(json.dumps({"texts": texts, "schemas": schemas}))


asyncio.run(main())
