"""Lists and reads every skill of an MCP server with FastMCP's client, which verifies each file. Prints their names."""

import asyncio
import json
import os
import sys

from fastmcp import Client
from fastmcp.client.transports import StdioTransport
from fastmcp.skills import SkillsClientExtension


def server() -> StdioTransport:
    return StdioTransport(sys.argv[1], sys.argv[2:], env=dict(os.environ), keep_alive=False)


async def names(client: Client, entries: list) -> list[str]:
    return sorted([(await client.read_skill(str(entry.uri))).name for entry in entries])


async def main() -> None:
    async with Client(server(), extensions=[SkillsClientExtension()]) as client:
        by_extension = await names(client, await client.list_skills())
    async with Client(server()) as client:
        by_manifest = await names(client, await client.list_skill_resources())
    print(json.dumps({"byExtension": by_extension, "byManifest": by_manifest}))


asyncio.run(main())
