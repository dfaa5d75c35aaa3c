import type { Command } from "../command";

export const agentCommands: Command[] = [];
