// Installs the programs that tests run, before any test starts: a test cannot reach a registry.
import { codexCli, copilotCli, geminiCli } from "../../scripts/lib/agent-clis.mjs";
import { powershell, pythonWith, REQUIREMENTS } from "../../scripts/lib/test-tools.mjs";

export function setup() {
  powershell();
  // The workflow's jobs for Windows and macOS run only the tests of setting up.
  if (process.env.KNOWHOW_SETUP_TESTS_ONLY) return;
  for (const install of [copilotCli, codexCli, geminiCli]) install();
  for (const requirement of Object.values(REQUIREMENTS)) pythonWith(requirement);
}
