// The present state: its invariants, its variables, and the expressions that are watched.

/** @import { State, Variables } from "./protocol.js" */
/** @import { Workbench } from "./workbench.js" */

import { classes, fill, html, icon, onChange } from "./dom.js";
import { problemCard } from "./problems.js";
import { title } from "./routes.js";
import { variableTables } from "./tables.js";

/** @param {Workbench} bench */
export function statePane(bench) {
  const [heading, body] = [html("h2", { "aria-live": "polite" }), html("div", { class: "scroller", tabindex: 0 })];
  const element = html("section", { class: "pane state", "aria-label": "State" }, heading, body);
  const draw = onChange(
    () => [bench.trace, bench.cursor, bench.preview, bench.watches, bench.result, bench.choices?.moves.length === 0],
    () => {
      const { state, preview, cursor } = bench;
      element.hidden = !bench.backend && !state;
      if (preview && preview.state !== state?.key.state) {
        fill(heading, "Another state", html("span", "aside", "compared with the present one"));
        fill(body, variableTables(preview.variables, state?.variables));
      } else if (state) {
        fill(heading, `State ${cursor + 1}`, html("span", "aside", cursor ? `after ${title(state)}` : "initial"));
        fill(body, content(bench, state, bench.trace[cursor - 1]), watched(bench));
      } else {
        fill(heading, "State");
        fill(body, html("p", "empty", bench.choices?.moves.length ? "Choose an initial state." : "There is no state."));
      }
    },
  );
  const dim = () => element.classList.toggle("outdated", !bench.isTraceCurrent && bench.problems.length > 0);
  return { element, draw: () => [draw(), dim()] };
}

/**
 * @param {Workbench} bench
 * @param {State} state
 * @param {State | undefined} before
 */
function content(bench, state, before) {
  const lights = state.invariants.map(({ name, failure }) =>
    html(
      "li",
      { class: classes("light", failure ? "bad" : "good"), "aria-label": `${name} ${failure ? "fails" : "holds"}` },
      icon(failure ? "close" : "tick"),
      name,
    ),
  );
  const explained = bench.showsCounterexample ? bench.result?.outcome.failure?.violated : [];
  const failures = state.invariants.flatMap((it) => (it.failure && !explained?.includes(it.name) ? [it.failure] : []));
  return [
    lights.length > 0 && html("ul", "lights", lights),
    ...failures.map((failure) => problemCard(bench, failure)),
    !state.isAdmitted && html("p", "empty", "This step leaves the constraints: a check goes no further."),
    ...variableTables(state.variables, before?.variables),
    ...(state.alias ? [html("h3", {}, "Alias"), ...variableTables(state.alias, before?.alias)] : []),
  ];
}

/** @param {Workbench} bench */
function watched({ watches, cursor }) {
  /** @type {(index: number) => Variables} */
  const valuesAt = (index) =>
    watches.flatMap(({ expression, readings: { [index]: reading } }) =>
      reading && "value" in reading ? [[expression, reading.value]] : [],
    );
  const values = valuesAt(cursor);
  return values.length ? [html("h3", {}, "Watched"), ...variableTables(values, valuesAt(cursor - 1))] : [];
}
