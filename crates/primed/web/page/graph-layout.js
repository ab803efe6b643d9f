// Lays a graph out in layers, from left to right, by distance from its start.
//
// The method is Sugiyama's: order each layer by the mean place of its neighbours, to spare crossings, and then move
// the nodes towards their neighbours. Layers by distance let no edge skip one going forward.

/** @typedef {{from: number, to: number}} Link */
/** @typedef {{layer: number, y: number}} Spot `y` is in rows: two nodes of a layer are at least 1 apart. */

const ORDERING_SWEEPS = 12;
const PLACING_SWEEPS = 12;

/**
 * @param {number} count
 * @param {Link[]} links
 * @param {number[]} roots
 * @returns {Spot[]}
 */
export function layOut(count, links, roots) {
  const depths = distances(count, links, roots);
  const layers = [...Map.groupBy(depths.keys(), (node) => depths[node])].sort((a, b) => a[0] - b[0]).map((it) => it[1]);
  const forward = links.filter(({ from, to }) => depths[to] === depths[from] + 1);
  const [parents, children] = [
    depths.map(() => /** @type {number[]} */ ([])),
    depths.map(() => /** @type {number[]} */ ([])),
  ];
  for (const { from, to } of forward) {
    parents[to].push(from);
    children[from].push(to);
  }
  const y = depths.map(() => 0);
  /** @type {(node: number, others: number[]) => number} */
  const pull = (node, others) => (others.length ? others.reduce((sum, it) => sum + y[it], 0) / others.length : y[node]);
  /** @type {(layer: number[], places: number[]) => void} */
  const put = (layer, places) => {
    for (const [index, node] of layer.entries()) y[node] = places[index];
  };
  const centre = (/** @type {number[]} */ layer) => put(layer, spaced(layer.map(() => 0)));

  layers.forEach(centre);
  for (let sweep = 0; sweep <= ORDERING_SWEEPS; sweep++) {
    const [order, neighbours] = sweep % 2 ? [layers.toReversed(), children] : [layers, parents];
    for (const layer of order) {
      const wish = new Map(layer.map((node) => [node, pull(node, neighbours[node])]));
      centre(layer.sort((a, b) => Number(wish.get(a)) - Number(wish.get(b))));
    }
  }
  for (let sweep = 0; sweep < PLACING_SWEEPS; sweep++) {
    const widest = Math.max(...layers.map((layer) => layer.length));
    for (const layer of sweep % 2 ? layers.toReversed() : layers) {
      const wishes = layer.map((node) => pull(node, [...parents[node], ...children[node]]));
      // A thin layer takes more room for each node, so that the edges fan out.
      put(layer, spaced(wishes, Math.sqrt(widest / layer.length)));
    }
  }
  return depths.map((layer, node) => ({ layer, y: y[node] }));
}

/**
 * @param {number} count
 * @param {Link[]} links
 * @param {number[]} roots
 */
function distances(count, links, roots) {
  const [found, leaving] = [new Map(roots.map((root) => [root, 0])), Map.groupBy(links, (link) => link.from)];
  for (const [node, distance] of found) {
    for (const { to } of leaving.get(node) ?? []) {
      if (!found.has(to)) found.set(to, distance + 1);
    }
  }
  return Array.from({ length: count }, (_, node) => found.get(node) ?? 0);
}

/**
 * The places nearest to the wishes that keep their order and a gap: nodes that would overlap move as one block.
 * @param {number[]} wishes
 */
function spaced(wishes, gap = 1) {
  /** @type {{sum: number, size: number}[]} */
  const blocks = [];
  for (const [index, wish] of wishes.entries()) {
    const block = { sum: wish - index * gap, size: 1 };
    for (let last = blocks.at(-1); last && last.sum / last.size >= block.sum / block.size; last = blocks.at(-1)) {
      block.sum += last.sum;
      block.size += last.size;
      blocks.pop();
    }
    blocks.push(block);
  }
  return blocks.flatMap(({ sum, size }) => Array(size).fill(sum / size)).map((base, index) => base + index * gap);
}
