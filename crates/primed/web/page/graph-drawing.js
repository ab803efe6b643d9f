// Draws a laid-out graph to fit a frame: a dot for each state, a curve for each step, and the labels that have room.

/** @import { Spot } from "./graph-layout.js" */
/** @import { Graph, GraphEdge } from "./protocol.js" */
/** @import { Workbench } from "./workbench.js" */

import { classes, svg } from "./dom.js";
import { shortTitle, title } from "./routes.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {[Point, Point, Point, Point]} Curve A cubic Bézier curve. */
/** @typedef {Point & {width: number, height: number}} Box With its centre. */
/** @typedef {{edge: GraphEdge, curve: Curve, label: string, rank: number}} Arrow */

const [MARGIN, WIDEST_COLUMN, TALLEST_ROW] = [44, 230, 84];
/** Of a state on the trace, which holds its number. */
const LARGE_RADIUS = 11;
const [LETTER_WIDTH, LABEL_HEIGHT] = [6.7, 15];
/** With more edges than this, only those of the trace and of the present state have labels. */
const MOST_LABELLED = 40;
/** With more than this, the others are faint. */
const MOST_VIVID = 80;
/** A label leaves so much beside a dot, for the ends of its edge to show. */
const ARROW_ROOM = 16;
const COLOURS = 8;
const [ON_TRACE, FROM_PRESENT, ELSEWHERE] = [2, 1, 0];

/**
 * The class that colours each action.
 * @param {Graph} graph
 */
export function actionColours(graph) {
  const names = [...new Set(graph.edges.map((edge) => edge.step.name))].sort();
  return new Map(names.map((name, index) => [name, `colour-${index % COLOURS}`]));
}

/**
 * @param {Workbench} bench
 * @param {Graph} graph
 * @param {Spot[]} spots
 * @param {{width: number, height: number}} frame
 * @param {number} zoom
 */
export function drawing(bench, graph, spots, frame, zoom) {
  const { points, room } = fitted(spots, frame, zoom);
  const numbers = new Map(bench.trace.map((state, index) => [state.key.state, index + 1]));
  if (bench.state) numbers.set(bench.state.key.state, bench.cursor + 1);
  const small = Math.max(2.5, Math.min(room * 0.3, 9));
  const radii = graph.nodes.map((node) => (numbers.has(node.state) ? LARGE_RADIUS : small));
  const [all, colours] = [arrows(bench, graph, points, radii), actionColours(graph)];
  const isDense = all.length > MOST_LABELLED;
  const obstacles = points.map((point, index) => ({
    ...point,
    width: radii[index] * 2 + ARROW_ROOM,
    height: radii[index] * 2,
  }));
  const nodes = graph.nodes.map((node, index) =>
    dot(bench, graph, index, points[index], radii[index], numbers.get(node.state)),
  );
  const isLarge = (/** @type {number} */ index) => radii[index] === LARGE_RADIUS;
  const leastRank = !isDense ? ELSEWHERE : room < LABEL_HEIGHT * 0.8 ? ON_TRACE : FROM_PRESENT;
  const labelled = all.filter((arrow) => arrow.rank >= leastRank).reverse();
  const uncovered = obstacles.filter((_, index) => !isDense || isLarge(index));
  return [
    svg(
      "g",
      classes(all.length > MOST_VIVID && "dense"),
      ...all.map((it) => curve(it, colours.get(it.edge.step.name), small)),
    ),
    svg("g", {}, ...nodes.filter((_, index) => !isLarge(index)), ...nodes.filter((_, index) => isLarge(index))),
    svg("g", {}, labels(labelled, uncovered)),
  ];
}

/**
 * @param {Spot[]} spots
 * @param {{width: number, height: number}} frame
 * @param {number} zoom
 */
function fitted(spots, { width, height }, zoom) {
  const ys = spots.map((spot) => spot.y);
  const [layers, top, bottom] = [Math.max(...spots.map((spot) => spot.layer)), Math.min(...ys), Math.max(...ys)];
  const column = Math.min((width - 2 * MARGIN) / layers, WIDEST_COLUMN);
  const row = Math.min((height - 2 * MARGIN) / (bottom - top), TALLEST_ROW);
  const point = (/** @type {Spot} */ { layer, y }) => ({
    x: zoom * (width / 2 + (layer - layers / 2) * column),
    y: zoom * (height / 2 + (y - (top + bottom) / 2) * row),
  });
  return { points: spots.map(point), room: zoom * Math.min(row, column) };
}

/**
 * One for each pair of states that a step joins, the least important first.
 * @param {Workbench} bench
 * @param {Graph} graph
 * @param {Point[]} points
 * @param {number[]} radii
 * @returns {Arrow[]}
 */
function arrows({ trace, lasso, state }, { nodes, edges }, points, radii) {
  const walked = [...trace, ...(lasso?.action ? [trace[lasso.to]] : [])].map((it) => it.key.state);
  const taken = new Set(walked.slice(1).map((to, index) => `${walked[index]} ${to}`));
  const pairs = Map.groupBy(edges, ({ from, to }) => `${nodes[from].state} ${nodes[to].state}`);
  const all = [...pairs].map(([pair, alike]) => {
    const edge = alike[0];
    const rank = taken.has(pair) ? ON_TRACE : nodes[edge.from].state === state?.key.state ? FROM_PRESENT : ELSEWHERE;
    const label = shortTitle(edge.step) + (alike.length > 1 ? ` +${alike.length - 1}` : "");
    return {
      edge,
      label,
      rank,
      curve: route(points[edge.from], points[edge.to], radii[edge.from], radii[edge.to] + 1.5),
    };
  });
  return all.sort((a, b) => a.rank - b.rank);
}

