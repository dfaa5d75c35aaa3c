/** JavaScript writes half an emoji as an escape that no other JSON parser takes. */
export function withoutLoneSurrogates(json: string): string {
  const escapes = /(\\ud[89ab]..\\ud[c-f]..|\\\\)|\\ud[89a-f]../gi;
  return json.replace(escapes, (_, whole: string | undefined) => whole ?? "\\ufffd");
}
