// The keyboard's shortcuts. Everything that they do can also be reached with Tab.

/** @import { Workbench } from "./workbench.js" */

import { html } from "./dom.js";

/**
 * @typedef {object} Shortcut
 * @property {string} label
 * @property {RegExp} keys
 * @property {string} meaning
 * @property {(bench: Workbench, key: string) => unknown} act
 * @property {boolean} [needsEngine]
 */

/** @type {Shortcut[]} */
const SHORTCUTS = [
  { label: "1 – 9", keys: /^[1-9]$/, meaning: "Take that step", act: takeNumbered, needsEngine: true },
  { label: "←", keys: /^ArrowLeft$/, meaning: "Go back", act: (bench) => bench.back() },
  { label: "→", keys: /^ArrowRight$/, meaning: "Go forward", act: (bench) => bench.forward() },
  { label: "Home", keys: /^Home$/, meaning: "Go to the first state", act: (bench) => bench.goTo(0) },
  { label: "End", keys: /^End$/, meaning: "Go to the last state", act: (bench) => bench.goTo(bench.trace.length - 1) },
  { label: "C", keys: /^c$/i, meaning: "Check (Ctrl+Enter while typing)", act: (it) => it.check(), needsEngine: true },
  { label: "Esc", keys: /^Escape$/, meaning: "Stop the check", act: (it) => it.run?.stop.abort(), needsEngine: true },
  { label: "G", keys: /^g$/i, meaning: "Switch between source and graph", act: switchView, needsEngine: true },
  { label: "W", keys: /^w$/i, meaning: "Watch an expression", act: focusWatch, needsEngine: true },
  { label: "?", keys: /^\?$/, meaning: "Show these keys", act: () => document.getElementById("keys")?.togglePopover() },
];

/** @param {Workbench} bench */
function shortcuts(bench) {
  return SHORTCUTS.filter((shortcut) => bench.backend || !shortcut.needsEngine);
}

/** @param {Workbench} bench */
export function listenToKeys(bench) {
  document.addEventListener("keydown", (event) => {
    const field =
      event.target instanceof HTMLElement && event.target.matches("input, textarea, select") && event.target;
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (hasModifier && event.key === "Enter") return void bench.check();
    if (field && event.key === "Escape") field.blur();
    const shortcut = !field && !hasModifier && shortcuts(bench).find(({ keys }) => keys.test(event.key));
    if (!shortcut) return;
    // Escape also closes the list of keys.
    if (event.key !== "Escape") event.preventDefault();
    shortcut.act(bench, event.key);
  });
}

/** @param {Workbench} bench */
export function keyHelp(bench) {
  const rows = shortcuts(bench).flatMap((it) => [
    html("dt", {}, html("kbd", {}, it.label)),
    html("dd", {}, it.meaning),
  ]);
  return html("div", { id: "keys", popover: true }, html("dl", {}, rows));
}

/** @type {Shortcut["act"]} */
function takeNumbered(bench, key) {
  const move = bench.choices?.moves[Number(key) - 1];
  return move && bench.take(move);
}

/** @param {Workbench} bench */
function switchView(bench) {
  bench.show(bench.view === "graph" ? "source" : "graph");
}

function focusWatch() {
  document.getElementById("watch")?.focus();
}
