import type { Command } from "../command";

export const initCommands: Command[] = [];
