import type { Command } from "../command";
import { check } from "./check";
import { serverCommands } from "./servers";
import { agentCommands } from "./agents";
import { approvalCommands } from "./approval";
import { evaluate } from "./eval";
import { teachCommands } from "./teach";
import { initCommands } from "./init";
import { statusCommands } from "./status";
import { list } from "./list";
import { load } from "./load";
import { newSkill } from "./new";
import { switchCommands } from "./switches";
import { prompt } from "./prompt";
import { why } from "./why";

/** In the order of the help. */
export const commands: Command[] = [
  ...initCommands,
  ...statusCommands,
  list,
  load,
  prompt,
  why,
  ...teachCommands,
  newSkill,
  ...switchCommands,
  check,
  evaluate,
  ...agentCommands,
  ...serverCommands,
  ...approvalCommands,
];
