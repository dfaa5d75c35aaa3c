// The Library Report in a real editor. The tests are the steps of one journey.
import { readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Editor } from "../support/editor";
import { Workbench } from "../support/editor/workbench";
import { scratchFolder } from "../support/scratch";
import { filler, skillText } from "../support/skills";
import { busyDays, writeUsage } from "../support/usage";

const MARKUP = "<img src=x onerror=alert(1)></td><button>Press</button>";
const RELEASE = "Write release notes from the merged pull requests, grouped by feature, fix and breaking change";
const DESCRIPTIONS: Record<string, string> = {
  "code-review": "Review a pull request for correctness, naming and missing tests",
  migrations: "Write a reversible database migration",
  "release-notes": RELEASE,
  "flaky-tests": "Find out why a test fails only sometimes",
  "api-design": "Design a REST endpoint with pagination and errors",
  invoices: "Extract totals from PDF invoices",
  accessibility: "Audit a page for keyboard and screen reader use",
  "incident-report": "Write a blameless report after an outage",
  translations: "Add a language to the storefront",
  "feature-flags": "Roll a feature out gradually, and remove its flag",
  "product-photos": "Resize product photos for the catalogue",
  "old-release-notes": RELEASE,
  markup: MARKUP,
};

let editor: Editor;
let bench: Workbench;
let folder: string;
let home: string;

const page = () => bench.webview();
const list = (name: string) => page().getByRole("region", { name });
const names = (name: string) => list(name).locator(".name").allInnerTexts();
const tile = (name: string) => page().locator(".tile", { hasText: name }).locator("strong").innerText();
const focused = () => page().locator(":focus").getAttribute("aria-label");
const config = () => JSON.parse(readFileSync(path.join(folder, "knowhow.json"), "utf8"));

beforeAll(async () => {
  const skills = Object.entries(DESCRIPTIONS).map(([name, description], position) => [
    `.claude/skills/${name}/SKILL.md`,
    skillText(name, JSON.stringify(description), filler(300 + ((position * 577 + 900) % 2400))),
  ]);
  folder = scratchFolder({ ...Object.fromEntries(skills), "knowhow.json": '{ "sendAll": false }' });
  home = scratchFolder({}, "home");
  editor = await Editor.start({ folders: [folder], home });
  bench = new Workbench(editor.page);
});
afterAll(() => editor?.stop());

test("without a record it says so, and shows sizes and overlaps", async () => {
  await editor.command("Knowhow: Show Library Report");
  await page().getByRole("heading", { name: "No use is recorded yet" }).waitFor();
  await expect.poll(async () => (await names("Overlaps")).sort()).toEqual(["old-release-notes", "release-notes"]);
  expect(await names("Tokens by skill")).toHaveLength(8);
  await editor.screenshot("report-empty");
});

test("messages to @knowhow and in plain chat appear while it is open", async () => {
  await editor.chat.send("@knowhow Extract the totals from this PDF invoice");
  await expect.poll(() => names("Tokens by skill")).toEqual(["invoices"]);
  await editor.chat.clear();
  await editor.chat.send("Resize the product photos for the catalogue");
  await expect.poll(() => tile("Messages")).toBe("2");
  expect((await names("Tokens by skill")).sort()).toEqual(["invoices", "product-photos"]);
});

test("a skill's text stays text", async () => {
  await page().getByRole("searchbox").fill("onerror");
  await expect.poll(() => names("Unused")).toEqual(["markup"]);
  expect(await list("Unused").locator(".detail").innerText()).toBe(MARKUP);
  expect(await page().locator("img").count()).toBe(0);
  await page().getByRole("searchbox").fill("");
});

test("the period, the chart and its days work by keyboard", async () => {
  const { keyboard } = editor.page;
  writeUsage(home, folder, busyDays(Object.keys(DESCRIPTIONS), 45, 30));
  await editor.command("View: Toggle Secondary Side Bar Visibility");
  await expect.poll(() => page().locator(".column").count()).toBeGreaterThan(40);

  await page().getByRole("radio", { name: "All" }).focus();
  await keyboard.press("ArrowLeft");
  await keyboard.press("ArrowLeft");
  await expect.poll(() => page().locator(".column").count()).toBe(30);
  await keyboard.press("Tab");
  await keyboard.press("ArrowRight");
  await page().getByRole("group", { name: "Skills sent, by day" }).waitFor();
  await keyboard.press("Tab");
  const today = await focused();
  await keyboard.press("ArrowLeft");
  expect(await focused()).toMatch(/^\w+ \d+, \d{4}\. Skills sent: \d+\. Messages: \d+/);
  expect(await focused()).not.toBe(today);
  await editor.screenshot("report-dark");
});

test("a skill is pinned, disabled and enabled again by keyboard, and the focus keeps its place", async () => {
  await list("Tokens by skill").getByRole("button", { name: "Pin migrations" }).press("Enter");
  await expect.poll(focused).toBe("Unpin migrations");
  expect(config().pinned).toEqual(["migrations"]);

  await list("Unused").getByRole("button", { name: "Disable old-release-notes" }).press("Enter");
  await list("Overlaps").getByText("No two skills compete").waitFor();
  expect(config().disabled).toEqual(["old-release-notes"]);
  expect(await focused()).toMatch(/^Disable (?!old-release-notes)/);
  await editor.screenshot("report-undo");

  await page().getByRole("button", { name: "Undo" }).press("Enter");
  await expect.poll(() => names("Overlaps")).toHaveLength(2);
  expect(config().disabled ?? []).toEqual([]);
});

test("Teach asks for a message", async () => {
  await list("Needs a trigger").getByRole("button", { name: "Teach code-review" }).click();
  await editor.page.locator(".quick-input-widget", { hasText: "code-review" }).waitFor();
  await editor.page.keyboard.press("Escape");
});

test("it follows the theme", async () => {
  const colour = () =>
    page()
      .locator("h1")
      .evaluate((heading) => getComputedStyle(heading).color);
  const dark = await colour();
  await editor.command("Preferences: Toggle between Light/Dark Themes");
  await expect.poll(colour).not.toBe(dark);
  await page().getByRole("link", { name: "Needs a trigger" }).click();
  expect(await page().locator(":focus").innerText()).toContain("Needs a trigger");
  await editor.screenshot("report-light-lists");
  await page().locator("h1").click();
  await editor.screenshot("report-light");
});

test("a name opens its skill beside the report", async () => {
  await list("Tokens by skill").getByRole("button", { name: "Open migrations" }).click();
  await expect.poll(() => bench.editorText("SKILL.md")).toContain("reversible");
  await editor.screenshot("report-narrow");
});

test("the record is cleared after a question", async () => {
  await page().getByRole("button", { name: "Clear Record" }).click();
  await editor.page.locator(".monaco-dialog-box").getByRole("button", { name: "Delete" }).click();
  await page().getByRole("heading", { name: "No use in the last 30 days" }).waitFor();
});
