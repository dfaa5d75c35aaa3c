"""Lists and reads every skill of an MCP server with FastMCP's client, which verifies each file. Prints their names."""

import asyncio
import json
import os
import sys

from fastmcp import Client
from fastmcp.client.transports import StdioTransport


async def main() -> None:
    transport = StdioTransport(sys.argv[1], sys.argv[2:], env=dict(os.environ), keep_alive=False)
    async with Client(transport) as client:
        skills = [await client.read_skill(entry.uri) for entry in await client.list_skills()]
    print(json.dumps([skill.name for skill in skills]))


asyncio.run(main())
