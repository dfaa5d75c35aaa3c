#!/usr/bin/env node
import { isHookCall } from "./hook/arguments";

// An agent starts the hook for every message and file, so the hook loads none of the other commands.
const args = process.argv.slice(2);
if (isHookCall(args)) void import("./hook/main").then(({ runHook }) => runHook(args));
else void import("./run-command").then(({ runCommand }) => runCommand(args));
