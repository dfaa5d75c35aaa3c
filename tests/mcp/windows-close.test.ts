// The Windows branch of closing a server, run with a real process and a stand-in for `taskkill`.
import { chmodSync, readFileSync } from "node:fs";
import path from "node:path";
// Loaded first, so that the SDK sees the real platform.
import "@modelcontextprotocol/client/stdio";
import { expect, test, vi } from "vitest";
import { scratchFolder } from "../support/scratch";

test("a server that ignores the end of its input is ended with taskkill", async () => {
  const tools = scratchFolder({ taskkill: '#!/bin/sh\necho "$@" > "$0.log"\nkill -9 "$4"\n' });
  chmodSync(path.join(tools, "taskkill"), 0o755);
  vi.stubEnv("PATH", `${tools}${path.delimiter}${process.env.PATH}`);
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  await import("../../extension/host/mcp/processes");
  platform.mockRestore();
  const { ServerProcess } = await import("../../extension/host/mcp/stdio");

  const definition = { command: process.execPath, args: ["-e", "setTimeout(() => {}, 60_000)"], env: {} };
  const server = new ServerProcess({ ...definition, cwd: tools }, 1024);
  await server.start();
  const { pid } = server;
  await server.close();
  expect(readFileSync(path.join(tools, "taskkill.log"), "utf8")).toBe(`/T /F /PID ${pid}\n`);
});
