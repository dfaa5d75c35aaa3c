import { resolve } from "node:path";
import type { Place } from "#core";
import { createSkillFile } from "../../host/rewrite";
import { oneLine } from "../../host/wording";
import { EXIT, Failure, granted, type Command, type Invocation } from "../command";
import { print, printJson } from "../output";

export const newSkill: Command = {
  usage: "new NAME [DESCRIPTION] [--personal | --root DIR]",
  summary: "Create a skill",
  details:
    "DESCRIPTION says what the skill does and when to use it; messages are matched against those words. The skill " +
    "goes in the workspace's root that has the most skills, or else in .claude/skills.",
  operands: [1, 2],
  options: {
    description: { type: "string", short: "d", value: "TEXT", help: "Another way to give the description" },
    personal: { type: "boolean", help: "Keep it in your home folder, for all your workspaces" },
    root: { type: "string", value: "DIR", help: "Keep it in this root, such as .agents/skills" },
  },
  examples: ['new release-notes "Write release notes from the Git log"', "new my-style --personal"],
  async run(invocation) {
    const { knowhow, operands, options, json } = invocation;
    const [name = "", given = options.description as string | undefined] = operands;
    const place = placeOf(invocation, await knowhow.run((core) => core.skillPlaces()));
    const description = given ?? `Use for ${name.replaceAll("-", " ")}.`;
    const draft = granted(
      await knowhow.runUnrefreshed((core) => core.draftSkill({ root: place.location, name, description })),
    );
    const path = `${place.label}/${name.trim()}/SKILL.md`;
    const cause = createSkillFile(draft);
    if (cause) throw new Failure(`${path} was not created: ${cause}.`, EXIT.findings);

    const toWrite = given === undefined ? "a description of when to use it, and its instructions" : "its instructions";
    if (json) printJson({ name: name.trim(), path, location: draft.location });
    else print(oneLine(`Created ${path}`), `Open it and write ${toWrite}. It counts from the next message on.`);
    return EXIT.success;
  },
};

function placeOf({ options }: Invocation, places: Place[]): Place {
  const root = options.root as string | undefined;
  const isAskedFor = ({ label, location, personal }: Place): boolean =>
    root === undefined
      ? personal === (options.personal === true)
      : resolve(location) === resolve(root) || resolve(label) === resolve(root);
  const place = places.find(isAskedFor);
  if (place) return place;
  const roots = places.map(({ label }) => label).join(", ");
  throw new Failure(`${root ?? "That"} is not a root that is in use. Choose from: ${roots}.`, EXIT.misuse);
}
