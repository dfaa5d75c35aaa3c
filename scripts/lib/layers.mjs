// Checks that imports point one way: between the crates, and between the files of each crate.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { fail, ROOT } from "./process.mjs";

/** A crate may use only the crates of earlier layers. */
const LAYERS = [
  ["base", "rank"],
  ["skill"],
  ["sources"],
  ["core"],
  ["agents", "authoring"],
  ["js"],
  ["wasm", "triage"],
];

const faults = [];
for (const [level, layer] of LAYERS.entries()) {
  for (const crate of layer) {
    const folder = path.join(ROOT, "crates", `knowhow-${crate}`);
    const manifest = readFileSync(path.join(folder, "Cargo.toml"), "utf8");
    for (const [, used] of manifest.matchAll(/^knowhow-(\w+)/gm)) {
      if (!LAYERS.slice(0, level).flat().includes(used)) faults.push(`knowhow-${crate} must not use knowhow-${used}.`);
    }
    faults.push(...circlesIn(path.join(folder, "src")).map((circle) => `knowhow-${crate} has a circle: ${circle}`));
  }
}
if (faults.length > 0) fail(faults.join("\n"));

function circlesIn(source) {
  const files = readdirSync(source, { recursive: true }).filter((file) => /(?<!tests.*)\.rs$/.test(file));
  const circles = [];
  const visited = new Set();
  const visit = (file, trail) => {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(" -> "));
    if (visited.has(file)) return;
    visited.add(file);
    for (const imported of importsOf(source, file)) visit(imported, [...trail, file]);
  };
  for (const file of files) visit(file, []);
  return circles;
}

/** The other files of its crate that a file names by a `crate::`, `super::` or `self::` path. */
function importsOf(source, file) {
  const [code] = readFileSync(path.join(source, file), "utf8")
    .replace(/\/\/.*/g, "")
    .split("#[cfg(test)]\nmod tests {");
  const own = file
    .replace(/(^lib|[\\/]mod)?\.rs$/, "")
    .split(path.sep)
    .filter(Boolean);
  const imports = new Set();
  for (const [, head, group = ""] of code.matchAll(/\b((?:crate|super|self)(?:::\w+)*)(?:::\{([^;]*)\}|(?<=::\w+))/g)) {
    for (const item of group.split(",")) {
      let module = own;
      for (const part of [...head.split("::"), ...item.trim().split("::")]) {
        if (part === "crate") module = [];
        else if (part === "super") module = module.slice(0, -1);
        else if (fileOf(source, [...module, part])) module = [...module, part];
        else if (part !== "self") break;
      }
      imports.add(fileOf(source, module) ?? "lib.rs");
    }
  }
  imports.delete(file);
  return imports;
}

function fileOf(source, module) {
  const candidates = [`${path.join(...module)}.rs`, path.join(...module, "mod.rs")];
  // The names of types are not those of modules, even on a disk that ignores case.
  return /^[a-z]/.test(module.at(-1) ?? "")
    ? candidates.find((file) => existsSync(path.join(source, file)))
    : undefined;
}
