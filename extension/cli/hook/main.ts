// `knowhow hook`. Its exit code can block the user's message, so that is 0 whatever goes wrong.
import { EXIT } from "../command";
import { printExactly } from "../output";
import { hostIn, parseHookArguments, type HookArguments } from "./arguments";
import { attributeFailures, logFailure } from "./failure";
import { readInput, unblockInput } from "./input";
import { Relay } from "./relay";

export async function runHook(args: string[]): Promise<never> {
  attributeFailures(hostIn(args));
  try {
    await run(parseHookArguments(args));
  } catch (error) {
    logFailure(error);
  }
  // All output is written by now, and Node would only go on to free memory.
  process.exit(EXIT.success);
}

async function run(call: HookArguments): Promise<void> {
  if (call.indexesOnly) return (await import("./indexing")).buildIndex(call.folders ?? []);
  // That takes time, which several entries would each pay. The one agent that has several always closes the pipe.
  if (call.part.count === 1) unblockInput();
  const input = readInput();
  const relay = new Relay(input, call);
  const carried = relay.receive();
  if (carried !== undefined) return printExactly(carried);
  try {
    // Only the one entry that does the work loads the core.
    await (await import("./respond")).respond(call, input, relay);
  } finally {
    relay.finish();
  }
}
