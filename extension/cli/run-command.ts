// Runs any command but the hook.
import { version } from "../../package.json";
import { preferQuickStart } from "../host/wasm";
import { EXIT, Failure, type ExitCode } from "./command";
import { print, warn } from "./output";
import { checkOperands, help, parse } from "./parse";
import { openWorkspace, workspaceFolders } from "./workspace";

export async function runCommand(args: string[]): Promise<void> {
  try {
    process.exitCode = await run(args);
  } catch (error) {
    warn(error instanceof Failure ? error.message : `Internal error: ${String(error)}`);
    process.exitCode = error instanceof Failure ? error.exitCode : EXIT.findings;
  }
}

async function run(args: string[]): Promise<ExitCode> {
  const { command, operands, options } = parse(args);
  if (options.version) {
    print(version);
    return EXIT.success;
  }
  if (options.help || !command) {
    print(help(command));
    return options.help ? EXIT.success : EXIT.misuse;
  }
  checkOperands(command, operands);
  if (!command.isLongLived) preferQuickStart();
  const folders = workspaceFolders((options.directory ?? []) as string[]);
  const knowhow = openWorkspace(folders);
  const invocation = { knowhow, folders, operands, options, json: options.json === true };
  let exitCode: ExitCode;
  try {
    exitCode = await command.run(invocation);
  } finally {
    // Without a cache the next run is slower, and no worse than that.
    await knowhow.save();
  }
  // A short command has written all of its output by now, and Node would only go on to free memory.
  return command.isLongLived ? exitCode : process.exit(exitCode);
}
