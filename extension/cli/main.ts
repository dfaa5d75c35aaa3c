#!/usr/bin/env node
import { isHookCall } from "./hook/arguments";
import { runHook } from "./hook/main";
import type * as Commands from "./run-command";

// An agent starts the hook for every message and file, so the other commands are a bundle apart.
const args = process.argv.slice(2);
void (isHookCall(args) ? runHook(args) : (require("./commands.js") as typeof Commands).runCommand(args));
