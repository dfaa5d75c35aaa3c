import type { Command } from "../command";
import { usage } from "./usage";

export const statusCommands: Command[] = [usage];
