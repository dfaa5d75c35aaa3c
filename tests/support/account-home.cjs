// For `node --require`: makes ACCOUNT_HOME the account's home folder, so that a test without HOME spares the real one.
const os = require("node:os");

const homedir = process.env.ACCOUNT_HOME;
os.userInfo = () => {
  if (!homedir) throw new Error("The system has no record of this account.");
  return { homedir };
};
