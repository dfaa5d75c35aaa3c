// The one way to write a file: whole, or not at all and with the true cause.
// The usual libraries (`atomically`, `write-file-atomic`) take a short write for a whole one, so a nearly full disk
// cuts the file. `writeFileSync` goes on until all is written or the system gives an error.
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  type Stats,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { causeOf } from "./disk";
import { draftPath, removeAbandonedDrafts } from "./drafts";
import { pause } from "./pause";

export type Content = string | Uint8Array;

export interface WriteOptions {
  /** The file is in one of Knowhow's own folders, and is created for the user's eyes only. */
  isPrivate?: boolean;
}

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;
const ORDINARY_FILE = 0o666;
const PERMISSION_BITS = 0o7777;
const WRITABLE_BY_OWNER = 0o200;

/** Windows refuses a rename with one of these while a reader, an indexer or a virus scanner has either file open. */
const IN_USE = ["EPERM", "EACCES", "EBUSY"];
const RENAME_WAITS_MS = [10, 20, 40, 80, 160, 320, 640];

/** The system does not let this process give a draft the owner or mode of the file that it would replace. */
class CannotCopyOwnerOrMode extends Error {}

/**
 * Writes a file of the user's, and creates its folder if need be. Symbolic links, hard links, the mode and the owner
 * are kept. If this throws, the file is as it was.
 */
export function writeWholeFile(path: string, content: Content, { isPrivate = false }: WriteOptions = {}): void {
  const file = followLinks(path);
  const old = statSync(file, { throwIfNoEntry: false });
  if (old) checkWritable(file);
  else makeFolder(dirname(file));
  removeAbandonedDrafts(file, isPrivate);

  // A new file under the same name would leave the other hard links with the old content.
  if (old && old.nlink > 1) return overwriteInPlace(file, content);
  try {
    replaceWithDraft(file, (draft) => {
      useAndClose(openSync(draft, "wx", old || isPrivate ? PRIVATE_FILE : ORDINARY_FILE), (descriptor) => {
        if (old) copyOwnerAndMode(old, descriptor);
        writeFileSync(descriptor, content);
        fsyncSync(descriptor);
      });
    });
  } catch (error) {
    if (!(error instanceof CannotCopyOwnerOrMode)) throw error;
    overwriteInPlace(file, content);
  }
}

/** Writes a file that can be made again. It is whole too, but this does not wait for the disk or look at the old file. */
export function writeCacheFile(file: string, content: Content): void {
  makeFolder(dirname(file), PRIVATE_FOLDER);
  replaceWithDraft(file, (draft) => writeFileSync(draft, content, { flag: "wx", mode: PRIVATE_FILE }));
}

/** Throws if the file must not be changed. Renaming over it, or deleting it, would get around its being read-only. */
export function checkWritable(file: string): void {
  const stats = statSync(file);
  if (!stats.isFile()) throw new Error("it is not a regular file");
  if (!(stats.mode & WRITABLE_BY_OWNER)) throw new Error("it is read-only");
  accessSync(file, constants.W_OK);
}

/** Creates a folder and those above it. Node's `recursive` reports a read-only disk as "no such file or directory". */
export function makeFolder(folder: string, mode?: number): void {
  if (existsSync(folder)) return;
  if (dirname(folder) !== folder) makeFolder(dirname(folder), mode);
  try {
    mkdirSync(folder, { mode });
  } catch (error) {
    // Another process may have been quicker.
    if (!existsSync(folder)) throw error;
  }
}

/** The file that a write to `path` reaches, even through a link whose target does not exist yet. */
export function followLinks(path: string): string {
  // This throws on a loop of links.
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return followLinks(resolve(realpathSync.native(dirname(path)), readlinkSync(path)));
}

function replaceWithDraft(file: string, write: (draft: string) => void): void {
  const draft = draftPath(file);
  try {
    write(draft);
    renamePatiently(draft, file);
  } catch (error) {
    discard(draft);
    throw error;
  }
}

function copyOwnerAndMode(old: Stats, descriptor: number): void {
  const { uid, gid } = fstatSync(descriptor);
  try {
    if (uid !== old.uid || gid !== old.gid) fchownSync(descriptor, old.uid, old.gid);
    fchmodSync(descriptor, old.mode & PERMISSION_BITS);
  } catch {
    throw new CannotCopyOwnerOrMode();
  }
}

function renamePatiently(from: string, to: string): void {
  for (const wait of RENAME_WAITS_MS) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (!IN_USE.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
      pause(wait);
    }
  }
  renameSync(from, to);
}

/** This takes more than one step, so a backup stays beside the file until it is done. Nothing else removes that. */
function overwriteInPlace(file: string, content: Content): void {
  const old = readFileSync(file);
  const backup = `${draftPath(file)}.backup`;
  try {
    useAndClose(openSync(backup, "wx", PRIVATE_FILE), (descriptor) => {
      writeFileSync(descriptor, old);
      fsyncSync(descriptor);
    });
  } catch (error) {
    discard(backup);
    throw error;
  }
  try {
    overwrite(file, content);
  } catch (error) {
    try {
      if (!readFileSync(file).equals(old)) overwrite(file, old);
    } catch {
      throw new Error(`${causeOf(error)}, and it may be damaged. Its earlier content is in ${backup}`);
    }
    discard(backup);
    throw error;
  }
  discard(backup);
}

/** Cuts the file to size last, so that it keeps the space that its old content needs. */
function overwrite(file: string, content: Content): void {
  useAndClose(openSync(file, "r+"), (descriptor) => {
    writeFileSync(descriptor, content);
    ftruncateSync(descriptor, Buffer.byteLength(content));
    fsyncSync(descriptor);
  });
}

export function useAndClose(descriptor: number, use: (descriptor: number) => void): void {
  try {
    use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function discard(temporaryFile: string): void {
  try {
    unlinkSync(temporaryFile);
  } catch {
    // What the user needs to hear is how the write itself went.
  }
}
