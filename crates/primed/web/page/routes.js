// Paths through a model's states: how they relate, and how to find one in a graph.

/** @import { Graph, Step, StepKey } from "./protocol.js" */

/** In characters. */
const LONGEST_ARGUMENTS = 16;

/** @param {Step} step */
export function title(step) {
  return step.arguments.length ? `${step.name}(${step.arguments.join(", ")})` : step.name;
}

/** Without the arguments, if they would not fit in a label. @param {Step} step */
export function shortTitle(step) {
  return step.arguments.join(", ").length > LONGEST_ARGUMENTS ? `${step.name}(…)` : title(step);
}

/** @param {Step[]} steps */
export function keysOf(steps) {
  return steps.map((step) => step.key);
}

/**
 * @param {StepKey} one
 * @param {StepKey | undefined} other
 */
export function isSameStep(one, other) {
  return one.state === other?.state && one.action === other.action;
}

/**
 * How many steps two paths begin with in common.
 * @param {Step[]} one
 * @param {Step[]} other
 */
export function sharedLength(one, other) {
  const parting = one.findIndex((step, index) => !isSameStep(step.key, other[index]?.key));
  return parting < 0 ? one.length : parting;
}

/**
 * A path to a node that keeps as much of `path` as it can, and is shortest from there on.
 * @param {Graph} graph
 * @param {StepKey[]} path
 * @param {number} target
 * @returns {{kept: number, rest: StepKey[]} | null}
 */
export function routeTo(graph, path, target) {
  /** For each node that can reach the target, the steps that do it. @type {Map<number, StepKey[]>} */
  const ways = new Map([[target, []]]);
  const arrivals = Map.groupBy(graph.edges, (edge) => edge.to);
  for (const [node, way] of ways) {
    for (const edge of arrivals.get(node) ?? []) {
      if (!ways.has(edge.from)) ways.set(edge.from, [edge.step.key, ...way]);
    }
  }
  const nearestFirst = [...ways].map(([index, way]) => ({ node: graph.nodes[index], way }));
  const goal = graph.nodes[target].state;
  const visited = path.findLastIndex((key) => key.state === goal);
  if (visited >= 0) return { kept: visited + 1, rest: [] };
  for (let kept = path.length; kept > 0; kept--) {
    const start = nearestFirst.find(({ node }) => node.state === path[kept - 1].state);
    if (start) return { kept, rest: start.way };
  }
  const start = nearestFirst.find(({ node }) => node.isInitial);
  return start ? { kept: 0, rest: [{ action: "", state: start.node.state }, ...start.way] } : null;
}
