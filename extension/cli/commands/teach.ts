import { readFileSync } from "node:fs";
import type { Lesson, PhraseReport } from "#core";
import { causeOf } from "../../host/disk";
import { applyRewrite } from "../../host/rewrite";
import { saveTeaching, works } from "../../host/teach";
import { counted, oneLine } from "../../host/wording";
import { EXIT, Failure, granted, numberOption, type Command, type ExitCode, type Invocation } from "../command";
import { printDiff } from "../diff";
import { print, printJson, warn } from "../output";

const STDIN = 0;
const MAX_LIMIT = 1_000_000;
/** About as many skills as a model does well in one answer, and as fit in the output that agents keep of a command. */
const SKILLS_AT_A_TIME = 25;
const MAX_SHOWN_PHRASE_LENGTH = 80;

const HOW_TO_SAVE = "To save the answer, write it to a file and run: knowhow teach --from FILE";

const teach: Command = {
  usage: "teach NAME PHRASE... | --suggest [NAME] | --from FILE",
  summary: "Give a skill the phrases that people type when they want it",
  details:
    "A message that holds such a phrase gets the skill. The phrases go in the skill's own file, under metadata, " +
    "or in knowhow.json if that file is not yours to edit. Put quotes around each phrase.",
  operands: [0, Infinity],
  options: {
    suggest: {
      type: "boolean",
      help: "Print a request for a model: phrases for NAME, or for each skill that has none",
    },
    limit: { type: "string", value: "COUNT", help: "With --suggest, ask for only so many skills" },
    from: { type: "string", value: "FILE", help: 'Save an answer, {"NAME": ["phrase"]}; - reads standard input' },
    config: { type: "boolean", help: "Save in knowhow.json, and leave the skills' files alone" },
    "dry-run": { type: "boolean", help: "Show the changes and make none" },
  },
  examples: ['teach deploy "ship it" "push to prod"', "teach --suggest --limit 25", "teach --from answer.json"],
  async run(invocation) {
    const { operands, options } = invocation;
    const [skill, ...phrases] = operands;
    if (typeof options.from === "string") {
      if (!options.suggest && skill === undefined) return saveAnswer(invocation, options.from);
    } else if (options.suggest) {
      if (phrases.length === 0) return printRequest(invocation, skill);
    } else if (skill !== undefined && phrases.length > 0) {
      return savePhrases(invocation, { skill, phrases });
    }
    throw new Failure(`Usage: knowhow ${teach.usage}`, EXIT.misuse);
  },
};

export const teachCommands: Command[] = [teach];

async function savePhrases(invocation: Invocation, lesson: Lesson): Promise<ExitCode> {
  const reports = await save(invocation, [lesson]);
  if (!invocation.json) print(...reports.filter(works).map((report) => describeSuccess(report, invocation)));
  if (reports.every(works)) return EXIT.success;
  const mayBeUnquoted = lesson.phrases.length > 1 && lesson.phrases.every((phrase) => !phrase.includes(" "));
  if (mayBeUnquoted && reports.some(({ uri }) => uri))
    warn("Each word was taken as a phrase. Put quotes around a longer one.");
  return EXIT.findings;
}

/** A model's answer usually has a few phrases that cannot be used, so only an answer with no good one fails. */
async function saveAnswer(invocation: Invocation, file: string): Promise<ExitCode> {
  const answer = readAnswer(file);
  const lessons = await invocation.knowhow.run((core) => core.readSuggestions(answer));
  if ("Err" in lessons) throw new Failure(lessons.Err, EXIT.misuse);
  const reports = await save(invocation, lessons.Ok);
  if (!invocation.json) {
    const added = reports.filter(({ status }) => status === "new");
    const skills = counted(new Set(added.map(({ uri }) => uri)).size, "skill");
    const files = counted(new Set(added.map(({ path }) => path)).size, "file");
    const verb = invocation.options["dry-run"] ? "Would teach" : "Taught";
    print(added.length > 0 ? `${verb} ${skills} ${counted(added.length, "phrase")}, in ${files}.` : "No new phrase.");
  }
  return reports.some(works) ? EXIT.success : EXIT.findings;
}

function readAnswer(file: string): Buffer {
  try {
    return readFileSync(file === "-" ? STDIN : file);
  } catch (error) {
    throw new Failure(`${file} cannot be read: ${causeOf(error)}.`, EXIT.misuse);
  }
}

/** Saves the lessons, or shows how it would, and reports each phrase that does not work. */
async function save({ knowhow, options, json }: Invocation, lessons: Lesson[]): Promise<PhraseReport[]> {
  const plan = granted(await knowhow.run((core) => core.planTeaching({ lessons, inConfig: options.config === true })));
  const reports = options["dry-run"] ? plan.phrases : await saveTeaching(knowhow, plan, applyRewrite);
  if (json) {
    printJson({ phrases: reports });
  } else {
    if (options["dry-run"]) plan.rewrites.forEach(printDiff);
    new Set(reports.filter((report) => !works(report)).map(describeFailure)).forEach((line) => {
      warn(line);
    });
  }
  return reports;
}

function describeSuccess({ name, phrase, status, note, path }: PhraseReport, { options }: Invocation): string {
  if (status === "known") return oneLine(`"${phrase}" already gets ${name}.`);
  const done = options["dry-run"] ? `would get ${name}` : `now gets ${name} (saved in ${path ?? ""})`;
  return oneLine(`"${phrase}" ${done}. ${note ?? ""}`);
}

/** A fault of the skill is the same line for each of its phrases, and so is printed once. */
function describeFailure({ name, uri, phrase, status, note = "" }: PhraseReport): string {
  if (!uri) return note;
  const outcome = status === "refused" ? "was not saved for" : "is saved, but does not work for";
  return `"${oneLine(phrase, MAX_SHOWN_PHRASE_LENGTH)}" ${outcome} ${name}. ${note}`;
}

async function printRequest(invocation: Invocation, skill: string | undefined): Promise<ExitCode> {
  const limit = numberOption(invocation, "limit", MAX_LIMIT);
  const requests = granted(await invocation.knowhow.run((core) => core.suggestRequests(skill, limit)));
  const [request] = requests;
  const count = request?.skills.length ?? 0;
  const remaining = requests.flatMap(({ skills }) => skills).length - count;
  const text = request ? [request.text, HOW_TO_SAVE, ...howToGoOn(count, remaining)].join("\n") : "";
  if (invocation.json) printJson({ text, skills: request?.skills ?? [], remaining });
  else print(text || "No skill is without triggers. For more of them, run: knowhow teach --suggest NAME");
  return EXIT.success;
}

function howToGoOn(count: number, remaining: number): string[] {
  const next = (limit: number) => `knowhow teach --suggest --limit ${String(limit)}`;
  if (remaining > 0) return [`Then go on with the other ${counted(remaining, "skill")} by running: ${next(count)}`];
  if (count <= SKILLS_AT_A_TIME) return [];
  return [
    `You can answer and save in parts. This prints the next skills that have no triggers: ${next(SKILLS_AT_A_TIME)}`,
  ];
}
