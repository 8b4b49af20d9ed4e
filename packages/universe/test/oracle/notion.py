"""Answers MCP-Universe's calls to Notion's MCP server from the stand-in for its API, and skips the waits."""
import asyncio
import os

import httpx
from mcp.types import CallToolResult, TextContent
from mcpuniverse.mcp.manager import MCPManager

api = httpx.Client(
    base_url=os.environ["NOTION_BASE_URL"],
    headers={"authorization": "Bearer " + os.environ["NOTION_API_KEY"], "notion-version": "2022-06-28"},
)


async def execute(self, server_name, tool_name, arguments, **_):
    if tool_name == "API-post-search":
        reply = api.post("/v1/search", json=arguments)
    else:
        reply = api.get(f"/v1/blocks/{arguments['block_id']}/children", params={"page_size": arguments["page_size"]})
    return CallToolResult(content=[TextContent(type="text", text=reply.text)])


MCPManager.__init__ = lambda self, **_: None
MCPManager.execute = execute
sleep = asyncio.sleep
asyncio.sleep = lambda seconds, *rest: sleep(0 if seconds == 20 else seconds, *rest)
