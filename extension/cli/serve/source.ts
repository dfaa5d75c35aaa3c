import { isUtf8 } from "node:buffer";
import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import type { SkillSource } from "@modelcontextprotocol/server/ext/skills";
import type { Knowhow } from "../../host/knowhow";
import { warn } from "../output";

/** The library as it is on disk at each request. */
export function skillSource(knowhow: Knowhow): SkillSource {
  const told = new Set<string>();
  return {
    async list({ cursor }) {
      if (cursor === undefined) knowhow.searchPackages();
      const page = await knowhow.run((core) => core.serveList(cursor));
      if ("Err" in page) throw new ProtocolError(ProtocolErrorCode.InvalidParams, page.Err);
      for (const sentence of page.Ok.leftOut.filter((sentence) => !told.has(sentence))) {
        told.add(sentence);
        warn(sentence);
      }
      return { skills: page.Ok.skills.map((skill) => ({ ...skill })), nextCursor: page.Ok.nextCursor ?? undefined };
    },
    async get(uri) {
      const skill = await knowhow.run((core) => core.serveGet(uri));
      return skill ? { ...skill } : undefined;
    },
    listResources() {
      knowhow.searchPackages();
      return knowhow.run((core) => core.serveResources());
    },
    async read(uri) {
      const [bytes, mimeType] = (await knowhow.run((core) => core.serveRead(uri))) ?? [];
      if (!bytes) return undefined;
      // A Buffer keeps a byte-order mark, which the digest covers.
      return isUtf8(bytes) && !bytes.includes(0)
        ? { text: Buffer.from(bytes).toString(), mimeType: mimeType || "text/plain" }
        : { bytes, mimeType: "application/octet-stream" };
    },
  };
}
