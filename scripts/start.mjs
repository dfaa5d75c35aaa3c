// `npm start`: builds everything and shows it at work on examples/.
import { buildOptions, buildVsix, VSIX } from "./lib/build.mjs";
import { run } from "./lib/process.mjs";

await buildVsix(buildOptions());
show("list");
show("prompt", "Write the release notes for version 2.4");
console.log(`
To use it in VS Code, install the extension and type "@knowhow /skills" in the chat:

  code --install-extension "${VSIX}"

Or try it in a scratch profile: npm run editor`);

function show(...command) {
  const args = ["dist/cli.js", "-C", "examples", ...command];
  console.log(`\n$ node ${args.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg)).join(" ")}\n`);
  run(process.execPath, args);
}
