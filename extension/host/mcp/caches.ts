// Writes servers' listings and files to the cache, from which the core reads them.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { CacheUpdate, McpCacheFolder, ServerResponse } from "#core";
import { Cache } from "../cache";

const listings = new Cache("listings" satisfies McpCacheFolder, { files: 256, bytes: 256 * 1024 * 1024 });
const files = new Cache("remote-files" satisfies McpCacheFolder, { files: 2048, bytes: 256 * 1024 * 1024 });

/** Caches a response. Returns the error if the cache could not be written. */
export function store({ request, content }: ServerResponse, { listing, fileName }: CacheUpdate): Error | undefined {
  const error = listing && listings.write(request.server, listing);
  return error ?? (content && fileName ? files.write(fileName, content) : undefined);
}

/** Removes all that is cached of the server with that key. */
export function forget(server: string): void {
  for (const { folder } of [listings, files]) {
    const names = existsSync(folder) ? readdirSync(folder) : [];
    for (const name of names) if (name.startsWith(server)) rmSync(join(folder, name), { force: true });
  }
}
