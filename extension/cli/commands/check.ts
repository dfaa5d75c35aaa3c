import type { Command } from "../command";

export const checkCommands: Command[] = [];
