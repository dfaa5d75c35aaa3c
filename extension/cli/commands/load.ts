import { EXIT, granted, type Command } from "../command";
import { printExactly } from "../output";
import { onSlow } from "./servers";

export const load: Command = {
  usage: "load NAME|URI [ARG...]",
  summary: "Print a skill's body, or the file that the URI names",
  operands: [1, Infinity],
  async run({ knowhow, operands: [target, ...words] }) {
    printExactly(granted(await knowhow.servers.run((core) => core.load({ target, arguments: words }), { onSlow })));
    return EXIT.success;
  },
};
