// Starts Chromium, `primed explore` and a server for the playground, and ends them with the test.

/** @import { AddressInfo } from "node:net" */
/** @import { Page } from "playwright-core" */

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import sirv from "sirv";

/** @typedef {{after: (end: () => unknown) => void}} Scope A test, or anything else that ends. */

export const ROOT = path.resolve(import.meta.dirname, "../..");
export const PRIMED = path.resolve(ROOT, process.env.PRIMED ?? "target/release/primed");

/** For scripts that are no tests. @param {(scope: Scope) => Promise<void>} work */
export async function withScope(work) {
  const ends = /** @type {(() => unknown)[]} */ ([]);
  try {
    await work({ after: (end) => ends.unshift(end) });
  } finally {
    for (const end of ends) await end();
  }
}

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * A page of a laptop's size. The test fails if it throws, breaks its content policy, or asks another origin for anything.
 * @param {Scope} scope
 * @param {import("playwright-core").Browser} browser
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function visit(scope, browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, ...options });
  const [page, faults] = [await context.newPage(), /** @type {string[]} */ ([])];
  const own = url.startsWith("file:") ? url : `${new URL(url).origin}/`;
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  context.on("request", (it) => it.url().startsWith(own) || it.url().startsWith("data:") || faults.push(it.url()));
  scope.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/**
 * A folder with these files, by name.
 * @param {Scope} scope
 * @param {Record<string, string>} files
 */
export function project(scope, files) {
  const folder = fs.mkdtempSync(path.join(tmpdir(), "primed-browser-"));
  scope.after(() => fs.rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), text);
  return folder;
}

/**
 * A spec of the repository and its configuration, by name.
 * @param {string} stem Such as `examples/puzzle/Bridge`.
 */
export function filesOf(stem) {
  const file = (/** @type {string} */ name) => [path.basename(name), fs.readFileSync(path.join(ROOT, name), "utf8")];
  return Object.fromEntries([file(`${stem}.tla`), file(`${stem}.cfg`)]);
}

/**
 * Runs `primed explore` on the first of the files, and gives its address.
 * @param {Scope} scope
 * @param {Record<string, string>} files
 */
export async function explore(scope, files) {
  const [folder, spec] = [project(scope, files), Object.keys(files)[0]];
  const server = spawn(PRIMED, ["explore", spec, "--no-open"], { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
  scope.after(() => server.kill());
  const [line] = await once(createInterface(server.stdout), "line");
  return { url: line.match(/http\S+/)[0], spec: path.join(folder, spec) };
}

/**
 * Serves the built playground, and gives its address.
 * @param {Scope} scope
 */
export async function playground(scope) {
  const server = createServer(sirv(path.join(ROOT, "target/playground"))).listen(0, "127.0.0.1");
  scope.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  return `http://127.0.0.1:${/** @type {AddressInfo} */ (server.address()).port}/`;
}

/**
 * Waits for an element that has a text.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} [hasText]
 */
export function sees(page, selector, hasText) {
  return page.locator(selector, { hasText }).first().waitFor();
}

/**
 * Takes steps by their titles.
 * @param {Page} page
 * @param {string[]} titles
 */
export async function take(page, ...titles) {
  for (const title of titles) {
    const number = Number(await page.locator("[aria-current] > .number").textContent());
    await page.locator(".move", { hasText: title }).first().click();
    await sees(page, ".state h2", new RegExp(`^State ${number + 1}after`));
  }
}

/** @param {Page} page */
export function traceTitles(page) {
  return page.locator(".chain .stop > .title").allTextContents();
}

/** @param {Page} page */
export function check(page) {
  return page.getByRole("button", { name: "Check", exact: true }).click();
}

/**
 * Selects a text in the playground's editor, and types over it.
 * @param {Page} page
 * @param {string} from
 * @param {string} to
 */
export async function edit(page, from, to) {
  const editor = page.locator("textarea");
  await sees(page, ".listing", from.trim());
  const start = (await editor.inputValue()).indexOf(from);
  assert.ok(start >= 0, `the editor has ${from}`);
  await editor.focus();
  await editor.evaluate(
    (/** @type {HTMLTextAreaElement} */ it, [a, b]) => it.setSelectionRange(a, b),
    [start, start + from.length],
  );
  await (to ? page.keyboard.insertText(to) : page.keyboard.press("Delete"));
}

const MARKUP = "</script><script>alert(1)</script><!--<img src=x onerror=alert(2)>";

/** A model whose counterexample has markup in a value, an argument and the explanation. */
export const SCRIPTED = {
  text: MARKUP,
  files: {
    "Markup.tla": `---- MODULE Markup ----
VARIABLE said
Init == said = ""
Say(text) == said' = text
Next == Say("${MARKUP}")
Silent == said = ""
====
`,
    "Markup.cfg": "INIT Init NEXT Next INVARIANT Silent",
  },
};

/**
 * Replaces the playground's spec and configuration.
 * @param {Page} page
 * @param {Record<string, string>} files
 */
export async function paste(page, files) {
  await sees(page, ".move");
  for (const [index, text] of Object.values(files).entries()) {
    await page.locator(".tabs > button").nth(index).click();
    await page.locator("textarea").fill(text);
  }
  await sees(page, "h1", path.parse(Object.keys(files)[0]).name);
}
