// The playground: the explorer's page with an editor, on an engine in the browser. The address says what it shows.

/** @import { SourceFile } from "../page/protocol.js" */

import { mount } from "../page/app.js";
import { html } from "../page/dom.js";
import { Workbench } from "../page/workbench.js";
import { workerBackend } from "./backend.js";
import { BLANK, EXAMPLES, exampleFiles, lessonFiles } from "./catalogue.js";
import { Draft } from "./draft.js";
import { lessonBand } from "./lesson-band.js";
import { LESSONS } from "./lessons.js";
import { pack, unpack } from "./link.js";

/** The model is read again once typing has paused for so long. */
const PAUSE_MS = 250;
const THANKS_MS = 2000;

let pause = 0;
const draft = new Draft(() => {
  bench.set({});
  clearTimeout(pause);
  pause = window.setTimeout(() => Promise.all([bench.reload(), keepInAddress()]), PAUSE_MS);
});
const bench = new Workbench(workerBackend(() => draft.files));
const band = lessonBand(bench, (index) => goTo(`lesson=${index + 1}`));
/** @type {HTMLSelectElement} */
const picker = html(
  "select",
  { "aria-label": "Lesson or example", change: () => goTo(picker.value) },
  html("option", { value: "", hidden: true }, "Your spec"),
  options(
    "Lessons",
    LESSONS.map(({ title }, index) => [`lesson=${index + 1}`, `${index + 1}. ${title}`]),
  ),
  options(
    "Examples",
    EXAMPLES.map((name) => [`example=${name}`, name]),
  ),
  options("Your own", [["new=1", "A new spec"]]),
);
const share = html("button", { click: copyLink, "aria-live": "polite" }, "Copy link");

/**
 * @param {string} label
 * @param {string[][]} entries Each a fragment and its title.
 */
function options(label, entries) {
  return html("optgroup", { label }, ...entries.map(([value, title]) => html("option", { value }, title)));
}

/** @param {string} fragment */
function goTo(fragment) {
  location.hash = fragment;
}

function address() {
  return new URLSearchParams(location.hash.slice(1) || "lesson=1");
}

/** So that neither reloading the page nor going back to it loses an edit. */
async function keepInAddress() {
  const { files } = draft;
  const [fragment, spec] = [address(), await pack(files)];
  if (files !== draft.files) return;
  const lesson = fragment.get("lesson");
  history.replaceState(null, "", `#${new URLSearchParams({ ...(lesson ? { lesson } : {}), spec })}`);
  if (!lesson) picker.value = "";
}

async function copyLink() {
  await keepInAddress();
  // Only a secure page has a clipboard.
  const isCopied = await navigator.clipboard?.writeText(location.href).then(
    () => true,
    () => false,
  );
  share.textContent = isCopied ? "Link copied" : "The address bar has the link";
  setTimeout(() => share.replaceChildren("Copy link"), THANKS_MS);
}

/**
 * @param {URLSearchParams} fragment
 * @param {number} lesson
 * @returns {Promise<SourceFile[] | null> | SourceFile[] | null}
 */
function filesAt(fragment, lesson) {
  const [spec, example] = [fragment.get("spec"), fragment.get("example")];
  if (spec !== null) return unpack(spec);
  if (example !== null) return EXAMPLES.includes(example) ? exampleFiles(example) : null;
  return lesson >= 0 ? lessonFiles(LESSONS[lesson]) : fragment.has("new") ? BLANK : null;
}

async function openAddress() {
  const [hash, fragment] = [location.hash, address()];
  const lesson = LESSONS.findIndex((_, index) => fragment.get("lesson") === String(index + 1));
  clearTimeout(pause);
  const files = await filesAt(fragment, lesson);
  if (hash !== location.hash) return;
  const isListed = (/** @type {HTMLOptionElement} */ { value }) => value && `${fragment}&`.startsWith(`${value}&`);
  picker.selectedIndex = Math.max([...picker.options].findIndex(isListed), 0);
  draft.replace(files ?? BLANK);
  const opening = bench.open();
  band.start(files ? lesson : -1);
  bench.show("source");
  await opening;
  if (!files) bench.set({ trouble: "That link is damaged, so here is a new spec." });
}

mount(bench, { editor: draft, tools: [picker, share], band });
addEventListener("hashchange", openAddress);
await openAddress();
