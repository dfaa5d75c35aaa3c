// What the hook keeps between events, and what it and the editor tell each other. None of it shows message text.
import { Cache } from "../cache";

const MIB = 1024 * 1024;

/** What each conversation was sent. */
export const conversations = new Cache("conversations", { files: 512, bytes: 32 * MIB });

/** The parts of a text on their way from the entry that wrote them to the entries that print them. */
export const parts = new Cache("parts", { files: 512, bytes: 32 * MIB });

/** An empty file for each part that no entry came for. */
export const lostParts = new Cache("lost-parts", { files: 512, bytes: MIB });

/** A lock for each workspace whose library is being indexed. */
export const indexers = new Cache("indexers", { files: 64, bytes: MIB });

/** What the last message got, by `recordName`. */
export const lastMessages = new Cache("last-messages", { files: 128, bytes: 32 * MIB });

/** The cause of the last failure, by `recordName`. The launchers write `launcher-HOST`. */
export const failures = new Cache("failures", { files: 128, bytes: MIB });
/** Stands for the workspace in a failure that came before that was known. */
export const UNKNOWN_WORKSPACE = "unknown";

export const logs = new Cache("logs", { files: 8, bytes: MIB });
export const HOOK_LOG = "hook.log";

/** The name of a record about one host in one workspace. */
export function recordName(workspaceName: string, host: string): string {
  return `${workspaceName}-${host}`;
}
