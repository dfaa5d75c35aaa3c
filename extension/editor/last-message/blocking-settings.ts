// The editor's own settings that keep Knowhow's hook from running.
import * as vscode from "vscode";

/** A setting that stops the hook while it has the value `when`. */
export interface BlockingSetting {
  key: string;
  when: boolean;
  /** The hook may run all the same, if the user or an administrator has seen to that. */
  hasExceptions: boolean;
  advice: string;
  /** What the user can do about it, if anything. */
  remedy?: "change-it" | "set-up";
}

const SETTINGS: BlockingSetting[] = [
  {
    key: "chat.useHooks",
    when: false,
    hasExceptions: false,
    advice: "Plain chat gets no skills, because the setting chat.useHooks is off, and that stops every hook.",
    remedy: "change-it",
  },
  {
    key: "chat.hooks.allowManagedOnly",
    when: true,
    hasExceptions: true,
    advice:
      "Plain chat gets no skills, because your organisation allows only the hooks that it manages. Ask an administrator to allow Knowhow's plugin. Until then, the model can load skills with its tools.",
  },
  {
    key: "chat.plugins.enabled",
    when: false,
    hasExceptions: true,
    advice:
      "The setting chat.plugins.enabled is off, so the hook in Knowhow's plugin does not run. Turn it on. For the Copilot harness you can instead run “Set Up Copilot Hook”, which adds the hook to your own Copilot settings.",
    remedy: "set-up",
  },
];

/** The setting that stops the hook, if one does. */
export function blockingSetting(hasHookRun: boolean): BlockingSetting | undefined {
  const configuration = vscode.workspace.getConfiguration();
  return SETTINGS.find(
    ({ key, when, hasExceptions }) => configuration.get(key) === when && !(hasExceptions && hasHookRun),
  );
}
