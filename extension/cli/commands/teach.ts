import type { Command } from "../command";

export const teachCommands: Command[] = [];
