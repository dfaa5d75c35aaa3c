import { oneLine } from "../host/wording";
import { commandUri, toUri } from "./locations";

/** Text that Markdown shows as it is: with every mark escaped, it can form no link, image, HTML or bare URL. */
export function plain(text: string, maxLength?: number): string {
  return oneLine(text, maxLength).replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

/** A link that opens the file at `location`; just the text if there is none. */
export function link(text: string, location: string | undefined): string {
  return location ? `[${plain(text)}](${toUri(location).toString()})` : plain(text);
}

/** A link that runs a command, which the Markdown must be trusted to run. */
export function commandLink(text: string, command: string, argument: string): string {
  return `[${plain(text)}](${commandUri(command, argument)})`;
}
