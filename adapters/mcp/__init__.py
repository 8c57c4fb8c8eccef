"""The agent tools as an MCP server, on the official SDK 1.26 or 2.x."""
