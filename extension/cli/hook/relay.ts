// Lets several entries carry one text, for an agent whose cap is on each entry. All get the same input. Whichever comes
// first does the work and leaves a file for each of the others, so they may run in any order, or all at once.
import type * as Crypto from "node:crypto";
import { lostParts, parts } from "../../host/hook/records";
import type { HookArguments, Part } from "./arguments";
import { checkDeadline } from "./failure";

/** A waiting entry tries the lock this often. That succeeds only if the entry that works has died. */
const LOCK_RETRY_MS = 500;
/** An agent has given up on an entry by then, so a part that is this old is for none that will come. */
const MAX_AGE_MS = 30_000;
const CIPHER = "aes-256-ctr";
const NONCE_BYTES = 16;

export class Relay {
  private readonly part: Part;
  /** What the names of this event's files start with. */
  private readonly name: string;
  private isWorking = false;

  constructor(
    private readonly input: string,
    { part, isProjectEntry }: HookArguments,
  ) {
    this.part = part;
    this.name = part.count > 1 ? checksum(input) + (isProjectEntry ? "-project" : "") : "";
  }

  /** This entry's output, if another has done the work. Otherwise the work is this entry's, which must then `finish`. */
  receive(): Uint8Array | undefined {
    if (this.part.count === 1) return undefined;
    for (;;) {
      const early = this.take();
      if (early) return early;
      checkDeadline();
      if (parts.lock(this.name)) break;
      // The first entry carries any text that there is, so it loads this while it has to wait.
      if (this.part.number === 1) loadCrypto();
      parts.waitFor(this.fileOf(this.part.number), LOCK_RETRY_MS);
    }
    // The last holder of the lock may have finished just now.
    const late = this.take();
    if (late) parts.unlock(this.name);
    this.isWorking = !late;
    // It will need this for the first part, and loading takes twice as long once V8's flags are set for the core.
    if (this.isWorking && this.part.number > 1) loadCrypto();
    return late;
  }

  /** Leaves the other entries their outputs. Returns this entry's own, and the names of the files that hold text. */
  send(outputs: string[]): { own: string; files: string[] } {
    const files: string[] = [];
    for (let number = 1; this.isWorking && number <= this.part.count; number++) {
      if (number === this.part.number) continue;
      const output = outputs[number - 1];
      parts.put(this.fileOf(number), output ? this.seal(output) : "");
      if (output) files.push(this.fileOf(number));
    }
    if (this.isWorking) parts.unlock(this.name);
    this.isWorking = false;
    return { own: outputs[this.part.number - 1] ?? "", files };
  }

  /** Spares the other entries the work if this one had nothing to send, or failed. */
  finish(): void {
    this.send([]);
    if (this.part.count > 1) removeOldParts();
  }

  private take(): Uint8Array | undefined {
    const file = this.fileOf(this.part.number);
    const writtenAt = parts.writtenAt(file);
    if (writtenAt === undefined) return undefined;
    const sealed = parts.read(file);
    parts.remove(file);
    if (!sealed || Date.now() - writtenAt > MAX_AGE_MS) return undefined;
    if (sealed.length === 0) return sealed;
    return this.cipher(sealed.subarray(0, NONCE_BYTES)).update(sealed.subarray(NONCE_BYTES));
  }

  /** A skill's arguments are words of the message. Only a process that has that message can read them in a part. */
  private seal(output: string): Uint8Array {
    const nonce = loadCrypto().randomBytes(NONCE_BYTES);
    return Buffer.concat([nonce, this.cipher(nonce).update(output)]);
  }

  /** In this mode, encrypting and decrypting are the same step. */
  private cipher(nonce: Uint8Array) {
    return loadCrypto().createCipheriv(CIPHER, loadCrypto().createHash("sha256").update(this.input).digest(), nonce);
  }

  private fileOf(number: number): string {
    return `${this.name}.${String(number)}`;
  }
}

/** Whether a part that `send` left was never printed. */
export function isLost(file: string): boolean {
  const isMarked = lostParts.writtenAt(file) !== undefined;
  if (isMarked) lostParts.remove(file);
  return isMarked || parts.writtenAt(file) !== undefined;
}

/** An old part may be another conversation's, which must still learn that its text was never printed. */
function removeOldParts(): void {
  for (const file of parts.olderThan(MAX_AGE_MS)) {
    if (parts.size(file) > 0) lostParts.write(file, "");
    parts.remove(file);
  }
}

/** Loading this takes a tenth of an entry's time, and most entries have nothing to carry. */
function loadCrypto(): typeof Crypto {
  return require("node:crypto") as typeof Crypto;
}

/** FNV-1a, and the length. */
function checksum(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return `${(hash >>> 0).toString(16)}-${String(text.length)}`;
}