/**
 * From the rim of one dot to the rim of another. Only a step to the next layer goes straight there.
 * @param {Point} from
 * @param {Point} to
 * @param {number} fromRadius
 * @param {number} toRadius
 * @returns {Curve}
 */
function route(from, to, fromRadius, toRadius) {
  const [across, down] = [to.x - from.x, to.y - from.y];
  /** @type {(point: Point, right: number, down: number) => Point} */
  const shifted = ({ x, y }, right, down) => ({ x: x + right, y: y + down });
  const bow = Math.min(18 + Math.hypot(across, down) / 7, 70);
  let pulls = [shifted(from, across * 0.4, down * 0.12), shifted(to, -across * 0.4, -down * 0.12)];
  if (from === to)
    pulls = [shifted(from, -2 * fromRadius, -4 * fromRadius), shifted(to, 2 * fromRadius, -4 * fromRadius)];
  else if (across === 0) pulls = [shifted(from, bow, down / 5), shifted(to, bow, -down / 5)];
  else if (across < 0) pulls = [shifted(from, across / 4, down / 4 + bow), shifted(to, -across / 4, bow - down / 4)];
  return [toward(from, pulls[0], fromRadius), pulls[0], pulls[1], toward(to, pulls[1], toRadius)];
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} distance
 */
function toward(from, to, distance) {
  const share = distance / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/**
 * @param {Arrow} arrow
 * @param {string | undefined} colour
 * @param {number} radius Of most dots, which an arrow's head should not dwarf.
 */
function curve({ edge, curve, rank }, colour, radius) {
  const [start, ...rest] = curve.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`);
  const [tip, size] = [curve[3], rank === ELSEWHERE ? Math.min(radius, 7) : 8];
  const base = toward(tip, curve[2], size);
  const [right, down] = [(tip.y - base.y) * 0.45, (base.x - tip.x) * 0.45];
  return svg(
    "g",
    classes("edge", colour, rank === ON_TRACE && "walked", rank === FROM_PRESENT && "open"),
    svg("title", {}, title(edge.step)),
    svg("path", { class: "shaft", d: `M${start}C${rest.join(" ")}` }),
    svg("path", {
      class: "head",
      d: `M${rest[2]}L${base.x + right} ${base.y + down}L${base.x - right} ${base.y - down}z`,
    }),
  );
}

/**
 * Each at the first of several places along its curve where it covers nothing.
 * @param {Arrow[]} arrows The most important first.
 * @param {Box[]} obstacles
 */
function labels(arrows, obstacles) {
  const taken = [...obstacles];
  const isFree = (/** @type {Box} */ box) =>
    taken.every(
      (it) => 2 * Math.abs(it.x - box.x) > it.width + box.width || 2 * Math.abs(it.y - box.y) > it.height + box.height,
    );
  return arrows.map(({ edge, curve, label, rank }) => {
    const size = { width: (label.length + 0.6) * LETTER_WIDTH, height: LABEL_HEIGHT };
    // Edges that fan out are furthest apart near their ends.
    const shares = rank === FROM_PRESENT ? [0.64, 0.74, 0.5, 0.38] : [0.5, 0.62, 0.38, 0.72, 0.28];
    const along = shares.map((share) => ({ ...pointOn(curve, share), ...size }));
    const above = [-1, 1, -2].map((lines) => ({ ...along[0], y: along[0].y + lines * (LABEL_HEIGHT + 6) }));
    const box = (
      edge.from === edge.to ? [{ ...along[0], y: along[0].y - 10 }] : [...along, ...(rank ? above : [])]
    ).find(isFree);
    if (!box) return null;
    taken.push(box);
    const backdrop = svg("rect", { x: -size.width / 2, y: -size.height / 2, rx: 4, ...size });
    return at(box, classes("caption", rank > ELSEWHERE && "strong"), backdrop, svg("text", {}, label));
  });
}

/**
 * @param {Curve} curve
 * @param {number} t
 */
function pointOn(curve, t) {
  const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t ** 2 * (1 - t), t ** 3];
  const sum = (/** @type {"x" | "y"} */ axis) => curve.reduce((sum, it, index) => sum + it[axis] * weights[index], 0);
  return { x: sum("x"), y: sum("y") };
}

/**
 * @param {Workbench} bench
 * @param {Graph} graph
 * @param {number} index
 * @param {Point} point
 * @param {number} radius
 * @param {number | undefined} number Its place on the trace.
 */
function dot(bench, graph, index, point, radius, number) {
  const node = graph.nodes[index];
  const kinds = classes(
    "node",
    number !== undefined && "walked",
    node.state === bench.state?.key.state && "present",
    node.isInitial && "initial",
    node.isViolation && "bad",
    !node.isComplete && "incomplete",
  );
  const element = at(point, kinds, svg("circle", { r: radius }), number !== undefined && svg("text", {}, number));
  element.addEventListener("click", () => bench.visit(index));
  element.addEventListener("pointerenter", () => bench.set({ preview: node }));
  element.addEventListener("pointerleave", () => bench.set({ preview: null }));
  return element;
}

/**
 * @param {Point} point
 * @param {string} kinds
 * @param {(Node | false)[]} children
 */
function at({ x, y }, kinds, ...children) {
  return svg("g", { class: kinds, transform: `translate(${x.toFixed(1)} ${y.toFixed(1)})` }, children);
}
