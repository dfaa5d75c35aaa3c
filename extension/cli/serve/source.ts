// Answers the requests for skills and resources.
import { isUtf8 } from "node:buffer";
import { ProtocolError, ProtocolErrorCode, type ListResourcesResult } from "@modelcontextprotocol/server";
import type { SkillSource } from "@modelcontextprotocol/server/ext/skills";
import type { Core, Refusable, Task } from "#core";
import type { ServedLibrary } from "./library";

export function skillSource(library: ServedLibrary): SkillSource {
  return {
    async list({ cursor }) {
      const start = (core: Core) => core.serveList(cursor);
      const { skills, nextCursor, leftOut } = await page(library, cursor, start, (it) => it.leftOut.length === 0);
      library.log(leftOut);
      return { skills: skills.map((skill) => ({ ...skill })), nextCursor };
    },
    async get(uri) {
      const skill = await library.runInBulk((core) => core.serveGet(uri), Boolean);
      return skill ? { ...skill } : undefined;
    },
    async read(uri) {
      const [bytes, mimeType = "text/plain"] = (await library.runInBulk((core) => core.serveRead(uri), Boolean)) ?? [];
      if (!bytes) return undefined;
      // A Buffer keeps a byte-order mark, which the digest covers.
      return isUtf8(bytes) && !bytes.includes(0)
        ? { text: Buffer.from(bytes).toString(), mimeType }
        : { bytes, mimeType: "application/octet-stream" };
    },
  };
}

export async function listResources(library: ServedLibrary, cursor?: string): Promise<ListResourcesResult> {
  return { ...(await page(library, cursor, (core) => core.serveResources(cursor))) };
}

async function page<T>(
  library: ServedLibrary,
  cursor: string | undefined,
  start: (core: Core) => Task<Refusable<T>>,
  isComplete: (page: T) => boolean = () => true,
): Promise<T> {
  const result = await (cursor === undefined
    ? library.startListing(start)
    : library.runInBulk(start, (it) => "Err" in it || isComplete(it.Ok)));
  if ("Err" in result) throw new ProtocolError(ProtocolErrorCode.InvalidParams, result.Err);
  return result.Ok;
}
