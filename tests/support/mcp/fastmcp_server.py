"""A real FastMCP server. Usage: fastmcp_server.py PROVIDER FOLDER LOG [PORT]

PROVIDER is `extension`, `resources`, or `tools` for one that hides its resources behind two tools.
"""

import sys

from fastmcp import FastMCP
from fastmcp.server.middleware import Middleware

provider, folder, log, *port = sys.argv[1:]

if provider == "extension":
    from fastmcp.skills.provider import SkillsDirectoryProvider
else:
    from fastmcp.server.providers.skills import SkillsDirectoryProvider


class Recorder(Middleware):
    async def on_request(self, context, call_next):
        subject = getattr(context.message, "uri", None) or getattr(context.message, "name", "")
        with open(log, "a", encoding="utf-8") as file:
            file.write(f"{context.method} {subject}".strip() + "\n")
        return await call_next(context)


server = FastMCP("skills")
server.add_provider(SkillsDirectoryProvider(roots=folder, reload=True))

if provider == "tools":
    from fastmcp.server.transforms import ResourcesAsTools

    inner, server = server, FastMCP("tools")
    inner.add_transform(ResourcesAsTools(inner))

    @server.tool
    async def list_resources() -> str:
        return (await inner.call_tool("list_resources", {})).content[0].text

    @server.tool
    async def read_resource(uri: str) -> str:
        return (await inner.call_tool("read_resource", {"uri": uri})).content[0].text


@server.prompt
def review(language: str, focus: str = "anything") -> str:
    """Review some code"""
    return f"Review this {language} code for {focus}."


server.add_middleware(Recorder())
options = {"transport": "http", "host": "127.0.0.1", "port": int(port[0])} if port else {}
server.run(show_banner=False, **options)
