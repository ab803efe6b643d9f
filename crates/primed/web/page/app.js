// Puts the panes together.

/** @import { Editor } from "./protocol.js" */
/** @import { Workbench } from "./workbench.js" */

import { choicesPane } from "./choices.js";
import { html } from "./dom.js";
import { graphPane } from "./graph.js";
import { header } from "./header.js";
import { listenToKeys } from "./keys.js";
import { outcomePane } from "./outcome.js";
import { sourcePane } from "./source.js";
import { statePane } from "./state.js";
import { tracePane } from "./trace.js";

/** @typedef {{element: HTMLElement, draw: () => void}} Pane `draw` is called after every change. */

/**
 * @param {Workbench} bench
 * @param {{editor?: Editor, tools?: Node[], band?: Pane}} [extras] The playground's additions.
 */
export function mount(bench, { editor, tools = [], band } = {}) {
  const [top, bottom] = [[header(bench, tools), ...(band ? [band] : [])], tracePane(bench)];
  const panes = [sourcePane(bench, editor), outcomePane(bench), statePane(bench)];
  if (bench.backend) panes.push(choicesPane(bench), graphPane(bench));
  const main = html("main", { class: bench.backend ? null : "report" }, ...panes.map((pane) => pane.element));
  document.body.append(...top.map((pane) => pane.element), main, bottom.element);

  const draw = () => {
    main.dataset.view = bench.view;
    for (const pane of [...top, bottom, ...panes]) pane.draw();
  };
  bench.addEventListener("change", draw);
  listenToKeys(bench);
  draw();
}
