// Errors, warnings and explanations, and how they point at the source.

/** @import { Place, Problem } from "./protocol.js" */
/** @import { Workbench } from "./workbench.js" */

import { html, prose } from "./dom.js";

/**
 * Listeners for an element that lights a place in the source while it is pointed at.
 * @param {Workbench} bench
 * @param {Place | null} place
 */
export function pointingAt(bench, place) {
  const light = () => bench.spotlight !== place && bench.set({ spotlight: place });
  const leave = () => place && bench.spotlight === place && bench.set({ spotlight: null });
  // An element that goes is blurred while the page is being drawn.
  return {
    pointermove: light,
    focus: () => queueMicrotask(light),
    pointerleave: leave,
    blur: () => queueMicrotask(leave),
  };
}

/**
 * @param {Workbench} bench
 * @param {Problem} problem
 */
export function problemCard(bench, problem) {
  return html(
    "div",
    `problem ${problem.severity}`,
    html("p", "message", prose(problem.message), " ", placeLink(bench, problem.place)),
    problem.help && html("p", "help", prose(problem.help)),
  );
}

/**
 * @param {Workbench} bench
 * @param {Place | null} place
 */
export function placeLink(bench, place) {
  const file = bench.model?.files.find((file) => file.name === place?.file);
  if (!place || !file) return null;
  const line = file.text.slice(0, place.start).split(/\r\n?|\n/).length;
  const click = () => bench.set({ view: "source", spotlight: { ...place } });
  return html("button", { class: "link", ...pointingAt(bench, place), click }, `${file.name}:${line}`);
}

/**
 * What is wrong with the model as it stands, each once.
 * @param {Workbench} bench
 */
export function currentProblems(bench) {
  const all = [...(bench.model?.problems ?? []), ...bench.problems];
  // A spec without a configuration can still be stepped, if it has the usual names.
  const relevant = all.filter((problem) => problem.code !== "no-configuration" || !bench.trace.length);
  return [...new Map(relevant.map((problem) => [`${problem.message} ${problem.place?.start}`, problem])).values()];
}
