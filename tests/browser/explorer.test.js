// `primed explore`, as a person would use it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { check, explore, filesOf, launch, SCRIPTED, sees, take, traceTitles, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

const LOST_UPDATE = filesOf("examples/lost-update/LostUpdate");

/**
 * @param {import("./harness.js").Scope} scope
 * @param {Record<string, string>} files
 */
async function open(scope, files) {
  const { url, spec } = await explore(scope, files);
  const page = await visit(scope, browser, url);
  await sees(page, ".move");
  return { page, spec };
}

/**
 * @param {string} body
 * @param {string} config
 */
function model(body, config) {
  return { "M.tla": `---- MODULE M ----\nEXTENDS Naturals\n${body}\n====\n`, "M.cfg": config };
}

test("the lost update is found by hand", async (t) => {
  const { page } = await open(t, LOST_UPDATE);
  await sees(page, ".blocked", /Save\(left\).*phase\[t\] = "editing" is false/);
  await take(page, "Load(left)");
  assert.deepEqual(await page.locator(".state mark").allTextContents(), ['"editing"']);
  await sees(page, ".line.has-step", "copy' = [copy EXCEPT");
  await take(page, "Load(right)", "Save(left)");
  await sees(page, ".state .light.good", "NothingLost");
  await take(page, "Save(right)");
  await sees(page, ".state .light.bad", "NothingLost");
  await sees(page, "[data-variable=stored] .added", "right");
  await sees(page, "[data-variable=stored] .removed", "left");
});

test("the keyboard steps, goes back and branches", async (t) => {
  const { page } = await open(t, LOST_UPDATE);
  await page.keyboard.press("1");
  await sees(page, ".move", "Save(left)");
  await page.locator(".move", { hasText: "Save(left)" }).focus();
  await page.keyboard.press("Enter");
  await sees(page, ".state h2", "State 3");
  assert.equal(await page.locator(".move:focus").count(), 1);
  await page.keyboard.press("ArrowLeft");
  await sees(page, ".move.taken", "Save(left)");
  await take(page, "Load(right)");
  assert.deepEqual(await traceTitles(page), ["Init", "Load(left)", "Load(right)"]);
  await page.locator(".branch", { hasText: "Save(left)" }).press("Enter");
  await sees(page, ".branch", "Load(right)");
  assert.deepEqual(await traceTitles(page), ["Init", "Load(left)", "Save(left)"]);
});

test("the counterexample opens in the stepper, and a watch follows it", async (t) => {
  const { page } = await open(t, LOST_UPDATE);
  await page.keyboard.press("w");
  await page.keyboard.type("Cardinality(stored)\nstroed\n");
  await sees(page, ".watch .failed", "stroed");
  await check(page);
  await sees(page, ".outcome.bad", /NothingLost is false in state 5.*t \\in stored is false/s);
  assert.deepEqual(await traceTitles(page), ["Init", "Load(left)", "Load(right)", "Save(left)", "Save(right)"]);
  await sees(page, ".row.watch", /00011$/);
  await sees(page, ".line.has-error", "NothingLost ==");
  await sees(page, ".move", "AllSaved");
});

test("saving the file keeps the trace as far as it is valid", async (t) => {
  const { page, spec } = await open(t, LOST_UPDATE);
  const [original, guard] = [LOST_UPDATE["LostUpdate.tla"], '/\\ phase[t] = "editing"'];
  await take(page, "Load(left)", "Load(right)", "Save(left)", "Save(right)");

  fs.writeFileSync(spec, original.replace(guard, `${guard} /\\ copy[t] = stored`));
  await sees(page, ".notice", "Save(right) no longer follows state 4");
  assert.deepEqual(await traceTitles(page), ["Init", "Load(left)", "Load(right)", "Save(left)"]);
  await sees(page, ".blocked", "copy[t] = stored is false");

  fs.writeFileSync(spec, original.replace(guard, `${guard} /\\ stroed`));
  await sees(page, ".problems", "did you mean stored");
  fs.rmSync(spec);
  await sees(page, ".trouble", "cannot read");

  fs.writeFileSync(spec, `\uFEFF${original.replace("Each tab's", "\t每个 🙂").replaceAll("\n", "\r\n")}`);
  await sees(page, ".notice", "keeps its 5 states.");
  assert.equal((await page.locator(".line > .error:not(.note)").allTextContents()).join(""), "t \\in stored");
});

test("the graph is whole, and a click goes to a state", async (t) => {
  const { page } = await open(t, LOST_UPDATE);
  await page.keyboard.press("g");
  await sees(page, ".graph h2", "all 14 states");
  assert.equal(await page.locator(".node.bad").count(), 2);
  await page.getByRole("button", { name: "Zoom in" }).click();
  await page.getByRole("button", { name: "Show all" }).click();
  await page.locator(".node.bad").first().hover();
  await sees(page, ".state", /Another state.*"saved"/);
  await page.locator(".node.bad").first().click();
  await sees(page, ".state .light.bad");
  assert.equal((await traceTitles(page)).length, 5);
});

test("a check without an end shows progress, lets steps be taken, and stops", async (t) => {
  const { page } = await open(t, model("VARIABLE n\nInit == n = 0\nNext == n' = n + 1", "INIT Init NEXT Next"));
  await check(page);
  await sees(page, ".running .figures", /^[1-9][\d,]+ states/);
  await take(page, "Next");
  await page.getByRole("button", { name: "Stop", exact: true }).click();
  await sees(page, ".outcome.doubtful", /not a pass.*It was stopped/s);
  await page.keyboard.press("g");
  await sees(page, ".graph h2", "around the present one");
});

test("a lasso is a loop that can be walked round", async (t) => {
  const body = `VARIABLE n
Next == n' = IF n = 3 THEN 1 ELSE n + 1
Spec == n = 0 /\\ [][Next]_n /\\ WF_n(Next)
Returns == []<>(n = 0)`;
  const { page } = await open(t, model(body, "SPECIFICATION Spec PROPERTY Returns"));
  await check(page);
  await sees(page, ".loop", "Next, back to state 2");
  await page.keyboard.press("ArrowRight");
  await sees(page, ".state h2", "State 2");
});

test("a pass says what it covered", async (t) => {
  const body = "VARIABLE n\nInit == n \\in {0, 1}\nFlip == n' = 1 - n\nIdle == n = 2 /\\ n' = 0\nNext == Flip \\/ Idle";
  const { page } = await open(t, model(`${body}\nSmall == n < 2`, "INIT Init NEXT Next INVARIANT Small"));
  await sees(page, ".choices h2", "Initial states2");
  await check(page);
  await sees(page, ".outcome", /Passed, with 1 finding.*Small.*no deadlock.*Flip2Idlenever/s);
});

test("a string that holds <script> is text", async (t) => {
  const { page } = await open(t, SCRIPTED.files);
  await sees(page, ".move", SCRIPTED.text);
  await check(page);
  for (const part of [".state", ".outcome", ".listing"]) await sees(page, part, SCRIPTED.text);
  await page.keyboard.press("g");
  await sees(page, ".edge", SCRIPTED.text);
  assert.equal(await page.locator("body script, body img").count(), 0);
});
