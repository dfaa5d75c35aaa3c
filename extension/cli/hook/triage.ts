// The first step of a hook is in both WASM modules, and the small one loads in a third of the time.
import { wasm, type Wasm } from "../../host/wasm";

export type Triage = Pick<Wasm, "readHookEvent" | "answerHookWithoutLibrary">;

/** Most tool calls need no more, and most other events need the large module in the end. A wrong guess costs only time. */
export function triageFor(input: string): Triage {
  return /"tool_?name"/i.test(input) ? (require("#triage") as Triage) : wasm();
}
