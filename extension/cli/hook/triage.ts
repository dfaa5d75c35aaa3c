// The first step of a hook is in both WASM modules, and the small one loads in a third of the time.
import type * as Binding from "#triage";
import { wasm } from "../../host/wasm";

export type Triage = Pick<typeof Binding, "readHookEvent" | "answerHookWithoutLibrary">;

/** A message always needs the large module in the end, and most other events do not. A wrong guess costs only time. */
export function triageFor(input: string): Triage {
  return input.includes('"prompt"') ? wasm() : (require("#triage") as Triage);
}
