// The page that `--html` writes, opened from a file with no server.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { filesOf, launch, PRIMED, project, SCRIPTED, sees, traceTitles, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

/**
 * @param {import("./harness.js").Scope} scope
 * @param {Record<string, string>} files
 * @param {string[]} flags
 */
function report(scope, files, ...flags) {
  const cwd = project(scope, files);
  spawnSync(PRIMED, [Object.keys(files)[0], "--html", "report.html", ...flags], { cwd });
  return visit(scope, browser, pathToFileURL(path.join(cwd, "report.html")).href, { offline: true });
}

test("a report has the result, the trace, the explanation and the source", async (t) => {
  const page = await report(t, filesOf("examples/lost-update/LostUpdate"));
  await sees(page, ".outcome.bad", /NothingLost is false in state 5.*t \\in stored is false/s);
  await sees(page, ".line.has-error", "NothingLost ==");
  assert.equal((await traceTitles(page)).length, 5);
  await page.keyboard.press("ArrowLeft");
  await sees(page, ".state", /State 4.*NothingLost/s);
  await sees(page, ".state .light.good");
});

test("a report of a pass says what was checked, and one of a broken spec what is wrong", async (t) => {
  await sees(await report(t, filesOf("examples/election/Election")), ".outcome.good", /681 states.*OneLeaderPerTerm/s);
  const broken = await report(t, { "M.tla": "---- MODULE M ----\nInit == nothing\n====\n", "M.cfg": "" });
  await sees(broken, ".outcome.bad", "nothing");
  await sees(broken, ".line.has-error", "Init == nothing");
});

test("a report shows a trace that does not begin in an initial state", async (t) => {
  const body = "EXTENDS Naturals\nVARIABLE n\nInit == n = 0\nNext == n' = (n + 2) % 4";
  const files = { "M.tla": `---- MODULE M ----\n${body}\n====\n`, "M.cfg": "INIT Init NEXT Next" };
  const page = await report(t, files, "--inductive", "n \\in 0..2");
  await sees(page, "[data-variable=n] mark", "3");
});

test("a string that holds <script> is text in a report", async (t) => {
  const page = await report(t, SCRIPTED.files);
  for (const part of [".state", ".outcome", ".listing"]) await sees(page, part, SCRIPTED.text);
  assert.equal(await page.locator("body script, body img").count(), 0);
});
