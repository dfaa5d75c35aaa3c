// For `node --require`: kills its own process at the moment of saving a decision, or a file below .claude, that DIE_WHILE names.
const fs = require("node:fs");

const { openSync, writeFileSync, renameSync } = fs;
const isDecision = (file) => /[\\/](consent|approvals|\.claude)[\\/]/.test(String(file));
const die = () => process.kill(process.pid, "SIGKILL");
let descriptor;

fs.openSync = (file, flags, mode) => {
  const opened = openSync(file, flags, mode);
  if (isDecision(file) && flags === "wx") descriptor = opened;
  return opened;
};
fs.writeFileSync = (target, content, ...rest) => {
  if (target !== descriptor || process.env.DIE_WHILE !== "writing") return writeFileSync(target, content, ...rest);
  writeFileSync(target, content.slice(0, content.length / 2));
  die();
};
fs.renameSync = (from, to) => {
  if (isDecision(to) && process.env.DIE_WHILE === "renaming") die();
  renameSync(from, to);
};
