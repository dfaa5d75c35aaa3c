// GitHub Actions turns lines of this form into notes on a pull request's files.
import { isAbsolute, relative, sep } from "node:path";
import type { Severity } from "#core";
import { oneLine } from "../host/wording";
import { EXIT, Failure, type Invocation, type Option } from "./command";
import { unknownWord } from "./mistakes";

export interface Annotation {
  severity: Severity;
  /** The absolute path. */
  location: string;
  /** The path to give if the file is not in the checkout. */
  path: string;
  line: number;
  title: string;
  message: string;
}

export const formatOption: Option = {
  type: "string",
  value: "FORMAT",
  help: "text (the default), json, or github for annotations in GitHub Actions",
};

export function formatOf({ options, json }: Invocation): "text" | "json" | "github" {
  const format = String(options.format ?? (json ? "json" : "text"));
  if (format === "text" || format === "json" || format === "github") return format;
  throw new Failure(unknownWord("format", format, ["text", "json", "github"]), EXIT.misuse);
}

export function annotationLine({ severity, location, path, line, title, message }: Annotation): string {
  const inCheckout = relative(process.env.GITHUB_WORKSPACE ?? process.cwd(), location);
  const file = inCheckout.startsWith(`..${sep}`) || isAbsolute(inCheckout) ? path : inCheckout.replaceAll(sep, "/");
  const property = (text: string): string => oneLine(text).replace(/[%:,]/g, encodeURIComponent);
  const properties = `file=${property(file)},line=${String(line)},title=${property(title)}`;
  return `::${severity === "note" ? "notice" : severity} ${properties}::${oneLine(message).replaceAll("%", "%25")}`;
}
