import type { Command } from "../command";

export const serverCommands: Command[] = [];
