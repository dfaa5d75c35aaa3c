// What a server is started with: its environment, its paths and its variables.
import { symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { MockServer, mockSkill, serving } from "../support/mcp/servers";
import { User } from "../support/mcp/user";
import { scratchFolder, writeFiles } from "../support/scratch";

const tidy = mockSkill("tidy", "Tidy a changelog", "Sort by date.\n");
const echoing = (...echoes: string[]) => new MockServer({ ...serving(tidy), echoes });

test("a server inherits proxies and certificates, and no secret that its definition does not name", async () => {
  const server = echoing("HTTPS_PROXY", "http_proxy", "NO_PROXY", "all_proxy", "SSL_CERT_FILE", "GITHUB_TOKEN");
  const user = new User({ team: { ...server.stdio, env: { ALL_PROXY: "own" } } });
  Object.assign(user.env, {
    HTTPS_PROXY: "http://me:p@ss/word@127.0.0.1:1",
    http_proxy: "me:password@127.0.0.1:1",
    NO_PROXY: "localhost",
    all_proxy: "inherited",
    SSL_CERT_FILE: "/certs/me@work.pem",
    GITHUB_TOKEN: "exported",
  });
  await user.output("servers", "allow", "team");
  expect(server.requests("env ")).toEqual([
    "env HTTPS_PROXY=http://127.0.0.1:1",
    "env http_proxy=127.0.0.1:1",
    "env NO_PROXY=localhost",
    "env all_proxy=undefined",
    "env SSL_CERT_FILE=/certs/me@work.pem",
    "env GITHUB_TOKEN=undefined",
  ]);

  server.follow({ faults: { "*": "crash" } });
  expect(await user.output("servers")).toContain('add "HTTPS_PROXY": "${env:HTTPS_PROXY}" to its "env".');
});

test("PATH adds to the user's, or to that of the envFile", async () => {
  const [plain, filed] = [echoing("PATH"), echoing("PATH")];
  const env = { PATH: "/added" };
  const servers = { plain: { ...plain.stdio, env }, filed: { ...filed.stdio, env, envFile: ".env" } };
  await User.allowing(servers, { ".env": "PATH=/filed\n" });
  expect(plain.requests("env ")).toEqual([`env PATH=${process.env.PATH}:/added`]);
  expect(filed.requests("env ")).toEqual(["env PATH=/filed:/added"]);
});

test("old consent starts a server as it always did, until the user allows it again", async () => {
  const [withPath, withTilde] = [echoing("PATH"), echoing().stdio];
  const user = await User.allowing({
    path: { ...withPath.stdio, env: { PATH: "/only" } },
    tilde: { command: "~/node", args: ["~/server.mjs", ...withTilde.args.slice(1)] },
  });
  symlinkSync(withTilde.command, path.join(user.home, "node"));
  symlinkSync(withTilde.args[0], path.join(user.home, "server.mjs"));
  user.backdateConsent();
  expect(await user.servers()).toMatchObject([
    { state: "ready" },
    { state: "failed", detail: expect.stringMatching(/~\/node cannot be started.* Allow it again/) },
  ]);
  expect(withPath.requests("env ").at(-1)).toBe("env PATH=/only");
  expect(await user.output("servers", "allow", "tilde")).toContain("tilde · ready");
});

test("${workspaceFolder:NAME} is filled in, and consent does not pass to another folder of that name", async () => {
  const server = echoing("FROM");
  const user = new User({ team: { ...server.stdio, envFile: "${workspaceFolder:api}/.env" } });
  const [first, second] = ["first", "second"].map((from) =>
    path.join(scratchFolder({ "api/.env": `FROM=${from}` }), "api"),
  );
  expect(await user.output("servers", "allow", "team")).toContain("no folder of that name is open");
  expect(await user.output("servers", "-C", user.folder, "-C", first)).toContain("not allowed yet");
  expect(await user.output("servers", "allow", "team", "-C", user.folder, "-C", first)).toContain(`:api} is ${first}`);
  expect(await user.output("servers", "-C", user.folder, "-C", second)).toContain("not allowed yet");
  expect(server.requests("env ")).toEqual(["env FROM=first"]);
});

test("a bare $NAME stays text, and the user is told how to write it", async () => {
  const advice = "$TOKEN is passed on as text. For the variable's value, write ${env:TOKEN} or ${TOKEN}.";
  const { url } = await new MockServer({ ...serving(tidy), token: "exported" }).http();
  const server = echoing("KEY");
  const { command, args } = echoing().stdio;
  const user = new User({
    web: { url, headers: { Authorization: "Bearer $TOKEN" } },
    env: { ...server.stdio, env: { KEY: "$TOKEN" } },
    script: { command: "sh", args: ["-c", 'cd $HOME; exec "$@"', "sh", command, ...args], env: { PASS: "pa$WORD" } },
  });
  user.env.TOKEN = "exported";
  for (const label of ["web", "env", "script"]) await user.output("servers", "allow", label);
  expect(await user.servers()).toMatchObject([
    { state: "failed", detail: expect.stringContaining(advice) },
    { state: "ready", warnings: [advice] },
    { state: "ready", warnings: [] },
  ]);
  expect(server.requests("env ").at(-1)).toBe("env KEY=$TOKEN");
});

test("an envFile's values arrive as they were typed", async () => {
  const server = echoing("B", "C", "D");
  const user = new User({ team: { ...server.stdio, envFile: ".env" } });
  writeFiles(user.folder, { ".env": "B=a#b\nC=\"a#b\"\nD='data\\new'\n" });
  await user.output("servers", "allow", "team");
  expect(server.requests("env ")).toEqual(["env B=a#b", "env C=a#b", "env D=data\\new"]);
});
