// What the hook keeps between messages, and what it and the editor tell each other. None of it holds message text.
import { Cache } from "../cache";

const MIB = 1024 * 1024;

/** What each conversation was sent. */
export const conversations = new Cache("conversations", { files: 512, bytes: 32 * MIB });

/** What the last message of each workspace got. */
export const lastMessages = new Cache("last-messages", { files: 64, bytes: 32 * MIB });

/** The cause of each workspace's last failure. */
export const failures = new Cache("failures", { files: 64, bytes: MIB });
/** In `failures`, for one that came before the workspace was known. hook.sh writes it too. */
export const UNKNOWN_WORKSPACE = "unknown";

export const logs = new Cache("logs", { files: 8, bytes: MIB });
export const HOOK_LOG = "hook.log";
