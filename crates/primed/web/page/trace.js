// The trace as a chain of states, with its branches, its loop, and a row for each watched expression.

/** @import { Lasso, State } from "./protocol.js" */
/** @import { Watch, Workbench } from "./workbench.js" */

import { classes, counted, fill, html, icon, iconButton, onChange, svg } from "./dom.js";
import { sharedLength, shortTitle, title } from "./routes.js";
import { textOf } from "./values.js";

/** Of a state's column, in pixels. */
const COLUMN = 128;
const LOOP_HEIGHT = 34;

/** @param {Workbench} bench */
export function tracePane(bench) {
  const [length, notice] = [html("span", "aside"), html("p", { class: "notice", role: "status" })];
  const chain = html("div", { class: "chain", "--column": `${COLUMN}px` });
  const bar = html(
    "div",
    "bar",
    html("h2", {}, "Trace", length),
    bench.backend && iconButton("restart", "Start again", { click: () => bench.restart() }),
    iconButton("back", "Go back", { click: () => bench.back() }),
    iconButton("forward", "Go forward", { click: () => bench.forward() }),
    notice,
    bench.backend && watchForm(bench),
  );
  const element = html("section", { class: "pane trace", "aria-label": "Trace" }, bar, html("div", "scroller", chain));
  const drawChain = onChange(
    () => [bench.trace, bench.branches, bench.watches, bench.lasso, bench.notice],
    () => {
      const { trace, lasso, watches } = bench;
      element.hidden = !bench.backend && !trace.length;
      length.textContent = counted(trace.length, "state");
      notice.textContent = bench.notice;
      chain.classList.toggle("watched", watches.length > 0);
      const states = html(
        "div",
        "row",
        html("div", "label"),
        ...trace.map((state, index) => stop(bench, state, index)),
      );
      fill(chain, lasso && loop(lasso, trace.length), states, ...watches.map((watch) => watchRow(bench, watch)));
    },
  );
  // A long trace is not built again just to be walked along.
  const drawCursor = onChange(
    () => [bench.cursor, chain.lastChild],
    () => {
      chain.querySelector(".present > .stop")?.removeAttribute("aria-current");
      chain.querySelector(".present")?.classList.remove("present");
      const stop = chain.querySelector(`[data-focus="state ${bench.cursor}"]`);
      stop?.setAttribute("aria-current", "step");
      stop?.parentElement?.classList.add("present");
      stop?.scrollIntoView({ block: "nearest", inline: "nearest" });
    },
  );
  return { element, draw: () => [drawChain(), drawCursor()] };
}

/** @param {Workbench} bench */
function watchForm(bench) {
  const label = "Watch an expression";
  const input = html("input", { id: "watch", placeholder: label, "aria-label": label, autocomplete: "off" });
  input.spellcheck = false;
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    if (input.value.trim()) bench.watch(input.value.trim());
    input.value = "";
  };
  return html("form", { submit }, input);
}

/**
 * @param {Workbench} bench
 * @param {State} state
 * @param {number} index
 */
function stop(bench, state, index) {
  const isViolation = state.invariants.some((invariant) => invariant.failure);
  const isInLoop = bench.lasso !== null && index >= bench.lasso.to;
  const button = html(
    "button",
    {
      class: classes("stop", isViolation && "bad"),
      title: title(state),
      "data-focus": `state ${index}`,
      click: () => bench.goTo(index),
    },
    html("span", "number", index + 1),
    html("span", "title", shortTitle(state)),
  );
  const parting = bench.branches.filter((it) => it.length > index && sharedLength(it, bench.trace) === index);
  const branches = parting.map((branch) =>
    html(
      "button",
      { class: "branch", title: branch.slice(index).map(title).join("\n"), click: () => bench.takeBranch(branch) },
      icon("branch"),
      html("span", "title", shortTitle(branch[index])),
    ),
  );
  return html("div", classes("cell", isInLoop && "looped"), button, branches);
}

/**
 * An arrow from the last state back to where the loop begins.
 * @param {Lasso} lasso
 * @param {number} length
 */
function loop({ to, action }, length) {
  const [spread, top, bottom] = [to === length - 1 ? 9 : 0, 9, LOOP_HEIGHT + (to === length - 1 ? 3 : 0)];
  const [from, back] = [(length - 0.5) * COLUMN + spread, (to + 0.5) * COLUMN - spread];
  const arc = `M${from} ${bottom}V${top + 9}q0 -9 -9 -9H${back + 9}q-9 0 -9 9V${bottom - 2}m-4 -5l4 5l4 -5`;
  const label = action ? `${action}, back to state ${to + 1}` : "stays here for ever";
  // The label is beside the last state, which is the one that is scrolled to.
  const text = svg("text", { x: from + 10, y: top + 12 }, label);
  const size = { width: length * COLUMN + label.length * 7, height: LOOP_HEIGHT };
  const drawing = svg(
    "svg",
    { class: "loop", role: "img", "aria-label": label, ...size },
    svg("path", { d: arc }),
    text,
  );
  return html("div", "row", html("div", "label"), drawing);
}

/**
 * @param {Workbench} bench
 * @param {Watch} watch
 */
function watchRow(bench, { expression, readings }) {
  const remove = iconButton("close", `Stop watching ${expression}`, { click: () => bench.unwatch(expression) });
  const label = html("div", "label", html("code", { title: expression }, expression), remove);
  const texts = readings.map((reading) => ("value" in reading ? textOf(reading.value) : reading.error));
  if (readings.length && readings.every((reading) => "error" in reading)) {
    return html("div", "row watch", label, html("p", "failed", texts[0]));
  }
  const cells = readings.map((reading, index) => {
    const isNew = "value" in reading && index > 0 && texts[index] !== texts[index - 1];
    const content = html(isNew ? "mark" : "span", {}, "value" in reading ? texts[index] : "–");
    return html("div", { class: "cell", title: texts[index] }, content);
  });
  return html("div", "row watch", label, cells);
}
