// The state graph. Pointing at a state shows it, and clicking goes there.

/** @import { Spot } from "./graph-layout.js" */
/** @import { Graph } from "./protocol.js" */
/** @import { Workbench } from "./workbench.js" */

import { counted, fill, html, iconButton, onChange, svg } from "./dom.js";
import { actionColours, drawing } from "./graph-drawing.js";
import { layOut } from "./graph-layout.js";
import { Viewport } from "./viewport.js";

const ZOOM_STEP = 1.5;

/** @param {Workbench} bench */
export function graphPane(bench) {
  const [extent, legend, content] = [html("span", "aside"), html("ul", "legend"), svg("g")];
  const frame = svg("svg", { class: "frame", role: "img", "aria-label": "The state graph" }, content);
  const viewport = new Viewport(frame, content, paint);
  const bar = html(
    "div",
    "bar",
    html("h2", {}, "State graph", extent),
    iconButton("minus", "Zoom out", { click: () => viewport.zoom(1 / ZOOM_STEP) }),
    iconButton("plus", "Zoom in", { click: () => viewport.zoom(ZOOM_STEP) }),
    iconButton("fit", "Show all", { click: () => viewport.fit() }),
  );
  const element = html("section", { class: "pane graph", "aria-label": "State graph" }, bar, frame, legend);
  /** @type {Spot[]} */
  let spots = [];

  const arrange = onChange(
    () => [bench.graph],
    () => {
      const { graph } = bench;
      spots = graph ? layOut(graph.nodes.length, graph.edges, roots(graph)) : [];
      extent.textContent = graph && describe(graph);
      fill(legend, graph && legendItems(graph));
      viewport.fit();
    },
  );
  function paint() {
    const { graph, view } = bench;
    if (view !== "graph") return;
    fill(
      content,
      graph?.nodes.length ? drawing(bench, graph, spots, frame.getBoundingClientRect(), viewport.scale) : [],
    );
  }
  const repaint = onChange(() => [bench.graph, bench.view, bench.trace, bench.cursor], paint);
  new ResizeObserver(paint).observe(element);
  return { element, draw: () => [arrange(), repaint()] };
}

/** A part of a graph starts with its first node, unless it only has initial states. @param {Graph} graph */
function roots({ isWhole, nodes }) {
  return isWhole ? [...nodes.keys()].filter((index) => nodes[index].isInitial) : [0];
}

/** @param {Graph} graph */
function describe({ isWhole, nodes }) {
  const states = counted(nodes.length, "state");
  return isWhole ? `all ${states}` : `${states} around the present one`;
}

/** @param {Graph} graph */
function legendItems(graph) {
  /** @type {(kinds: string, text: string) => HTMLElement} */
  const item = (kinds, text) => html("li", kinds, text);
  return [
    ...[...actionColours(graph)].map(([name, colour]) => item(`action ${colour}`, name)),
    graph.nodes.some((node) => node.isViolation) && item("dot bad", "an invariant fails"),
    graph.nodes.some((node) => !node.isComplete) && item("dot incomplete", "has more steps"),
  ];
}
