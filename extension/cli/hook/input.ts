import { withoutLoneSurrogates } from "../../host/json";

/** A host writes its input at once, so after this long without more, it has only failed to close the pipe. */
const SILENCE_MS = 2000;

export function readInput(): Promise<string> {
  const { stdin } = process;
  const chunks: Buffer[] = [];
  return new Promise((resolve, reject) => {
    const finish = (): void => {
      clearTimeout(silence);
      stdin.destroy();
      resolve(withoutLoneSurrogates(Buffer.concat(chunks).toString()));
    };
    // On a busy machine the timer can be due with input waiting, which is read before an immediate runs.
    const silence = setTimeout(() => {
      const seen = chunks.length;
      setImmediate(() => chunks.length === seen && finish());
    }, SILENCE_MS);
    stdin.on("end", finish).on("error", reject);
    stdin.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      silence.refresh();
    });
  });
}
