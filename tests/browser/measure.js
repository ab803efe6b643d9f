// Prints the figures of docs/explorer.md: `node tests/browser/measure.js`.

/** @import { Page } from "playwright-core" */

import { check, explore, filesOf, launch, paste, playground, sees, visit, withScope } from "./harness.js";

const STEPS = 60;
const CHECKS = 5;
const RAFT = filesOf("benchmarks/Raft");
/** Without its symmetry, it has six times the states. */
const WHOLE_RAFT = { ...RAFT, "Raft.cfg": RAFT["Raft.cfg"].replace(/^SYMMETRY.*/m, "") };

/**
 * Runs in the page: the milliseconds from a click on a step until the new state and its steps are laid out.
 * @param {number} turn
 * @returns {Promise<number | null>}
 */
function timeStep(turn) {
  const moves = [...document.querySelectorAll(".move:not(:has(.outside))")];
  const [move, chain, start] = [moves[(turn * 7) % moves.length], document.querySelector(".chain"), performance.now()];
  return new Promise((resolve) => {
    if (!(move instanceof HTMLElement) || !chain) return resolve(null);
    const observer = new MutationObserver(() => {
      observer.disconnect();
      document.body.getBoundingClientRect();
      resolve(performance.now() - start);
    });
    observer.observe(chain, { childList: true });
    move.click();
  });
}

/**
 * @param {string} what
 * @param {number[]} times
 */
function print(what, times) {
  const sorted = times.toSorted((a, b) => a - b);
  const [median, worst] = [sorted[sorted.length >> 1], Math.max(...times)].map(Math.round);
  console.log(`${what}: median ${median} ms, worst ${worst} ms, of ${times.length}`);
}

/**
 * @param {string} what
 * @param {Page} page
 */
async function walk(what, page) {
  const times = /** @type {number[]} */ ([]);
  await sees(page, ".move");
  while (times.length < STEPS) {
    await page.waitForTimeout(100);
    const time = await page.evaluate(timeStep, times.length);
    if (time === null) await page.getByRole("button", { name: "Start again" }).click();
    else times.push(time);
  }
  print(`A step of ${what}`, times);
}

const browser = await launch();
for (const [name, files] of Object.entries({ LostUpdate: filesOf("examples/lost-update/LostUpdate"), Raft: RAFT })) {
  await withScope(async (scope) => {
    await walk(`${name}, in the explorer`, await visit(scope, browser, (await explore(scope, files)).url));
  });
  await withScope(async (scope) => {
    const page = await visit(scope, browser, `${await playground(scope)}#new=1`);
    await paste(page, files);
    await walk(`${name}, in the playground`, page);
  });
}
await withScope(async (scope) => {
  const page = await visit(scope, browser, `${await playground(scope)}#new=1`);
  const times = [];
  await paste(page, WHOLE_RAFT);
  while (times.length < CHECKS) {
    const start = performance.now();
    await check(page);
    await sees(page, ".outcome.good");
    times.push(performance.now() - start);
  }
  print(`A check of Raft in the playground (${await page.locator(".figures").innerText()})`, times);
});
await browser.close();
