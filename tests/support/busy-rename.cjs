// For `node --require`: refuses the first BUSY_RENAMES renames to each file, as Windows does while the file is open.
const fs = require("node:fs");

const { renameSync } = fs;
const attempts = new Map();

fs.renameSync = (from, to) => {
  attempts.set(to, (attempts.get(to) ?? 0) + 1);
  if (attempts.get(to) > Number(process.env.BUSY_RENAMES)) return renameSync(from, to);
  throw Object.assign(new Error("operation not permitted"), { code: "EPERM" });
};
