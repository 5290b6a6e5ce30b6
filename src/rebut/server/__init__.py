"""Rebut as a service: the HTTP API, the workbench and the MCP server."""
