import type { FileKinds, FileRequest } from "#core";

export const KIND: FileKinds = { missing: 0, file: 1, folder: 2, link: 3, special: 4, unknown: 5 };

/** Kind, size, modification time, change time and inode. */
export const NUMBERS_PER_STAT = 5;

export interface Entry {
  name: string;
  kind: number;
}

type Answer<T> = T | Promise<T>;

/** The core's questions about files. One path's failure is an Error in its place; nothing is thrown. */
export interface Files {
  stat(paths: string[]): Answer<Float64Array>;
  list(folders: string[]): Answer<(Entry[] | Error)[]>;
  resolve(paths: string[]): Answer<(string | Error)[]>;
  read(files: string[], maxBytes: number): Answer<(Uint8Array | Error)[]>;
}

/** In the forms that `FileRequest` describes. */
export async function answer(files: Files, request: FileRequest): Promise<unknown> {
  const paths = request.paths.split("\0");
  switch (request.operation) {
    case "stat":
      return files.stat(paths);
    case "list":
      return (await files.list(paths)).map((entries) =>
        entries instanceof Error ? entries : entries.map(({ kind, name }) => `${String(kind)}${name}`).join("\0"),
      );
    case "resolve":
      return files.resolve(paths);
    case "read":
      return files.read(paths, request.maxBytes);
  }
}
