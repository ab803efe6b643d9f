// Takes the manual's picture again: `node tests/browser/screenshot.js`.

import path from "node:path";
import { check, explore, filesOf, launch, ROOT, sees, take, visit, withScope } from "./harness.js";

const browser = await launch();
await withScope(async (scope) => {
  const { url } = await explore(scope, filesOf("examples/lost-update/LostUpdate"));
  const page = await visit(scope, browser, url, { viewport: { width: 1366, height: 700 }, deviceScaleFactor: 1.5 });
  await sees(page, ".move");
  await take(page, "Load(left)", "Save(left)");
  await page.locator("#watch").fill("stored");
  await page.keyboard.press("Enter");
  await check(page);
  await sees(page, ".move", "AllSaved");
  await sees(page, ".row.watch", "{right}");
  await page.screenshot({ path: path.join(ROOT, "docs/explorer.png") });
});
await browser.close();
