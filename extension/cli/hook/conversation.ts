// One conversation's record and transcript. An agent may run several hooks at once, so the record is locked.
import { closeSync, readSync } from "node:fs";
import type { HookEvent, HookMemory, TranscriptTail } from "#core";
import { openRegularFile } from "../../host/disk";
import { conversations } from "../../host/hook/records";
import { pause } from "../../host/pause";
import { saveRecord } from "./failure";
import { isLost } from "./relay";

const POLL_MS = 8;
/** After this long the hook goes on without the lock, and at worst sends a skill twice. */
const MAX_LOCK_WAIT_MS = 2800;
/** Of a transcript's new lines, so much is read from the start and so much from the end. */
const TAIL_END_BYTES = 256 * 1024;
const NEWLINE = 10;

/** What is stored for a conversation: a line of JSON, and then the bytes of `record`. */
interface Stored {
  /** The core's own record. */
  record: Uint8Array;
  /** How far the transcript has been read. */
  position?: Position;
  /** The files that the last answer left for other entries to print. */
  parts: string[];
}

interface Position {
  file: string;
  offset: number;
}

export class Conversation {
  readonly memory: HookMemory;
  private readonly position: Position | undefined;

  private constructor(private readonly event: HookEvent) {
    const stored = read(event.conversation);
    const reading = event.transcript === undefined ? undefined : readTranscript(event.transcript, stored?.position);
    this.position = reading?.position ?? stored?.position;
    this.memory = {
      record: stored?.record,
      parentRecord: stored ? undefined : read(event.parent)?.record,
      transcript: reading?.tail,
      hasLostPart: stored?.parts.some(isLost) ?? false,
      now: Date.now(),
    };
  }

  /** The caller must `close` it. */
  static open(event: HookEvent): Conversation {
    const deadline = Date.now() + MAX_LOCK_WAIT_MS;
    while (event.conversation && !conversations.lock(event.conversation) && Date.now() < deadline) pause(POLL_MS);
    return new Conversation(event);
  }

  save(record: Uint8Array, parts: string[]): void {
    const name = this.event.conversation;
    if (!name) return;
    const line = Buffer.from(`${JSON.stringify({ position: this.position, parts })}\n`);
    const isSaved = saveRecord(conversations, name, Buffer.concat([line, record]), "Skills may be sent again.");
    // The old record might hold back a body that a compaction has dropped.
    if (!isSaved) conversations.remove(name);
  }

  close(): void {
    if (this.event.conversation) conversations.unlock(this.event.conversation);
  }
}

function read(name: string | undefined): Stored | undefined {
  const content = name === undefined ? undefined : conversations.read(name);
  if (!content) return undefined;
  try {
    const recordStart = content.indexOf(NEWLINE) + 1;
    const { position, parts } = JSON.parse(content.toString("utf8", 0, recordStart)) as Omit<Stored, "record">;
    return Array.isArray(parts) ? { position, parts, record: content.subarray(recordStart) } : undefined;
  } catch {
    return undefined;
  }
}

/** The whole lines after `last`. What was there before the first reading says nothing of Knowhow's text. */
function readTranscript(file: string, last: Position | undefined): { tail?: TranscriptTail; position: Position } {
  const known = last?.file === file ? last : undefined;
  let open;
  try {
    open = openRegularFile(file, Infinity);
  } catch {
    // An agent may create it only after its first hook.
    return { position: known ?? { file, offset: 0 } };
  }
  const { descriptor, size } = open;
  const readAt = (offset: number, length: number): Buffer => {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, length, offset));
  };
  try {
    const start = Math.min(known?.offset ?? size, size);
    const first = readAt(start, Math.min(size - start, TAIL_END_BYTES));
    const restStart = Math.max(start + first.length, size - TAIL_END_BYTES);
    const read = Buffer.concat([first, readAt(restStart, size - restStart)]);
    const wholeLines = read.lastIndexOf(NEWLINE) + 1;
    const offset = wholeLines > 0 ? size - (read.length - wholeLines) : start;
    const text = read.toString("utf8", 0, wholeLines);
    return {
      tail: { text, bytes: offset - start, hasShrunk: size < (known?.offset ?? 0) },
      position: { file, offset },
    };
  } finally {
    closeSync(descriptor);
  }
}
