// The commands that show a server's skill and approve it.
import type { Changes, Review, ReviewedFile } from "#core";
import { oneLine } from "../../host/wording";
import { EXIT, granted, type Command } from "../command";
import { print, printJson, quoted } from "../output";
import { onSlow } from "./servers";

const review: Command = {
  usage: "review URI",
  summary: "Show all of a server's skill, and what changed in it, so that it can be approved",
  operands: [1, 1],
  examples: ["review skill://team/tidy"],
  async run({ knowhow, operands: [uri = ""], json }) {
    const result = granted(await knowhow.servers.run((core) => core.review(uri), { onSlow }));
    if (json) printJson(result);
    else print(describe(result).join("\n\n"));
    return result.files.some(({ content }) => content.kind === "failed") ? EXIT.findings : EXIT.success;
  },
};

const approve: Command = {
  usage: "approve URI [--revoke]",
  summary: "Let the model have a server's skill that you have read, for as long as its content stays the same",
  operands: [1, 1],
  options: { revoke: { type: "boolean", help: "Take the approval back, in running conversations too" } },
  examples: ["approve skill://team/tidy", "approve skill://team/tidy --revoke"],
  async run({ knowhow, operands: [uri = ""], options, json }) {
    const summary = granted(
      await knowhow.servers.decide((core) => (options.revoke ? core.revoke(uri) : core.approve(uri)), { onSlow }),
    );
    if (json) printJson({ summary });
    else print(oneLine(summary));
    return EXIT.success;
  },
};

export const approvalCommands: Command[] = [review, approve];

/** The paragraphs of a review. What matters most comes last, where a terminal leaves it in sight. */
function describe({ uri, description, files, changes, status, warnings, effects, fingerprint }: Review): string[] {
  const verdict = [status, ...warnings.map((warning) => `Warning: ${warning}`)];
  if (fingerprint !== undefined) {
    verdict.push("If you approve it:", ...effects.map((effect) => `- ${effect}`));
    verdict.push(`To approve it: knowhow approve ${uri}`);
  }
  return [
    `Listed as\n${quoted(description)}`,
    ...files.map(describeFile),
    ...(changes ? describeChanges(changes) : []),
    verdict.join("\n"),
  ];
}

function describeFile({ path, content: { kind, text } }: ReviewedFile): string {
  return `File ${path}\n${kind === "text" ? quoted(text) : text}`;
}

function describeChanges({ heading, files }: Changes): string[] {
  const changes = files.map(({ path, summary, diff }) => `${path} ${summary}.${diff ? `\n${quoted(diff)}` : ""}`);
  return [`${heading}:`, ...changes];
}
