"""MCP-Universe's judges follow OPENAI_BASE_URL as they are."""
