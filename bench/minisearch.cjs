// The obvious way to do Knowhow's job in JavaScript: `node minisearch.cjs ROOT MESSAGE CACHE_FILE`.
const fs = require("node:fs");
const path = require("node:path");
const MiniSearch = require("minisearch");

const [root, message, cacheFile] = process.argv.slice(2);
const options = { fields: ["name", "description", "body"] };
const files = fs.readdirSync(root).map((name) => path.join(root, name, "SKILL.md"));
const stamp = files.map((file) => fs.statSync(file).mtimeMs).join();
const cached = fs.existsSync(cacheFile) && JSON.parse(fs.readFileSync(cacheFile, "utf8"));

function document(file, id) {
  const text = fs.readFileSync(file, "utf8");
  try {
    const { data, content } = require("gray-matter")(text);
    return { id, name: data.name, description: data.description, body: content };
  } catch {
    return { id, body: text };
  }
}

function build() {
  const index = new MiniSearch(options);
  index.addAll(files.map(document));
  fs.writeFileSync(cacheFile, JSON.stringify({ stamp, index }));
  return index;
}

const [best] = (cached.stamp === stamp ? MiniSearch.loadJS(cached.index, options) : build()).search(message);
fs.writeSync(1, fs.readFileSync(files[best.id]));
