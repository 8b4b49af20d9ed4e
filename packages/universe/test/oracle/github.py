"""Answers MCP-Universe's calls to GitHub's MCP server, release 0.5.0, from the stand-in for the REST API."""
import base64
import os

import httpx
from mcp.types import CallToolResult, EmbeddedResource, TextContent, TextResourceContents
from mcpuniverse.mcp.manager import MCPManager

api = httpx.Client(
    base_url=os.environ["GITHUB_API_URL"],
    headers={"authorization": "Bearer " + os.environ["GITHUB_PERSONAL_ACCESS_TOKEN"]},
    follow_redirects=True,
)

PATHS = {
    "search_repositories": "/search/repositories",
    "get_file_contents": "/repos/{owner}/{repo}/contents/{path}",
    "list_branches": "/repos/{owner}/{repo}/branches",
    "list_pull_requests": "/repos/{owner}/{repo}/pulls",
    "list_issues": "/repos/{owner}/{repo}/issues",
    "get_issue_comments": "/repos/{owner}/{repo}/issues/{issue_number}/comments",
}
RENAMED = {"query": "q", "perPage": "per_page"}


async def execute(self, server_name, tool_name, arguments, **_):
    query = {RENAMED.get(k, k): ",".join(v) if isinstance(v, list) else v for k, v in arguments.items()}
    reply = api.get(PATHS[tool_name].format(**arguments), params=query)
    content = [TextContent(type="text", text=reply.text)]
    if reply.is_success and tool_name == "get_file_contents" and isinstance(reply.json(), dict):
        text = base64.b64decode(reply.json()["content"]).decode()
        content.append(EmbeddedResource(type="resource", resource=TextResourceContents(uri="repo://file", text=text)))
    return CallToolResult(content=content, isError=not reply.is_success)


MCPManager.__init__ = lambda self, **_: None
MCPManager.execute = execute
