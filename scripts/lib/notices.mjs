// Writes the licences of the npm packages and Rust crates whose code is shipped in dist/.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fail, output, ROOT } from "./process.mjs";
import { rustEnvironment, WASM_TARGET } from "./toolchain.mjs";

const LICENCE_FILE = /^(licen[cs]e|copying|copyright|notice|unlicense)/i;

/** `inputs` are the paths of the files that were bundled. */
export function writeNotices(inputs) {
  // Many libraries share a text word for word, which is then given once.
  const users = new Map();
  for (const library of [...npmPackages(inputs), ...crates()]) {
    const title = `${library.name} ${library.version} (${library.license})`;
    for (const text of licenceTexts(library)) users.set(text, new Set(users.get(text)).add(title));
  }
  const sections = [...users].map(([text, titles]) => `${[...titles].join("\n")}\n\n${text}`);
  const notices = ["Knowhow includes these libraries, under these terms.", ...sections];
  writeFileSync(path.join(ROOT, "dist", "THIRD-PARTY-NOTICES.txt"), `${notices.join(`\n\n${"=".repeat(80)}\n`)}\n`);
}

function npmPackages(inputs) {
  const folders = new Set(inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  return [...folders].sort().map((relative) => {
    const folder = path.join(ROOT, relative);
    return { ...JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8")), folder };
  });
}

function crates() {
  const cargo = (...args) => output("cargo", args, { env: rustEnvironment() }) ?? fail(`Failed: cargo ${args[0]}`);
  const linked = cargo(
    "tree",
    "-p",
    "knowhow-wasm",
    "--target",
    WASM_TARGET,
    "-e",
    "normal,no-proc-macro",
    "--prefix=none",
  );
  const lines = new Set(linked.split("\n").map((line) => line.split(" ", 2).join(" ")));
  return JSON.parse(cargo("metadata", "--format-version=1", "--filter-platform", WASM_TARGET))
    .packages.filter(({ name, version, source }) => source && lines.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, folder: path.dirname(crate.manifest_path) }));
}

function licenceTexts({ folder, license, authors = [] }) {
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map((entry) => readFileSync(path.join(folder, entry.name), "utf8").replaceAll("\r\n", "\n").trim());
  if (texts.length > 0) return texts;
  return [[`Licensed under ${license}. The package holds no licence file.`, ...authors].join("\n")];
}
