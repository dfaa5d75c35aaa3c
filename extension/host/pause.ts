const neverSet = new Int32Array(new SharedArrayBuffer(4));

/** Blocks this thread, for code that cannot await. */
export function pause(milliseconds: number): void {
  Atomics.wait(neverSet, 0, 0, milliseconds);
}
