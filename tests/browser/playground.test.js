// The playground, as `cargo playground` built it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { check, edit, launch, paste, playground, SCRIPTED, sees, take, traceTitles, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

/**
 * @param {import("./harness.js").Scope} scope
 * @param {string} fragment
 */
async function open(scope, fragment) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await visit(scope, browser, `${await playground(scope)}#${fragment}`, { permissions });
  await sees(page, ".state h2", "State 1");
  return page;
}

/**
 * @param {import("playwright-core").Page} page
 * @param {number} count
 */
async function hasDone(page, count) {
  await sees(page, `.lesson li:nth-child(${count + 1})[aria-current]`);
}

test("lesson 1 is stepped by hand, and leads to the next", async (t) => {
  const page = await open(t, "");
  await hasDone(page, 0);
  await take(page, "Stand(a)");
  await hasDone(page, 1);
  await sees(page, ".blocked", /Win\(a\).*in HasMajority/);
  await take(page, "Vote(a, a)", "Vote(b, a)", "Win(a)");
  await hasDone(page, 2);
  await page.locator(".chain .stop", { hasText: "Stand(a)" }).click();
  await sees(page, ".move.taken", "Vote(a, a)");
  await take(page, "Stand(b)");
  await page.getByRole("button", { name: "Next lesson" }).click();
  await sees(page, ".lesson h2", "Lesson 2");
  await hasDone(page, 0);
});

test("lesson 2 checks safety", async (t) => {
  const page = await open(t, "lesson=2");
  await check(page);
  await hasDone(page, 1);
  const states = (await page.locator(".figures").innerText()).match(/^\d+ states/);
  await page.getByRole("button", { name: "Graph" }).click();
  await sees(page, ".graph h2", `all ${states}`);
  await sees(page, ".moral");
});

test("lesson 3 finds two leaders", async (t) => {
  const page = await open(t, "lesson=3");
  await edit(page, "              /\\ ~HasVoted(v)\n", "");
  await page.keyboard.press("Control+Enter");
  await sees(page, ".outcome.bad", "OneLeader is false in state 9");
  await hasDone(page, 1);
  await page.locator(".chain .stop").nth(2).click();
  await sees(page, ".moral");
});

test("lesson 4 passes with a typo", async (t) => {
  const page = await open(t, "lesson=4");
  await check(page);
  await sees(page, ".outcome.doubtful", /Passed, with.*1 state /s);
  await sees(page, ".blocked", 'role[n] = "folower" is false');
  await hasDone(page, 1);
  await edit(page, "folower", "follower");
  await check(page);
  await sees(page, ".moral");
});

test("lesson 5 needs both kinds of fairness", async (t) => {
  const page = await open(t, "lesson=5");
  await check(page);
  await sees(page, ".loop", "stays here for ever");
  await edit(page, "[][Step]_vars", "[][Step]_vars\n        /\\ WF_vars(Step)");
  await check(page);
  await sees(page, ".loop", "back to state");
  await hasDone(page, 2);
  await edit(page, "WF_vars(Step)", "WF_vars(Step)\n        /\\ SF_vars(Agree)");
  await check(page);
  await sees(page, ".outcome.good", "Elected");
  await sees(page, ".moral");
});

test("every example gives the verdict and the count that its configuration expects", async (t) => {
  const page = await open(t, "new=1");
  const names = await page.locator("[label=Examples] option").allTextContents();
  assert.ok(names.length > 10);
  for (const name of names) {
    await page.getByRole("combobox").selectOption({ label: name });
    await sees(page, "h1", new RegExp(`^${name}$`));
    await page.getByRole("button", { name: `${name}.cfg` }).click();
    const [, verdict, states] =
      (await page.locator("textarea").inputValue()).match(/expect: (\w+).*; (\S+) distinct/) ?? [];
    await check(page);
    await sees(page, verdict === "passes" ? ".outcome:is(.good, .doubtful)" : ".outcome.bad", `${states} states`);
  }
});

test("PlusCal is coloured and stepped, and its mistakes are shown in place", async (t) => {
  const page = await open(t, "example=Counter");
  await sees(page, ".line > .keyword", "process");
  await take(page, 'Read("a")');
  await sees(page, ".line.has-step", "seen := count");
  await edit(page, "seen + 1", "sene + 1");
  await sees(page, ".line.has-error", /count := sene \+ 1;.*sene/);
  await edit(page, "sene", "seen");
  await sees(page, ".move", 'Write("a")');
  assert.deepEqual(await traceTitles(page), ["Init", 'Read("a")']);
});

test("a link carries the spec, whose strings stay text", async (t) => {
  const page = await open(t, "new=1");
  await paste(page, SCRIPTED.files);
  await page.getByRole("button", { name: "Copy link" }).click();
  await sees(page, "button", "Link copied");
  const other = await visit(t, browser, await page.evaluate(() => navigator.clipboard.readText()));
  await sees(other, ".move", SCRIPTED.text);
  await check(other);
  await sees(other, ".state", SCRIPTED.text);
  assert.equal(await other.locator("body script, body img").count(), 0);
  await other.goto(other.url().slice(0, -20));
  await sees(other, ".trouble", "damaged");
});

test("a check without an end can be stopped, and the engine survives endless evaluation", async (t) => {
  const page = await open(t, "new=1");
  await edit(page, "1..12", "Nat");
  await edit(page, "(hour % 12) + 1", "hour + 1");
  await check(page);
  await sees(page, ".running .figures", /^[1-9][\d,]+ states/);
  await page.getByRole("button", { name: "Stop", exact: true }).click();
  await sees(page, ".outcome.doubtful", "It was stopped");
  await edit(page, "Next == hour' = hour + 1", "RECURSIVE F(_)\nF(n) == 1 + F(n + 1)\nNext == hour' = F(hour)");
  await sees(page, ".trouble, .problems", /recurs/);
  await edit(page, "F(hour)", "CHOOSE a \\in 1..99999 : \\E b, c \\in 1..99999 : a + b + c = 0");
  await page.waitForTimeout(1000);
  await edit(page, "CHOOSE a \\in 1..99999 : \\E b, c \\in 1..99999 : a + b + c = 0", "7");
  await sees(page, ".move", "12 → 7");
});
