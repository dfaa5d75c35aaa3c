import { setFlagsFromString } from "node:v8";
import type * as Binding from "#core";

export type Wasm = typeof Binding;

let current: Wasm | undefined;

/** Loaded on first use. Do not hold on to it: a trap replaces it. */
export function wasm(): Wasm {
  return (current ??= require("#core") as Wasm);
}

/** A trap leaves the instance's memory in an unknown state, so the next use gets a new instance. */
export function discardWasm(): void {
  current = undefined;
  Reflect.deleteProperty(require.cache, require.resolve("#core"));
}

/**
 * For a process that ends within seconds; call it before the first use. Left alone, V8 checks every function of the
 * module up front, and at exit waits for its optimisers for several times as long as the whole command took.
 */
export function preferQuickStart(): void {
  setFlagsFromString("--liftoff-only --no-opt --wasm-lazy-validation");
}
